//! A run in progress: adds up batches in order, and decides when to stop.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::job::TallyOf;
use super::pool::Pool;
use super::stopping::Checks;
use super::{Batch, Job, ThreadError};
use crate::bot;
use crate::report::{Document, Stop, Timing};

pub(crate) struct Running<J: Job> {
    job: Arc<J>,
    /// The report that the run began from.
    base: J::Document,
    tally: TallyOf<J>,
    played: Range<u64>,
    stop: Stop,
    pool: Pool<J>,
    threads: usize,
    started: Instant,
}

impl<J: Job> Running<J> {
    /// Goes on from `base`: a blank report, or one that holds the first units of its share.
    pub fn start(job: Arc<J>, base: J::Document, threads: usize) -> Result<Self, ThreadError> {
        let run = base.run();
        let share = run.share();
        let played = share.start..share.start + run.units_played();
        let is_done = played == share && run.stopped == Stop::Unfinished;
        let stop = if is_done { Stop::Games } else { run.stopped };
        let units = played.end..if stop == Stop::Unfinished { share.end } else { played.end };
        let started = Instant::now();
        let threads = bot::threads_with_room(threads, job.bots_at_once());
        let pool = Pool::start(Arc::clone(&job), units, threads, run)?;
        Ok(Self { job, tally: base.tally(), base, played, stop, pool, threads, started })
    }

    pub fn is_finished(&self) -> bool {
        self.stop != Stop::Unfinished
    }

    pub fn games_played(&self) -> u64 {
        self.job.games_in(self.played.clone())
    }

    /// The games that fall to this run or shard, unless its figures may end it sooner.
    pub fn games_due(&self) -> Option<u64> {
        let run = self.base.run();
        Checks::of(run).is_none().then(|| self.job.games_in(run.share()))
    }

    /// Adds the next batch and returns it, if it is ready within `patience`.
    pub(super) fn advance(&mut self, patience: Duration) -> Option<Batch<J::Results>> {
        let batch = self.pool.collect(self.played.end, patience)?;
        J::add(&mut self.tally, &batch.results);
        self.played.end = batch.units.end;
        let run = self.base.run();
        let is_check = Checks::of(run)
            .is_some_and(|checks| checks.after(batch.units.start) == batch.units.end);
        if is_check && let Some(stop) = self.job.stop(run, &self.tally) {
            self.stop = stop;
        } else if self.played == run.share() {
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

    /// Stops the threads, and waits up to `patience` for their games to end and their bots to exit.
    pub fn wind_down(self, patience: Duration) {
        self.pool.wind_down(patience);
    }
}
