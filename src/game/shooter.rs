//! A strategy or a bot, built and ready to fire.

use std::fmt;

use super::Lineup;
use crate::board::{Cell, Observation, Rules, Symmetry};
use crate::rng::Rng;
use crate::strategy::{Catalog, GameLoop, StrategyConfig, StrategyError, Turned};

/// A strategy built by its name. It plays a [`Game`](super::Game), or advises on any position.
///
/// ```
/// use battleship_lab::{Catalog, Observation, Rules, Shooter};
///
/// let rules = Rules::new(4, 1, &[2])?;
/// let mut seen = Observation::new(&rules);
/// seen.record("A1=hit".parse()?)?;
/// let mut exact = Shooter::new(&Catalog::default(), "exact", &rules)?;
/// assert_eq!(exact.advise(&seen, 0)?, Some("A2".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Shooter {
    pub(crate) name: String,
    rules: Rules,
    pub(super) player: Box<dyn GameLoop>,
}

impl Shooter {
    /// Builds a strategy that is written as on the command line, such as `hunt:lattice=2`.
    ///
    /// # Errors
    /// The catalog has no such strategy, or it refuses the rules or its parameters.
    pub fn new(catalog: &Catalog, strategy: &str, rules: &Rules) -> Result<Self, StrategyError> {
        Lineup::new(catalog, rules).shooter(strategy)
    }

    /// One of `crowd` shooters that live at once, and share the memory for caches.
    pub(crate) fn of(contestant: &StrategyConfig, crowd: usize) -> Result<Self, StrategyError> {
        let player = contestant.build(crowd)?;
        Ok(Self { name: contestant.name.clone(), rules: contestant.rules().clone(), player })
    }

    /// The same shooter, seeing the board turned or mirrored.
    pub(crate) fn turned(self, view: Symmetry) -> Self {
        Self { player: Box::new(Turned::new(self.player, view, &self.rules)), ..self }
    }

    /// Its shot in this position, or `None` once the fleet is sunk.
    /// The same position and seed always get the same advice.
    ///
    /// # Errors
    /// The strategy fails, or the position is under other rules.
    pub fn advise(&mut self, seen: &Observation, seed: u64) -> Result<Option<Cell>, StrategyError> {
        self.check_rules(seen)?;
        if seen.is_won() {
            return Ok(None);
        }
        self.player.start();
        let cell = self.player.shoot(seen, &mut Rng::new(seed))?;
        seen.check(cell)?;
        Ok(Some(cell))
    }

    /// Tells it that its game has ended with this position, before the fleet was sunk.
    pub(crate) fn break_off(&mut self, seen: &Observation) {
        self.player.finish(seen);
    }

    pub(super) fn check_rules(&self, seen: &Observation) -> Result<(), StrategyError> {
        if *seen.rules() != self.rules {
            return Err(StrategyError::refusal(
                "it was built for other rules; build one for these",
            ));
        }
        Ok(())
    }
}

impl fmt::Debug for Shooter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shooter").field("name", &self.name).finish_non_exhaustive()
    }
}
