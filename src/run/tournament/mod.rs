//! Tournaments, for users of the library.

mod job;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use self::job::TournamentJob;
use crate::board::Rules;
use crate::bot::Timeouts;
use crate::fleet::Placer;
use crate::game::Resolver;
use crate::report::{Schedule, TournamentReport};
use crate::run::error::Cause;
use crate::run::{ExperimentError, Running, thread_count};
use crate::strategy::Catalog;

/// Plays every pair of entrants, who both hide and shoot, as `tournament` does.
///
/// ```
/// use battleship_lab::{Rules, Tournament};
///
/// let report =
///     Tournament::new(&Rules::default()).entrant("edges/hunt").entrant("density").run()?;
/// assert_eq!(report.ranking().next().unwrap().0, "density");
/// # Ok::<(), battleship_lab::ExperimentError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tournament {
    rules: Rules,
    catalog: Catalog,
    entrants: Vec<String>,
    placer: String,
    seed: u64,
    games: u64,
    match_length: u64,
    threads: usize,
}

impl Tournament {
    pub(crate) const DEFAULT_GAMES: u64 = 1_000;
    pub(crate) const DEFAULT_MATCH: u64 = 100;

    /// 1,000 games a pair in matches of 100 with seed 0, on every core, and no entrant yet.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            catalog: Catalog::default(),
            entrants: Vec::new(),
            placer: Placer::Uniform.name().into(),
            seed: 0,
            games: Self::DEFAULT_GAMES,
            match_length: Self::DEFAULT_MATCH,
            threads: 0,
        }
    }

    /// Looks strategies and placers up in this catalog.
    pub fn catalog(self, catalog: Catalog) -> Self {
        Self { catalog, ..self }
    }

    /// Adds one of 2 to 100 entrants, written as `[LABEL=][PLACER/]STRATEGY`.
    pub fn entrant(mut self, entrant: &str) -> Self {
        self.entrants.push(entrant.into());
        self
    }

    /// Gives this placer, instead of `uniform`, to the entrants that name none.
    pub fn placer(self, placer: &str) -> Self {
        Self { placer: placer.into(), ..self }
    }

    /// Decides the fleets and the entrants' randomness.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Has each pair play this many games. All pairs together may play up to 10^12.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// Lets entrants remember for this many games, from 1 to 100,000.
    pub fn match_length(self, match_length: u64) -> Self {
        Self { match_length, ..self }
    }

    /// Plays on this many threads; 0 means one for each core. The result is the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Plays the matches. An entrant that fails a game only loses it.
    ///
    /// # Errors
    /// A setting is refused, or a strategy reaches one of its stated limits.
    pub fn run(&self) -> Result<TournamentReport, ExperimentError> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), but tells `progress` the games of all finished matches, at least
    /// every 50 ms. A `Break` from it cancels the run, and the report then holds just those games.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with(
        &self,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<TournamentReport, ExperimentError> {
        let resolver = Resolver::new(&self.catalog, &self.rules, Timeouts::default());
        let running = self.start(&resolver).map_err(ExperimentError)?;
        running.finish(&resolver.timeouts, progress).map_err(|error| ExperimentError(error.into()))
    }

    fn start(&self, resolver: &Resolver<'_>) -> Result<Running<TournamentJob>, Cause> {
        let schedule = Schedule::new(self.entrants.len(), self.games, self.match_length)?;
        let entrants = resolver.entrants(&self.entrants, &self.placer)?;
        let plan = TournamentJob::new(&self.rules, entrants, schedule, self.seed, None);
        let blank = plan.blank_report(None);
        Ok(Running::start(Arc::new(plan), blank, thread_count(self.threads)?)?)
    }
}
