//! A strategy that is asked about one position at a time.

use crate::board::{Cell, Observation};
use crate::game::Lineup;
use crate::rng::Rng;
use crate::strategy::{Player, StrategyError};

pub(super) const DEFAULT_ADVISER: &str = "lookahead";

pub(super) struct Adviser {
    pub name: String,
    player: Box<dyn Player>,
    seed: u64,
}

impl Adviser {
    pub fn new(strategy: &str, lineup: &Lineup<'_>, seed: u64) -> Result<Self, StrategyError> {
        let contestant = lineup.one(strategy)?;
        Ok(Self { player: contestant.player()?, name: contestant.name, seed })
    }

    /// The same position always gets the same advice, and a won one gets none.
    pub fn shot(&mut self, seen: &Observation) -> Result<Option<Cell>, StrategyError> {
        if seen.is_won() {
            return Ok(None);
        }
        self.player.start();
        let cell = self.player.shoot(seen, &mut Rng::new(self.seed))?;
        seen.check(cell)?;
        Ok(Some(cell))
    }
}
