//! On the smallest boards, plays the mixture of strategies that a search proves to be safest.

use std::sync::Arc;

use crate::board::Symmetry;
use crate::inference::{Bounds, OutOfWork, SmallGame, Solution};
use crate::strategy::ByRules;
use crate::{Cell, Observation, Rng, Rules};

/// The most states to search, which takes up to a second or two.
const MAX_STATES: u64 = 150_000;
/// A search that is cut short is of use only if its worst case is proven to be within this factor of
/// the least possible.
const CLOSE_ENOUGH: f64 = 1.05;

/// Strategies, each with its chance of being played.
type Mixture = Arc<[(Arc<Solution>, f64)]>;
/// The results of the searches, so that all threads share them.
pub type Searches = ByRules<Option<Mixture>>;

/// Returns `None` if the game is too large.
fn search(rules: &Rules) -> Option<Mixture> {
    let mut bounds = Bounds::at_least(0.0);
    let mut states = 0;
    let mut spend = |_| {
        states += 1;
        if states <= MAX_STATES { Ok(()) } else { Err(OutOfWork) }
    };
    // The bounds hold however the search ends.
    let _ = SmallGame::new(rules)?.solve_minimax(&mut bounds, &mut spend);
    (bounds.upper? <= CLOSE_ENOUGH * bounds.lower).then(|| bounds.shooter.into())
}

pub struct Solved {
    searches: Searches,
    views: Vec<Symmetry>,
    /// The strategy and the view that were drawn for this game.
    drawn: Option<(Arc<Solution>, Symmetry)>,
}

impl Solved {
    pub fn new(rules: &Rules, searches: Searches) -> Self {
        Self { searches, views: Symmetry::all(rules), drawn: None }
    }

    pub fn start(&mut self) {
        self.drawn = None;
    }

    /// Returns `None` if the game is too large, or if the earlier shots were not its own.
    pub fn shot(&mut self, seen: &Observation, rng: &mut Rng) -> Option<Cell> {
        if seen.shots().is_empty() {
            let mixture = self.searches.get(seen.rules(), || search(seen.rules()))?;
            let strategy = rng.weighted(mixture.iter().map(|&(_, chance)| chance));
            self.drawn = Some((Arc::clone(&mixture[strategy].0), *rng.choose(&self.views)?));
        }
        let (strategy, view) = self.drawn.as_ref()?;
        strategy.shot_in_view(seen, *view)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::Fleets;
    use crate::{Announce, Board};

    /// The mean shots on the hardest layout, from playing every strategy in every view.
    fn worst_case(rules: &Rules) -> f64 {
        let mixture = search(rules).unwrap();
        let views = Symmetry::all(rules);
        let fleets = Fleets::exhaustive(rules).unwrap();
        let mut board = Board::new(rules);
        let mut worst: f64 = 0.0;
        for game in 0..fleets.games().unwrap() {
            let mut mean = 0.0;
            for (strategy, chance) in mixture.iter() {
                for &view in &views {
                    fleets.with(0, game, |ships| board.reset(ships));
                    while !board.all_sunk() {
                        let cell = strategy.shot_in_view(board.observation(), view).unwrap();
                        board.shoot(cell).unwrap();
                    }
                    mean += chance / views.len() as f64 * board.shots_used() as f64;
                }
            }
            worst = worst.max(mean);
        }
        worst
    }

    /// Run with `--nocapture` to print the table of `docs/guarded.md`.
    #[test]
    fn its_worst_case_is_near_the_minimax_value() {
        for (width, height, fleet, level, value) in [
            (3, 3, &[2][..], Announce::Length, 4.5),
            (4, 3, &[2], Announce::Length, 5.184466),
            (4, 4, &[2], Announce::Length, 6.316667),
            (4, 4, &[3], Announce::Length, 5.684211),
            (5, 4, &[3], Announce::Length, 6.315217),
            (3, 3, &[3, 2], Announce::Length, 6.678571),
            (3, 3, &[3, 2], Announce::Cells, 6.678571),
        ] {
            let rules = Rules::new(width, height, fleet).unwrap().with_announce(level);
            let worst = worst_case(&rules);
            println!("{rules}: {worst:.6}, against {value}");
            assert!((value - 1e-5..=1.01 * value).contains(&worst), "{rules}");
        }
    }
}
