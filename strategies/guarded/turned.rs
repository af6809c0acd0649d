//! Plays as `parity` does, on a board that is turned at random.
//!
//! A lattice in random order is as quick on one placement as on another. `parity` finishes a ship in a
//! fixed order of directions, which the turn hides.

use crate::board::Symmetry;
use crate::strategies::parity::Parity;
use crate::{Cell, Observation, Rng, Rules, Strategy, StrategyError};

/// A fleet is sparse if the board has more than this many cells for each of its own.
const CELLS_PER_SHIP_CELL: usize = 7;

pub struct TurnedParity {
    parity: Parity,
    views: Vec<Symmetry>,
    /// This game's view. It is drawn at the first shot.
    view: Option<Symmetry>,
    /// The position in that view.
    turned: Observation,
}

impl TurnedParity {
    /// Returns true for the kinds of game in which searches found play by the odds to be less safe. Each
    /// is mostly one hunt, which a lattice already does well.
    pub fn suits(rules: &Rules) -> bool {
        let fleet = rules.fleet();
        let is_sparse = rules.ship_cells() * CELLS_PER_SHIP_CELL < rules.area();
        if fleet.len() == 1 || fleet.iter().all(|&length| length <= 2) {
            true
        } else if fleet.contains(&1) {
            is_sparse || rules.touch()
        } else {
            is_sparse && rules.kinds().count() <= 2
        }
    }

    pub fn new(rules: &Rules) -> Self {
        Self {
            parity: Parity::new(rules),
            views: Symmetry::all(rules),
            view: None,
            turned: Observation::new(rules),
        }
    }
}

impl Strategy for TurnedParity {
    fn start(&mut self) {
        self.parity.start();
        self.view = None;
        self.turned = self.turned.prefix(0);
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let view = *self.view.get_or_insert_with(|| self.views[rng.below(self.views.len())]);
        for &shot in &seen.shots()[self.turned.shots().len()..] {
            self.turned.push(view.shot(shot));
        }
        Ok(view.inverse().cell(self.parity.shoot(&self.turned, rng)?))
    }
}
