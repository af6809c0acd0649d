//! A run in progress: adds up batches in order, saves checkpoints, and decides when to stop.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::job::{Batch, TallyOf};
use super::pool::Pool;
use super::stopping::Checks;
use super::store::Store;
use super::{ExperimentError, Fatal, FileWarning, Job, RunError, RunSettings, StoreError};
use crate::bot::{self, Timeouts};
use crate::game::GameError;
use crate::report::{Document, Stop, Timing};

pub(super) const PROGRESS_EVERY: Duration = Duration::from_millis(50);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// What a run tells its caller while it plays.
pub(crate) enum Event {
    /// The games played so far. It comes at least every 50 ms, and a `Break` in reply cancels the
    /// run.
    Played(u64),
    /// A strategy's first failed game of one kind, in a run that scores such games and goes on.
    Failure(GameError),
    Warning(FileWarning),
}

/// How a run ended.
pub(crate) enum End {
    Finished,
    Cancelled,
    Fatal(Fatal),
}

pub(crate) struct Runner<J: Job> {
    job: Arc<J>,
    /// The report that the run began from: a blank one, or that of the run that is resumed.
    base: J::Document,
    tally: TallyOf<J>,
    /// The units that `tally` holds.
    played: Range<u64>,
    stop: Stop,
    pool: Pool<J>,
    pub store: Store<J::Document>,
    /// The time-outs of this run's bots.
    timeouts: Timeouts,
    threads: usize,
    started: Instant,
}

impl<J: Job> Runner<J> {
    /// Starts the threads. They go on from the run in `store` if there is one, or else from `blank`.
    pub(super) fn start(
        job: J,
        blank: J::Document,
        mut store: Store<J::Document>,
        settings: &RunSettings,
        timeouts: Timeouts,
    ) -> Result<Self, RunError> {
        let base = store.begin(&job, blank, settings.files.log.as_deref())?;
        let run = base.run();
        let all = run.units_to_play();
        let played = all.start..all.start + run.units_played();
        let is_done = played == all && run.stopped == Stop::Unfinished;
        let stop = if is_done { Stop::Games } else { run.stopped };
        let units = played.end..if stop == Stop::Unfinished { all.end } else { played.end };
        let started = Instant::now();
        let threads = bot::threads_with_room(settings.thread_count()?, job.bots_at_once());
        let job = Arc::new(job);
        let pool = Pool::start(Arc::clone(&job), units, threads, run)?;
        let tally = base.tally();
        Ok(Self { job, base, tally, played, stop, pool, store, timeouts, threads, started })
    }

    pub fn job(&self) -> &J {
        &self.job
    }

    pub fn games_played(&self) -> u64 {
        self.job.games_in(self.played.clone())
    }

    /// The games that this run or shard will play. `None` if it may stop early.
    pub fn games_due(&self) -> Option<u64> {
        let run = self.base.run();
        Checks::of(run).is_none().then(|| self.job.games_in(run.units_to_play()))
    }

    /// Plays the run, saves it, and waits until its bots have exited. A `Break` from `progress`
    /// cancels it.
    pub(super) fn run_to_end(
        mut self,
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
        mut warn: impl FnMut(ExperimentError),
    ) -> Result<J::Document, RunError> {
        let end = self.play(|event| {
            match event {
                Event::Played(games) => return progress(games),
                Event::Failure(error) => warn(ExperimentError::new(Fatal::Game(error))),
                Event::Warning(warning) => warn(ExperimentError::new(warning)),
            }
            ControlFlow::Continue(())
        });
        let report = self.report();
        let saved = end.and_then(|end| self.store.save(&report).map(|()| end));
        if self.stop == Stop::Unfinished {
            self.timeouts.cancel();
        }
        self.stop_threads(Duration::MAX);
        for warning in self.store.take_warnings() {
            warn(ExperimentError::new(warning));
        }
        match saved? {
            End::Finished | End::Cancelled => Ok(report),
            End::Fatal(error) => Err(error.into()),
        }
    }

    /// Collects games until the run ends. The caller saves the last checkpoint, so that it can
    /// still print the result if that fails.
    pub fn play(
        &mut self,
        mut tell: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<End, StoreError> {
        // Save first: the log is shortened later, and no checkpoint may refer to rows that are gone.
        self.save_checkpoint()?;
        let mut saved_at = Instant::now();
        let mut failed = Vec::new();
        while self.stop == Stop::Unfinished {
            for warning in self.store.take_warnings() {
                let _ = tell(Event::Warning(warning));
            }
            if tell(Event::Played(self.games_played())).is_break() {
                return Ok(End::Cancelled);
            }
            if let Some(batch) = self.advance(PROGRESS_EVERY) {
                self.job.keep(&batch.results)?;
                if let Some((log, rows)) = self.store.log().zip(batch.log) {
                    log.append(rows)?;
                }
                for error in batch.failures {
                    let name_and_kind = (error.name.clone(), error.error.failure());
                    if !failed.contains(&name_and_kind) {
                        failed.push(name_and_kind);
                        let _ = tell(Event::Failure(error));
                    }
                }
                if let Some(error) = batch.fatal {
                    return Ok(End::Fatal(error));
                }
            }
            if saved_at.elapsed() >= CHECKPOINT_EVERY {
                self.save_checkpoint()?;
                saved_at = Instant::now();
            }
        }
        if let Some(log) = self.store.log() {
            log.begin()?;
        }
        let _ = tell(Event::Played(self.games_played()));
        Ok(End::Finished)
    }

    fn save_checkpoint(&mut self) -> Result<(), StoreError> {
        if self.store.has_output() { self.store.save(&self.report()) } else { Ok(()) }
    }

    /// Adds the next batch and returns it, if it is ready within `timeout`.
    fn advance(&mut self, timeout: Duration) -> Option<Batch<J::Results>> {
        let batch = self.pool.collect(self.played.end, timeout)?;
        J::add(&mut self.tally, &batch.results);
        self.played.end = batch.units.end;
        let run = self.base.run();
        let is_check = Checks::of(run)
            .is_some_and(|checks| checks.after(batch.units.start) == batch.units.end);
        if is_check && let Some(stop) = self.job.stop(run, &self.tally) {
            self.stop = stop;
        } else if self.played == run.units_to_play() {
            self.stop = Stop::Games;
        }
        Some(batch)
    }

    /// The result document for the games so far.
    pub fn report(&self) -> J::Document {
        let mut report = self.base.clone();
        let played = (!self.played.is_empty()).then_some([self.played.start, self.played.end]);
        let run = report.run_mut();
        run.played = Vec::from_iter(played);
        run.stopped = self.stop;
        run.log = None;
        report.summarise(&self.tally);
        if self.games_played() > self.base.games_played() {
            let seconds = self.base.timing().seconds + self.started.elapsed().as_secs_f64();
            report.set_timing(Timing::new(seconds, self.threads, self.games_played()));
        }
        report
    }

    /// Stops the threads, and waits up to `timeout` for their games to end and their bots to exit.
    pub fn stop_threads(&self, timeout: Duration) {
        self.pool.stop(timeout);
    }
}
