//! The whole command line, with one more strategy.
//!
//! ```text
//! cargo run --release --example custom_strategy -- compare checkers hunt
//! ```

use std::process::ExitCode;

use battleship_lab::{Catalog, Cell, Entry, Observation, Rng, Strategy, StrategyError, cli};

/// Fires beside its latest hit that has room, or else at a random dark square.
struct Checkers;

impl Strategy for Checkers {
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let hits = seen.shots().iter().rev().filter(|shot| shot.answer().is_hit());
        let mut beside_hits = hits.flat_map(|shot| seen.rules().neighbours(shot.cell()));
        let is_dark = |cell: &Cell| (cell.row() + cell.column()).is_multiple_of(2);
        let dark: Vec<Cell> = seen.unshot().filter(is_dark).collect();
        beside_hits
            .find(|&cell| seen.is_unshot(cell))
            .or_else(|| rng.choose(&dark).copied())
            .or_else(|| seen.unshot().next())
            .ok_or_else(|| StrategyError::new("no cell is left"))
    }
}

fn main() -> ExitCode {
    let checkers = Entry::new("checkers", "Hunts on the dark squares", |_| Ok(Checkers));
    cli::main(Catalog::default().with(checkers))
}
