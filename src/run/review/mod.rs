//! The builder of reviews, which the command line, Rust programs and Python all use.

mod reviewers;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use self::reviewers::{Reviewers, Reviews, Status, Task};
use super::runner::PROGRESS_EVERY;
use super::{ExperimentError, Fatal, FleetSource, RunError, RunSettings, Seed, games_from};
use crate::board::Rules;
use crate::bot::{BotSettings, Timeouts};
use crate::files::{BadInput, LogReader, name_of};
use crate::fleet::Placer;
use crate::game::{Dealer, Entrant, Player};
use crate::report::{MAX_GAMES, ReviewReport};
use crate::strategy::{Catalog, StrategyConfig};
use crate::text::printable;

const DEFAULT_GAMES: u64 = 100;

/// Says where a strategy's shots go, and finds its worst moves, as `review` does.
///
/// ```
/// use battleship_lab::{Review, Rules};
///
/// let report = Review::new(&Rules::new(5, 5, &[3, 2])?).strategy("hunt").games(10).run()?;
/// assert!(report.to_json().contains("wasted_shots"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Review {
    settings: RunSettings,
    strategy: Option<String>,
    fleets: FleetSource,
    games: Option<u64>,
    log: Option<PathBuf>,
}

impl Review {
    /// 100 games on uniform fleets with seed 0, on every core, and no strategy yet.
    pub fn new(rules: &Rules) -> Self {
        Self::with_settings(RunSettings::new(rules))
    }

    pub(crate) fn with_settings(settings: RunSettings) -> Self {
        let fleets = FleetSource::Placer(Placer::Uniform);
        Self { settings, strategy: None, fleets, games: None, log: None }
    }

    /// Looks the strategy up in this catalog.
    pub fn catalog(mut self, catalog: Catalog) -> Self {
        self.settings.catalog = catalog;
        self
    }

    /// Reviews this strategy, written as on the command line, or the one of this name in a log.
    pub fn strategy(self, strategy: &str) -> Self {
        Self { strategy: Some(strategy.into()), ..self }
    }

    /// Takes the fleets from here.
    pub fn fleets(self, fleets: FleetSource) -> Self {
        Self { fleets, ..self }
    }

