//! Proves what it can about best play: a floor, then what a built-in strategy achieves on every
//! layout, and last a search that closes the gap.

use std::ops::ControlFlow;
use std::time::Instant;

use super::{Event, ExperimentError, Exploit, MAX_SEARCH_GAMES, RunError, RunSettings};
use crate::board::{Observation, Rules};
use crate::fleet::{Fleets, Placer};
use crate::game::Shooter;
use crate::inference::{Bounds, Endgame, Floor, OutOfWork, SmallGame};
use crate::report::{Objective, SolveEnding, SolveReport};

/// The most states in one search. Its table then takes about 1.2 GB while it grows.
pub(crate) const MAX_STATES: u64 = 7_000_000;
/// The caller hears of progress after this many states.
const STATES_PER_REPORT: u64 = 4096;
/// The strategies that give upper bounds, each with roughly how many cells of a game it plays in the
/// time that a state takes to search. One plays every layout if the effort allows that.
const REFERENCES: [(&str, f64); 2] = [("density", 10.0), ("lookahead", 0.01)];

/// How far the work has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub games: u64,
    pub states: u64,
}

type Tell<'a> = dyn FnMut(Progress) -> ControlFlow<()> + 'a;

/// Proves how few shots best play needs, as `solve` does.
///
/// ```
/// use battleship_lab::{Objective, Rules, Solve};
///
/// let report = Solve::new(&Rules::new(3, 1, &[2])?).objective(Objective::Worst).run()?;
/// assert_eq!(report.bounds(), (3.0, Some(3.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solve {
    settings: RunSettings,
    objective: Objective,
    effort: u64,
}

impl Solve {
    pub(crate) const DEFAULT_EFFORT: u64 = 50_000_000;

    /// The least mean, in at most 50,000,000 states, on every core.
    pub fn new(rules: &Rules) -> Self {
        Self::with_settings(RunSettings::new(rules))
    }

    pub(crate) fn with_settings(settings: RunSettings) -> Self {
        Self { settings, objective: Objective::Mean, effort: Self::DEFAULT_EFFORT }
    }

    /// Makes this least.
    pub fn objective(self, objective: Objective) -> Self {
        Self { objective, ..self }
    }

    /// Searches at most this many states.
    pub fn effort(self, effort: u64) -> Self {
        Self { effort, ..self }
    }

    /// Plays on this many threads; 0 means one for each core. The result is the same.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Proves what it can.
    ///
    /// # Errors
    /// A setting is refused, or the fleet does not fit.
    pub fn run(&self) -> Result<SolveReport, ExperimentError> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), but often tells `progress` the states searched so far. A `Break`
    /// from it ends the work, and the report then has the bounds so far.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with(
        &self,
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<SolveReport, ExperimentError> {
        self.prove(&mut |reached| progress(reached.states)).map_err(ExperimentError::new)
    }

    pub(crate) fn prove(&self, tell: &mut Tell) -> Result<SolveReport, RunError> {
        let started = Instant::now();
        let rules = &self.settings.rules;
        self.settings.thread_count()?;
        let mut progress = Progress::default();
        let floor = Floor::of(rules, || tell(progress).is_continue());
        let layouts = floor.layouts;
        // With no count to show that the fleet fits, a placer finds out, or says why it does not.
        if layouts.is_none_or(|layouts| layouts == 0)
            && let Err(error) = Fleets::drawn(rules, Placer::Uniform)
            && !error.blames_placer()
        {
            return Err(error.into());
        }
        let is_worst = self.objective == Objective::Worst;
        let mut bounds = Bounds::at_least(if is_worst { floor.worst() } else { floor.mean() });
        for (strategy, speed) in REFERENCES {
            if let Some(layouts) = layouts.filter(|&layouts| self.affords(layouts, speed)) {
                self.play_every_layout(strategy, layouts as u64, &mut bounds, &mut progress, tell)?;
            }
        }
        let mut stopped = self.search(&mut bounds, &mut progress, tell);
        if tell(progress).is_break() {
            stopped = SolveEnding::Unfinished;
        } else if bounds.is_solved() {
            stopped = SolveEnding::Solved;
        }
        let mut report = SolveReport::new(rules, self.objective, &bounds, stopped);
        report.layouts = layouts;
        report.effort = self.effort;
        report.states = progress.states;
        report.timing.seconds = started.elapsed().as_secs_f64();
        Ok(report)
    }

    /// A game that is small enough to search always gets an upper bound.
    fn affords(&self, layouts: u128, speed: f64) -> bool {
        let most = (self.effort as f64 * speed / self.settings.rules.area() as f64) as u128;
        layouts <= most.clamp(Endgame::MAX_LAYOUTS as u128, MAX_SEARCH_GAMES.into())
    }

    /// Offers this strategy's exact figure as an upper bound.
    fn play_every_layout(
        &self,
        strategy: &str,
        layouts: u64,
        bounds: &mut Bounds,
        progress: &mut Progress,
        tell: &mut Tell,
    ) -> Result<(), RunError> {
        let rules = &self.settings.rules;
        let exploit = Exploit::new(rules).strategy(strategy).threads(self.settings.threads);
        let exploit = exploit.games(layouts).top(1).turn(self.objective == Objective::Minimax);
        let earlier = progress.games;
        let report = exploit.prepare(|_| ())?.run(|event| {
            if let Event::Played(games) = event {
                progress.games = earlier + games;
            }
            tell(*progress)
        })?;
        for result in report.results.iter().filter(|result| result.exact) {
            let is_mean = self.objective == Objective::Mean;
            let cost = if is_mean { result.uniform } else { result.hardest[0].cost };
            let mut shooter = Shooter::new(&self.settings.catalog, strategy, rules)?;
            let first_shot = shooter.advise(&Observation::new(rules), 0)?;
            if let Some(upper) = cost.mean {
                bounds.offer(rules, upper, first_shot);
            }
        }
        Ok(())
    }

    /// Returns the reason, should the bounds not have met.
    fn search(&self, bounds: &mut Bounds, progress: &mut Progress, tell: &mut Tell) -> SolveEnding {
        let Some(game) = SmallGame::new(&self.settings.rules) else { return SolveEnding::Size };
        let mut stopped = SolveEnding::Precision;
        let mut spend = |in_this_search: u64| {
            if progress.states == self.effort {
                stopped = SolveEnding::Effort;
            } else if in_this_search == MAX_STATES {
                stopped = SolveEnding::Memory;
            } else if in_this_search.is_multiple_of(STATES_PER_REPORT) && tell(*progress).is_break()
            {
                stopped = SolveEnding::Unfinished;
            } else {
                progress.states += 1;
                return Ok(());
            }
            Err(OutOfWork)
        };
        // The bounds hold however the search ends.
        let _ = match self.objective {
            Objective::Mean => game.solve_mean(bounds, &mut spend),
            Objective::Worst => game.solve_worst(bounds, &mut spend),
            Objective::Minimax => game.solve_minimax(bounds, &mut spend),
        };
        stopped
    }
}
