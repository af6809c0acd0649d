//! The builder of tournaments, which the command line, Rust programs and Python all use.

mod job;
mod records;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(super) use self::job::{Pairing, TournamentJob, entrant_records};
pub(crate) use self::records::{PairRecord, Records};
use super::{ExperimentError, RunError, RunFiles, RunSettings, Runner, Seed};
use crate::board::Rules;
use crate::bot::BotSettings;
use crate::fleet::Placer;
use crate::report::{Schedule, TournamentReport};
use crate::strategy::{Catalog, Written};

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
    settings: RunSettings,
    entrants: Vec<Written>,
    placer: String,
    games: u64,
    match_length: u64,
    keeps_records: bool,
}

impl Tournament {
    pub(crate) const DEFAULT_GAMES: u64 = 1_000;
    pub(crate) const DEFAULT_MATCH: u64 = 100;

    /// 1,000 games a pair in matches of 100 with seed 0, on every core, and no entrant yet.
    pub fn new(rules: &Rules) -> Self {
        Self::with_settings(RunSettings::new(rules))
    }

    pub(crate) fn with_settings(settings: RunSettings) -> Self {
        Self {
            settings,
            entrants: Vec::new(),
            placer: Placer::Uniform.name().into(),
            games: Self::DEFAULT_GAMES,
            match_length: Self::DEFAULT_MATCH,
            keeps_records: false,
        }
    }

    /// Looks strategies and placers up in this catalog.
    pub fn catalog(mut self, catalog: Catalog) -> Self {
        self.settings.catalog = catalog;
        self
    }

    /// Adds one of 2 to 100 entrants, written as `[LABEL=][PLACER/]STRATEGY`.
    pub fn entrant(mut self, entrant: &str) -> Self {
        self.entrants.push(entrant.into());
        self
    }

    /// [`entrant`](Self::entrant), under a label that may hold any character.
    pub fn labelled(mut self, label: &str, entrant: &str) -> Self {
        self.entrants.push(Written::labelled(label, entrant));
        self
    }

    /// Gives this placer, instead of `uniform`, to the entrants that name none.
    pub fn placer(self, placer: &str) -> Self {
        Self { placer: placer.into(), ..self }
    }

    /// Decides the fleets and the entrants' randomness.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Seed::Fixed(seed);
        self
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
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Runs outside bots in this way.
    pub fn bots(mut self, bots: BotSettings) -> Self {
        self.settings.bots = bots;
        self
    }

    /// Keeps a log or a result file, resumes, or plays a shard.
    pub fn files(mut self, files: RunFiles) -> Self {
        self.settings.files = files;
        self
    }

    /// Has its job keep the [`Records`] that a page shows.
    pub(crate) fn keep_records(self, keeps_records: bool) -> Self {
        Self { keeps_records, ..self }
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
        self.run_with_warnings(progress, drop)
    }

    /// Like [`run_with`](Self::run_with), but tells `warn` of each strategy's first failure of each
    /// kind that was scored, and of trouble with the files.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with_warnings(
        &self,
        progress: impl FnMut(u64) -> ControlFlow<()>,
        warn: impl FnMut(ExperimentError),
    ) -> Result<TournamentReport, ExperimentError> {
        let report = self.start().and_then(|runner| runner.run_to_end(progress, warn));
        report.map_err(ExperimentError::new)
    }

    /// Checks every setting, and starts the threads.
    pub(crate) fn start(&self) -> Result<Runner<TournamentJob>, RunError> {
        let settings = &self.settings;
        let schedule = Schedule::new(self.entrants.len(), self.games, self.match_length)?;
        let store = settings.open_store::<TournamentReport>(None)?;
        let resolver = settings.resolver();
        let entrants = resolver.entrants(&self.entrants, &self.placer)?;
        settings.check_bot_files(&entrants)?;
        let seed = settings.draw_seed(store.earlier())?;
        let has_bots = entrants.iter().any(|entrant| entrant.config.is_bot);
        let log = settings.log_settings(has_bots, store.earlier())?;
        let listed = entrant_records(&entrants);
        let blank =
            TournamentReport::blank(&settings.rules, seed, listed, schedule, settings.files.shard);
        let mut job = TournamentJob::new(&settings.rules, entrants, schedule, seed, log);
        if self.keeps_records {
            job.records = Some(Arc::new(Records::in_memory(job.pairings.len())));
        }
        Runner::start(job, blank, store, settings, resolver.bots.timeouts)
    }
}
