//! A run in progress: adds up batches in game order, and decides when to stop.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::pool::Pool;
use super::stopping::{self, Checks};
use super::worker::Batch;
use super::{Plan, ThreadError};
use crate::bot;
use crate::report::{Report, Stop, Timing};
use crate::stats::Tally;

pub(crate) struct Running {
    /// The report that the run began from.
    base: Report,
    tally: Tally,
    played: Range<u64>,
    stop: Stop,
    pool: Pool,
    threads: usize,
    started: Instant,
}

impl Running {
    /// Goes on from `base`: a blank report, or one that holds the first games of its share.
    pub fn start(plan: Arc<Plan>, base: Report, threads: usize) -> Result<Self, ThreadError> {
        let share = base.run.share();
        let played = share.start..share.start + base.run.games_played();
        let is_done = played == share && base.run.stopped == Stop::Unfinished;
        let stop = if is_done { Stop::Games } else { base.run.stopped };
        let games = played.end..if stop == Stop::Unfinished { share.end } else { played.end };
        let started = Instant::now();
        let bots = plan.contestants.iter().filter(|contestant| contestant.is_bot).count();
        let threads = bot::threads_with_room(threads, bots);
        let pool = Pool::start(plan, games, threads, &base.run)?;
        Ok(Self { tally: base.tally(), base, played, stop, pool, threads, started })
    }

    pub fn is_finished(&self) -> bool {
        self.stop != Stop::Unfinished
    }

    pub fn games_played(&self) -> u64 {
        self.played.end - self.played.start
    }

    /// Adds the next batch and returns it, if it is ready within `patience`.
    pub(super) fn advance(&mut self, patience: Duration) -> Option<Batch> {
        let batch = self.pool.collect(self.played.end, patience)?;
        self.tally.add(&batch.scores, &batch.shots, &batch.adjusted);
        self.played.end = batch.games.end;
        let run = &self.base.run;
        let is_check = Checks::of(run)
            .is_some_and(|checks| checks.after(batch.games.start) == batch.games.end);
        if is_check && let Some(stop) = stopping::check(run, &self.tally) {
            self.stop = stop;
        } else if self.played == self.base.run.share() {
            self.stop = Stop::Games;
        }
        Some(batch)
    }

    /// The result document for the games so far.
    pub fn report(&self) -> Report {
        let mut report = self.base.clone();
        let played = (!self.played.is_empty()).then_some([self.played.start, self.played.end]);
        report.run.played = Vec::from_iter(played);
        report.run.stopped = self.stop;
        report.run.log = None;
        report.summarise(self.base.identities(), &self.tally);
        if self.games_played() > self.base.run.games_played() {
            let seconds = self.base.timing.seconds + self.started.elapsed().as_secs_f64();
            report.timing = Timing::new(seconds, self.threads, self.games_played());
        }
        report
    }

    /// Stops the threads, and waits up to `patience` for their games to end and their bots to exit.
    pub fn wind_down(self, patience: Duration) {
        self.pool.wind_down(patience);
    }
}
