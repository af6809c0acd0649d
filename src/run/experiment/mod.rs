//! Experiments, for users of the library.

mod job;
mod pilot;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use self::job::{ExperimentJob, Goal};
use super::error::Cause;
use super::{ExperimentError, Order, Running, thread_count};
use crate::board::Rules;
use crate::bot::Timeouts;
use crate::fleet::Placer;
use crate::game::{Dealer, Entrant, Resolver};
use crate::report::{MAX_GAMES, Report};
use crate::stats::luck::even_placer;
use crate::strategy::Catalog;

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
    goal: Goal,
    details: bool,
    threads: usize,
    luck: bool,
}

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
            goal: Goal::default(),
            details: false,
            threads: 0,
            luck: false,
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
        Self { goal: Goal { games: Some(games), ..self.goal }, ..self }
    }

    /// Plays until every 95% interval is within this many shots either way. Only
    /// [`games`](Self::games) caps it.
    pub fn precision(self, shots: f64) -> Self {
        Self { goal: Goal { precision: Some(shots), ..self.goal }, ..self }
    }

    /// Plays until each pair has a winner, or differs by less than this many shots. Only
    /// [`games`](Self::games) caps it.
    pub fn decide(self, shots: f64) -> Self {
        Self { goal: Goal { decide: Some(shots), ..self.goal }, ..self }
    }

    /// Adds figures by cell and by shot number to the result document.
    pub fn details(self, details: bool) -> Self {
        Self { details, ..self }
    }

    /// Plays on this many threads; 0 means one for each core. The result is the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Also estimates each mean with the luck taken out, as `adjusted` in the result document.
    pub fn luck(self, luck: bool) -> Self {
        Self { luck, ..self }
    }

    /// Plays the games.
    ///
    /// # Errors
    /// A setting is refused, or a strategy fails. The lowest game that fails is named.
    pub fn run(&self) -> Result<Report, ExperimentError> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), but tells `progress` the games played so far, at least every 50 ms.
    /// A `Break` from it cancels the run, and the report then holds just those games.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with(
        &self,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Report, ExperimentError> {
        let resolver = Resolver::new(&self.catalog, &self.rules, Timeouts::default());
        let running = self.start(&resolver).map_err(ExperimentError)?;
        running.finish(&resolver.timeouts, progress).map_err(|error| ExperimentError(error.into()))
    }

    fn start(&self, resolver: &Resolver<'_>) -> Result<Running<ExperimentJob>, Cause> {
        let mut goal = self.goal;
        match (goal.precision, goal.decide) {
            (None, None) => goal.games = goal.games.or(Some(Self::DEFAULT_GAMES)),
            (_, Some(_)) if goal.precision.is_some() || self.strategies.len() < 2 => {
                return Err(Cause::Decide);
            }
            (Some(margin), _) | (_, Some(margin)) if margin.is_finite() && margin > 0.0 => {}
            _ => return Err(Cause::Margin),
        }
        if goal.games.is_some_and(|games| !(1..=MAX_GAMES).contains(&games)) {
            return Err(Cause::Games);
        }
        let dealer = Dealer::new(&self.rules, self.placer, self.seed)?;
        let configs = resolver.strategies(&self.strategies, &[])?;
        let plan = ExperimentJob {
            entrants: configs
                .into_iter()
                .map(|config| Entrant::new(config, dealer.clone()))
                .collect(),
            luck: if self.luck { Some(even_placer(dealer.fleets())?) } else { None },
            dealer,
            order: Order::default(),
            details: self.details,
            keep_going: false,
            log: None,
        };
        let blank = plan.blank_report(goal);
        Ok(Running::start(Arc::new(plan), blank, thread_count(self.threads)?)?)
    }
}
