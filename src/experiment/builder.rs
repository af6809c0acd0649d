//! Experiments, for users of the library.

use std::sync::Arc;
use std::time::Duration;

use thiserror::Error;

use super::{Goal, Plan, Running, thread_count};
use crate::board::Rules;
use crate::bot::Timeouts;
use crate::fleet::{Fleets, Placer};
use crate::game::Lineup;
use crate::report::{MAX_GAMES, Report};
use crate::strategy::Catalog;
use crate::text::grouped;

/// Plays strategies on the same seeded fleets, as `simulate` and `compare` do.
///
/// ```
/// use battleship_lab::{Experiment, Rules};
///
/// let report =
///     Experiment::new(&Rules::default()).strategy("hunt").strategy("density").games(500).run()?;
/// assert!(report.comparisons()[0].mean_difference() > Some(15.0));
/// # Ok::<(), battleship_lab::ExperimentError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Experiment {
    rules: Rules,
    catalog: Catalog,
    strategies: Vec<String>,
    placer: Placer,
    seed: u64,
    games: u64,
    threads: usize,
}

/// An experiment was set up wrongly, or a strategy failed.
#[derive(Clone, Debug, Error)]
#[error("{0}")]
pub struct ExperimentError(String);

impl Experiment {
    /// The games in a run that names no number.
    pub(crate) const DEFAULT_GAMES: u64 = 10_000;

    /// 10,000 games on uniform fleets with seed 0, on every core, and no strategy yet.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            catalog: Catalog::default(),
            strategies: Vec::new(),
            placer: Placer::Uniform,
            seed: 0,
            games: Self::DEFAULT_GAMES,
            threads: 0,
        }
    }

    /// Looks strategies up in this catalog.
    pub fn catalog(self, catalog: Catalog) -> Self {
        Self { catalog, ..self }
    }

    /// Enters a strategy, written as on the command line.
    pub fn strategy(mut self, strategy: &str) -> Self {
        self.strategies.push(strategy.into());
        self
    }

    /// Draws the fleets this way.
    pub fn placer(self, placer: Placer) -> Self {
        Self { placer, ..self }
    }

    /// Decides the fleets and the strategies' randomness.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays this many games, from 1 to 10^12.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// Plays on this many threads; 0 means one for each core. The result is the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Plays the games.
    ///
    /// # Errors
    /// A setting is refused, or a strategy fails. The lowest game that fails is named.
    pub fn run(&self) -> Result<Report, ExperimentError> {
        let plan = Arc::new(self.plan().map_err(ExperimentError)?);
        let blank = plan.blank_report(Goal { games: Some(self.games), ..Goal::default() });
        let start = |threads| Running::start(Arc::clone(&plan), blank, threads);
        let mut running = thread_count(self.threads).and_then(start).map_err(ExperimentError)?;
        let mut fatal = None;
        while !running.is_finished() && fatal.is_none() {
            fatal = running.advance(Duration::from_secs(1)).and_then(|batch| batch.fatal);
        }
        let report = running.report();
        running.wind_down(Duration::MAX);
        fatal.map_or(Ok(report), |fatal| Err(ExperimentError(fatal.describe(&plan))))
    }

    fn plan(&self) -> Result<Plan, String> {
        if !(1..=MAX_GAMES).contains(&self.games) {
            return Err(format!("a run has 1 to {} games", grouped(MAX_GAMES)));
        }
        let rules = &self.rules;
        let lineup = Lineup { catalog: &self.catalog, rules, timeouts: Timeouts::default() };
        Ok(Plan {
            rules: rules.clone(),
            contestants: lineup.all(&self.strategies, &[]).map_err(|error| error.to_string())?,
            fleets: Fleets::drawn(rules, self.placer).map_err(|error| error.to_string())?,
            seed: self.seed,
            details: false,
            keep_going: false,
            log: None,
        })
    }
}
