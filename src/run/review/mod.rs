//! The builder of reviews, which the command line, Rust programs and Python all use.

mod reviewers;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use self::reviewers::{Reviewers, Status, Task};
use super::runner::PROGRESS_EVERY;
use super::{ExperimentError, Fatal, FleetSource, RunError, RunSettings, Seed, games_from};
use crate::board::{Remedy, Rules};
use crate::bot::{BotSettings, Timeouts};
use crate::files::{BadInput, LogReader, PLAYERS, PlayedGame, UNFINISHED, Wanted, name_of};
use crate::fleet::Placer;
use crate::game::{Dealer, Entrant, Player};
use crate::report::{MAX_GAMES, ReviewReport};
use crate::strategy::{Catalog, StrategyConfig};
use crate::text::{counted, printable};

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
    /// True if the rules were chosen, so that a log may not state others.
    has_rules: bool,
}

impl Review {
    /// 100 games on uniform fleets with seed 0, on every core, and no strategy yet.
    pub fn new(rules: &Rules) -> Self {
        Self::with_settings(
            RunSettings::new(rules),
            rules.settings() != Rules::default().settings(),
        )
    }

    pub(crate) fn with_settings(settings: RunSettings, has_rules: bool) -> Self {
        let fleets = FleetSource::Placer(Placer::Uniform);
        Self { settings, strategy: None, fleets, games: None, log: None, has_rules }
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

    /// Plays nothing, but takes the games from the start of this log, or of a table of people's
    /// games. Unless one is named, it takes a log's first strategy, or all of a table's players.
    ///
    /// A log's own rules replace the classic ones, and must agree with any others.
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
        self.run_with_warnings(progress, drop)
    }

    /// Like [`run_with`](Self::run_with), but also tells `warn` of each part of a file that was
    /// left out.
    ///
    /// # Errors
    /// As for [`run_with`](Self::run_with).
    pub fn run_with_warnings(
        &self,
        progress: impl FnMut(u64) -> ControlFlow<()>,
        mut warn: impl FnMut(ExperimentError),
    ) -> Result<ReviewReport, ExperimentError> {
        let reviewed = self.prepare(|_| ()).and_then(|review| review.run(progress));
        let (report, warnings) = reviewed.map_err(ExperimentError::new)?;
        for warning in warnings {
            warn(ExperimentError::new(warning));
        }
        Ok(report)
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
        let mut warning = None;
        let subject = match (&self.log, &self.strategy) {
            (Some(path), name) => {
                let rules = settings.rules.clone();
                let wanted =
                    Wanted { strategy: name.clone(), game: None, rules, has_rules: self.has_rules };
                Subject::Log { path: path.clone(), wanted }
            }
            (None, Some(strategy)) => {
                let config = Box::new(resolver.strategy(strategy)?);
                let fleets =
                    self.fleets.load(&settings.rules, show_step, |each| warning = Some(each))?;
                games = games.min(games_from(&fleets, self.games)?.unwrap_or(games));
                Subject::Play { config, dealer: Dealer::of(fleets, settings.seed.draw()) }
            }
            (None, None) => return Err(RunError::NothingToReview),
        };
        let threads = games.min(settings.thread_count()? as u64) as usize;
        let catalog = settings.catalog.clone();
        let timeouts = resolver.bots.timeouts;
        Ok(PreparedReview {
            subject,
            games,
            is_default_games: self.games.is_none(),
            threads,
            catalog,
            timeouts,
            warning,
        })
    }
}

/// Whose games are reviewed.
pub(crate) enum Subject {
    Play { config: Box<StrategyConfig>, dealer: Dealer },
    Log { path: PathBuf, wanted: Wanted },
}

/// A review that is checked and ready.
pub(crate) struct PreparedReview {
    pub subject: Subject,
    /// The most games to review.
    pub games: u64,
    is_default_games: bool,
    threads: usize,
    catalog: Catalog,
    timeouts: Timeouts,
    /// About the file of boards.
    warning: Option<BadInput>,
}