    /// Decides the fleets and the strategy's randomness.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Seed::Fixed(seed);
        self
    }

    /// Reviews at most this many games.
    pub fn games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    /// Plays nothing, but takes the games from the start of this log. Its rules and fleets replace
    /// any others. The strategy is its first, unless one is named.
    pub fn log(self, path: &Path) -> Self {
        Self { log: Some(path.into()), ..self }
    }

    /// Works on this many threads; 0 means one for each core. The result is the same.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Runs an outside bot in this way.
    pub fn bots(mut self, bots: BotSettings) -> Self {
        self.settings.bots = bots;
        self
    }

    /// Reviews the games.
    ///
    /// # Errors
    /// A setting is refused, the log cannot be read, or the strategy fails.
    pub fn run(&self) -> Result<ReviewReport, ExperimentError> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), but tells `progress` the games reviewed so far, every 50 ms.
    ///
    /// # Errors
    /// As for [`run`](Self::run), or `progress` gave a `Break`.
    pub fn run_with(
        &self,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<ReviewReport, ExperimentError> {
        self.prepare(|_| ()).and_then(|review| review.run(progress)).map_err(ExperimentError::new)
    }

    /// Checks every setting. `show_step` is called before a slow step, so that the caller can show
    /// a spinner.
    pub(crate) fn prepare<Guard>(
        &self,
        show_step: impl Fn(&'static str) -> Guard,
    ) -> Result<PreparedReview, RunError> {
        let settings = &self.settings;
        let mut games = self.games.unwrap_or(DEFAULT_GAMES);
        if !(1..=MAX_GAMES).contains(&games) {
            return Err(RunError::Games);
        }
        let resolver = settings.resolver();
        let subject = match (&self.log, &self.strategy) {
            (Some(path), name) => Subject::Log { path: path.clone(), name: name.clone() },
            (None, Some(strategy)) => {
                let config = Box::new(resolver.strategy(strategy)?);
                let fleets = self.fleets.load(&settings.rules, show_step, drop)?;
                games = games.min(games_from(&fleets, self.games)?.unwrap_or(games));
                Subject::Play { config, dealer: Dealer::of(fleets, settings.seed.draw()) }
            }
            (None, None) => return Err(RunError::NothingToReview),
        };
        let threads = games.min(settings.thread_count()? as u64) as usize;
        let catalog = settings.catalog.clone();
        Ok(PreparedReview { subject, games, threads, catalog, timeouts: resolver.bots.timeouts })
    }
}

/// Whose games are reviewed.
pub(crate) enum Subject {
    Play { config: Box<StrategyConfig>, dealer: Dealer },
    Log { path: PathBuf, name: Option<String> },
}

/// A review that is checked and ready.
pub(crate) struct PreparedReview {
    pub subject: Subject,
    /// The most games to review.
    pub games: u64,
    threads: usize,
    catalog: Catalog,
    timeouts: Timeouts,
}

impl PreparedReview {
    /// A game can take seconds, so this thread only waits, and tells `tell` of the progress.
    pub fn run(
        &self,
        mut tell: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<ReviewReport, RunError> {
        let status = &Status::default();
        let (sender, ended) = mpsc::channel::<()>();
        let work = move || {
            let _dropped_at_the_end = sender;
            match &self.subject {
                Subject::Play { config, dealer } => self.review_play(config, dealer, status),
                Subject::Log { path, name } => self.review_log(path, name.clone(), status),
            }
        };
        thread::scope(|scope| {
            let worker = thread::Builder::new()
                .spawn_scoped(scope, work)
                .map_err(|error| RunError::ThreadsRefused(self.threads, error.to_string()))?;
            while ended.recv_timeout(PROGRESS_EVERY) == Err(RecvTimeoutError::Timeout) {
                if tell(status.games.load(Ordering::Relaxed)).is_break() {
                    status.is_stopped.store(true, Ordering::Relaxed);
                    self.timeouts.cancel();
                    return Err(RunError::Cancelled);
                }
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn reviewers<'a>(&'a self, rules: &'a Rules, status: &'a Status) -> Reviewers<'a> {
        Reviewers {
            catalog: &self.catalog,
            rules,
            threads: self.threads,
            games: self.games,
            status,
        }
    }

    fn review_play(
        &self,
        config: &StrategyConfig,
        dealer: &Dealer,
        status: &Status,
    ) -> Result<ReviewReport, RunError> {
        let entrant = Entrant::new(config.clone(), dealer.clone());
        let start = || {
            let mut player = Player::new(&entrant, self.threads);
            move |number| {
                player.play_dealt(dealer, number).map_err(Fatal::Game)?;
                Ok(Task { number, board: player.game().board().clone() })
            }
        };
        let Reviews { own, reference } =
            self.reviewers(dealer.rules(), status).review((0..self.games).map(Ok), start)?;
        let report = ReviewReport::new(dealer.rules(), &config.name, own, &reference);
        Ok(ReviewReport { seed: Some(dealer.seed()), ..report })
    }

    fn review_log(
        &self,
        path: &Path,
        name: Option<String>,
        status: &Status,
    ) -> Result<ReviewReport, RunError> {
        let mut log = LogReader::open(path, name, None)?;
        let first = log.first()?;
        let name = first.strategy.clone();
        let rules = first.board.observation().rules().clone();
        let mut failed_games = 0;
        let logged = [Ok(first)].into_iter().chain(std::iter::from_fn(|| log.next().transpose()));
        let tasks = logged.filter_map(|logged| match logged {
            Ok(logged) if logged.failure.is_some() => {
                failed_games += 1;
                None
            }
            Ok(logged) if *logged.board.observation().rules() != rules => {
                let why = format!("{} mixes rules; review one run's log", name_of(path));
                Some(Err(BadInput::new(why).into()))
            }
            Ok(logged) => Some(Ok(Task { number: logged.number, board: logged.board })),
            Err(error) => Some(Err(error.into())),
        });
        let Reviews { own, reference } = self.reviewers(&rules, status).review(tasks, || Ok)?;
        if own.games == 0 {
            let why = format!("{} failed every game; see why with replay", printable(&name));
            return Err(BadInput::new(why).into());
        }
        Ok(ReviewReport { failed_games, ..ReviewReport::new(&rules, &name, own, &reference) })
    }
}
