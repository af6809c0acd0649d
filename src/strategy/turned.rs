//! Shows a strategy the board turned or mirrored, so that a deterministic one varies its play.

use super::{GameLoop, Strategy, StrategyError};
use crate::board::{Cell, Observation, Rules, Symmetry};
use crate::rng::Rng;

pub(crate) struct Turned {
    strategy: Box<dyn GameLoop>,
    symmetry: Symmetry,
    view: Observation,
}

impl Turned {
    pub fn new(strategy: Box<dyn GameLoop>, symmetry: Symmetry, rules: &Rules) -> Self {
        Self { strategy, symmetry, view: Observation::new(rules) }
    }

    fn catch_up(&mut self, seen: &Observation) {
        for &shot in &seen.shots()[self.view.shots().len()..] {
            self.view.push(self.symmetry.shot(shot));
        }
    }
}

impl Strategy for Turned {
    fn start(&mut self) {
        self.view = self.view.prefix(0);
        self.strategy.start();
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.catch_up(seen);
        let cell = self.strategy.shoot(&self.view, rng)?;
        self.view.check(cell)?;
        Ok(self.symmetry.inverse().cell(cell))
    }

    fn finish(&mut self, seen: &Observation) {
        self.catch_up(seen);
        self.strategy.finish(&self.view);
    }
}
