//! A strategy or a bot, built and ready to fire.

use std::fmt;

use super::Resolver;
use crate::board::{Cell, Observation, Rules};
use crate::bot::BotSettings;
use crate::rng::Rng;
use crate::strategy::{Catalog, GameLoop, StrategyConfig, StrategyError};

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
    pub(super) strategy: Box<dyn GameLoop>,
}

impl Shooter {
    /// Builds a strategy that is written as on the command line, such as `hunt:lattice=2`.
    ///
    /// # Errors
    /// The catalog has no such strategy, or it refuses the rules or its parameters.
    pub fn new(catalog: &Catalog, strategy: &str, rules: &Rules) -> Result<Self, StrategyError> {
        Self::of(&Resolver::new(catalog, rules, BotSettings::default()).strategy(strategy)?, 1)
    }

    /// `instances` is how many shooters exist at once. They share the memory for caches.
    pub(crate) fn of(config: &StrategyConfig, instances: usize) -> Result<Self, StrategyError> {
        let strategy = config.build(instances)?;
        Ok(Self { name: config.name.clone(), rules: config.rules().clone(), strategy })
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
        self.strategy.start();
        let cell = self.strategy.shoot(seen, &mut Rng::new(seed))?;
        seen.check(cell)?;
        Ok(Some(cell))
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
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