/// A review, and the warnings that go with it.
type Reviewed = (ReviewReport, Vec<BadInput>);

impl PreparedReview {
    /// A game can take seconds, so this thread only waits, and tells `tell` of the progress.
    pub fn run(&self, mut tell: impl FnMut(u64) -> ControlFlow<()>) -> Result<Reviewed, RunError> {
        let status = &Status::default();
        let (sender, ended) = mpsc::channel::<()>();
        let work = move || {
            let _dropped_at_the_end = sender;
            match &self.subject {
                Subject::Play { config, dealer } => self.review_play(config, dealer, status),
                Subject::Log { path, wanted } => self.review_log(path, wanted.clone(), status),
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
    ) -> Result<Reviewed, RunError> {
        let entrant = Entrant::new(config.clone(), dealer.clone());
        let start = || {
            let mut player = Player::new(&entrant, self.threads);
            move |number| {
                player.play_dealt(dealer, number).map_err(Fatal::Game)?;
                Ok(Task { number, player: None, board: player.game().board().clone() })
            }
        };
        let reviews =
            self.reviewers(dealer.rules(), status).review((0..self.games).map(Ok), start)?;
        let report = ReviewReport::new(dealer.rules(), &config.name, reviews);
        Ok((
            ReviewReport { seed: Some(dealer.seed()), ..report },
            Vec::from_iter(self.warning.clone()),
        ))
    }

    fn review_log(
        &self,
        path: &Path,
        wanted: Wanted,
        status: &Status,
    ) -> Result<Reviewed, RunError> {
        let file = name_of(path);
        let mut log = LogReader::open(path, wanted)?;
        let first = log.first()?;
        let is_pooled = log.is_pooled();
        let name = if is_pooled { PLAYERS.into() } else { first.strategy.clone() };
        let rules = first.board.observation().rules().clone();
        let mut failed_games = 0;
        let mut first_unfinished = None;
        let logged = [Ok(first)].into_iter().chain(std::iter::from_fn(|| log.next().transpose()));
        let tasks = logged.filter_map(|logged| match logged {
            Ok(PlayedGame { number, failure: Some(failure), .. }) => {
                failed_games += 1;
                first_unfinished = first_unfinished.or((failure == UNFINISHED).then_some(number));
                None
            }
            Ok(logged) if *logged.board.observation().rules() != rules => {
                Some(Err(BadInput::new(format!("{file} mixes rules; review one run's log")).into()))
            }
            Ok(PlayedGame { number, strategy, board, .. }) => {
                Some(Ok(Task { number, player: is_pooled.then_some(strategy), board }))
            }
            Err(error) => Some(Err(error.into())),
        });
        let mut reviews = self.reviewers(&rules, status).review(tasks, || Ok)?;
        if reviews.own.games == 0 {
            let verdict = if first_unfinished.is_some() {
                "finished no game; a row needs all of a game's moves, and the fleet that they were fired at"
            } else {
                "failed every game; see why with replay"
            };
            let why = format!("{} {verdict}", printable(&name));
            return Err(BadInput::new(why).into());
        }
        if reviews.players.len() == 1 {
            reviews.players.clear();
            for weak in &mut reviews.own.worst {
                weak.player = None;
            }
        }
        let mut warnings = log.warnings();
        warnings.extend(first_unfinished.map(|game| BadInput::new(format!(
            "{file}: games that end with ships afloat, such as game {game}, were left out; if they \
             were the harder ones, the means are too low"
        ))));
        if self.is_default_games && log.next().is_ok_and(|more| more.is_some()) {
            let cause =
                format!("{file}: only its first {} were reviewed", counted(self.games, "game"));
            warnings.push(BadInput::new(cause).with_remedy(Remedy::MoreGames));
        }
        Ok((ReviewReport { failed_games, ..ReviewReport::new(&rules, &name, reviews) }, warnings))
    }
}
