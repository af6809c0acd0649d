//! The builder of experiments, which the command line, Rust programs and Python all use.

mod job;
mod pilot;

use std::ops::ControlFlow;

pub(crate) use self::job::ExperimentJob;
use self::job::Goal;
use super::fleets::Order;
use super::{
    ExperimentError, FileWarning, FleetSource, RunError, RunFiles, RunSettings, Runner, Seed,
    games_from,
};
use crate::board::Rules;
use crate::bot::BotSettings;
use crate::fleet::Placer;
use crate::game::{Dealer, Entrant, ParameterList};
use crate::report::{MAX_GAMES, Report};
use crate::stats::luck::supported_placer;
use crate::strategy::{Catalog, Written};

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
    settings: RunSettings,
    strategies: Vec<Written>,
    lists: Vec<ParameterList>,
    is_comparison: bool,
    fleets: FleetSource,
    goal: Goal,
    details: bool,
    luck: bool,
    keep_going: bool,
}

impl Experiment {
    /// The games in a run that names no number.
    pub(crate) const DEFAULT_GAMES: u64 = 10_000;

    /// 10,000 games on uniform fleets with seed 0, on every core, and no strategy yet.
    pub fn new(rules: &Rules) -> Self {
        Self::with_settings(RunSettings::new(rules))
    }

    pub(crate) fn with_settings(settings: RunSettings) -> Self {
        Self {
            settings,
            strategies: Vec::new(),
            lists: Vec::new(),
            is_comparison: false,
            fleets: FleetSource::Placer(Placer::Uniform),
            goal: Goal::default(),
            details: false,
            luck: false,
            keep_going: false,
        }
    }

    /// Looks strategies up in this catalog.
    pub fn catalog(mut self, catalog: Catalog) -> Self {
        self.settings.catalog = catalog;
        self
    }

    /// Enters a strategy, written as on the command line.
    pub fn strategy(mut self, strategy: &str) -> Self {
        self.strategies.push(strategy.into());
        self
    }

    /// [`strategy`](Self::strategy), under a label that may hold any character.
    pub fn labelled(mut self, label: &str, strategy: &str) -> Self {
        self.strategies.push(Written::labelled(label, strategy));
        self
    }

    /// Repeats each strategy that contains `{name}`, once for each value.
    pub fn parameter_list(mut self, name: &str, values: &[String]) -> Self {
        self.lists.push(ParameterList { name: name.into(), values: values.into() });
        self
    }

    /// Refuses to run with a single strategy, as `compare` does.
    pub fn comparison(self) -> Self {
        Self { is_comparison: true, ..self }
    }

    /// Draws the fleets this way.
    pub fn placer(self, placer: Placer) -> Self {
        self.fleets(FleetSource::Placer(placer))
    }

    /// Takes the fleets from here. Unless they are drawn, each is played once by default.
    pub fn fleets(self, fleets: FleetSource) -> Self {
        Self { fleets, ..self }
    }

    /// Decides the fleets and the strategies' randomness.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Seed::Fixed(seed);
        self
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

    /// Also estimates each mean with the luck taken out, as `adjusted` in the result document.
    pub fn luck(self, luck: bool) -> Self {
        Self { luck, ..self }
    }

    /// Scores a failed game as every cell of the board and goes on, instead of ending the run.
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { keep_going, ..self }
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
    ) -> Result<Report, ExperimentError> {
        let report = self.start(|_| ()).and_then(|runner| runner.run_to_end(progress, warn));
        report.map_err(ExperimentError::new)
    }

    /// Checks every setting, and starts the threads. `show_step` is called before a slow step, so that
    /// the caller can show a spinner.
    pub(crate) fn start<Guard>(
        &self,
        show_step: impl Fn(&'static str) -> Guard,
    ) -> Result<Runner<ExperimentJob>, RunError> {
        let settings = &self.settings;
        self.check_goal()?;
        let mut store = settings.open_store::<Report>(self.fleets.path())?;
        let earlier = store.earlier();
        let resolver = settings.resolver();
        let configs = resolver.strategies(&self.strategies, &self.lists)?;
        let seed = settings.draw_seed(earlier)?;
        let has_bots = configs.iter().any(|config| config.is_bot);
        let log = settings.log_settings(has_bots && self.keep_going, earlier)?;
        let mut warning = None;
        let fleets = self.fleets.load(&settings.rules, show_step, |each| warning = Some(each))?;
        let dealer = Dealer::of(fleets, seed);
        let luck = if self.luck { Some(supported_placer(dealer.fleets())?) } else { None };
        let entrants: Vec<Entrant> =
            configs.into_iter().map(|config| Entrant::new(config, dealer.clone())).collect();
        settings.check_bot_files(&entrants)?;
        if entrants.len() < 2 && self.is_comparison {
            return Err(RunError::NothingToCompare);
        }
        if entrants.len() < 2 && self.goal.decide.is_some() {
            return Err(RunError::Decide);
        }
        let mut goal = self.goal;
        goal.games = games_from(dealer.fleets(), goal.games)?;
        if goal.games.is_none() && !goal.may_stop_early() {
            goal.games = Some(Self::DEFAULT_GAMES);
        }
        let job = ExperimentJob {
            order: self.order(&dealer, earlier),
            dealer,
            entrants,
            details: self.details,
            luck,
            keep_going: self.keep_going,
            log,
        };
        let blank = job.blank_report(goal, settings.files.shard);
        store.warnings.extend(warning.map(FileWarning::Boards));
        Runner::start(job, blank, store, settings, resolver.bots.timeouts)
    }

    fn check_goal(&self) -> Result<(), RunError> {
        let Goal { games, precision, decide } = self.goal;
        if precision.is_some() && decide.is_some() {
            return Err(RunError::Decide);
        }
        if precision.or(decide).is_some_and(|margin| !margin.is_finite() || margin <= 0.0) {
            return Err(RunError::Margin);
        }
        if games.is_some_and(|games| !(1..=MAX_GAMES).contains(&games)) {
            return Err(RunError::Games);
        }
        let margin = precision.map(|_| "precision").or(decide.map(|_| "decide"));
        if let Some(margin) = margin.filter(|_| self.settings.files.shard.is_some()) {
            return Err(RunError::Conflict(margin, "shard"));
        }
        if let Some(goal) = margin.or(games.map(|_| "games"))
            && matches!(self.fleets, FleetSource::Exhaustive)
        {
            return Err(RunError::Conflict(goal, "exhaustive"));
        }
        Ok(())
    }

    fn order(&self, dealer: &Dealer, earlier: Option<&Report>) -> Order {
        // Release 2 did not shuffle. A run that it began goes on in order, to the end.
        let may_shuffle = earlier.is_none_or(|earlier| earlier.run.shuffled);
        match dealer.fleets().games() {
            Some(games) if self.goal.may_stop_early() && may_shuffle => {
                Order::shuffled(games, dealer.seed())
            }
            _ => Order::default(),
        }
    }
}
