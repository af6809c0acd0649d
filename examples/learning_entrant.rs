//! The whole command line, with a placer and a strategy that learn during a match.
//!
//! ```text
//! cargo run --release --example learning_entrant -- tournament stubborn/recall stubborn/hunt
//! ```

use std::process::ExitCode;

use battleship_lab::*;

/// Keeps a fleet until it loses with it.
struct Stubborn {
    dealer: Dealer,
    winning_fleet: Option<Layout>,
}

impl Hider for Stubborn {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        Ok(self.winning_fleet.take().unwrap_or_else(|| self.dealer.deal(rng.next_u64()).layout()))
    }

    fn learn(&mut self, game: &Debrief) {
        if game.is_win() {
            self.winning_fleet = Some(game.own_fleet().clone());
        }
    }
}

/// Fires where the opponent's last fleet lay, then beside its hits, and else at random.
#[derive(Default)]
struct Recall {
    last_fleet: Vec<Cell>,
}

impl Strategy for Recall {
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let hits = seen.shots().iter().filter(|shot| shot.answer().is_hit());
        let beside_hits = hits.flat_map(|shot| seen.rules().neighbours(shot.cell()));
        let mut leads = self.last_fleet.iter().copied().chain(beside_hits);
        let lead = leads.find(|&cell| seen.is_unshot(cell));
        lead.or_else(|| rng.choose(&Vec::from_iter(seen.unshot())).copied())
            .ok_or_else(|| StrategyError::new("no cell is left"))
    }

    fn learn(&mut self, game: &Debrief) {
        self.last_fleet = game.their_fleet().ships().iter().flat_map(|ship| ship.cells()).collect();
    }
}

fn main() -> ExitCode {
    let recall = Entry::new("recall", "Tries the last fleet first", |_| Ok(Recall::default()));
    let catalog = Catalog::default().with(recall.learns()).with_placer("stubborn", |rules| {
        Ok(Stubborn { dealer: Dealer::new(rules, Placer::Uniform, 0)?, winning_fleet: None })
    });
    cli::main(catalog)
}
