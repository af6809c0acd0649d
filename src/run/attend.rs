//! Sees a run through: the log, checkpoints, progress and cancelling.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Fatal, FileWarning, Job, Running, Store, StoreError};
use crate::bot::Timeouts;
use crate::game::GameError;

const PULSE: Duration = Duration::from_millis(50);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// News of a run.
pub(crate) enum Event {
    /// The games so far. It comes at least every 50 ms, and a `Break` in reply cancels the run.
    Played(u64),
    /// A strategy's first failure that was scored and passed over.
    Failure(GameError),
    Warning(FileWarning),
}

pub(crate) enum End {
    Finished,
    Cancelled,
    Fatal(Fatal),
}

impl<J: Job> Running<J> {
    /// Sees through a run that keeps no files. A `Break` from `progress` cancels it.
    /// Its bots, which have these `timeouts`, are gone when this returns.
    pub(super) fn finish(
        mut self,
        timeouts: &Timeouts,
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<J::Document, Fatal> {
        let end = self.attend(&mut Store::none(), |event| match event {
            Event::Played(games) => progress(games),
            Event::Failure(_) | Event::Warning(_) => ControlFlow::Continue(()),
        });
        let report = self.report();
        if !self.is_finished() {
            timeouts.cancel();
        }
        self.wind_down(Duration::MAX);
        match end.expect("there is no file to write") {
            End::Finished | End::Cancelled => Ok(report),
            End::Fatal(error) => Err(error),
        }
    }

    /// Collects games until the run ends. The last checkpoint is left to the caller, so
    /// that a failure to write it need not lose the result.
    pub fn attend(
        &mut self,
        store: &mut Store<J::Document>,
        mut tell: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<End, StoreError> {
        // Saved before the log is cut back, so that the two agree whenever the run is killed.
        store.save(|| self.report())?;
        let mut saved_at = Instant::now();
        let mut failed = Vec::new();
        while !self.is_finished() {
            for warning in store.take_warnings() {
                let _ = tell(Event::Warning(warning));
            }
            if tell(Event::Played(self.games_played())).is_break() {
                return Ok(End::Cancelled);
            }
            if let Some(batch) = self.advance(PULSE) {
                if let Some((log, rows)) = store.log().zip(batch.log) {
                    log.append(rows)?;
                }
                for error in batch.failures {
                    if !failed.contains(&error.name) {
                        failed.push(error.name.clone());
                        let _ = tell(Event::Failure(error));
                    }
                }
                if let Some(error) = batch.fatal {
                    return Ok(End::Fatal(error));
                }
            }
            if saved_at.elapsed() >= CHECKPOINT_EVERY {
                store.save(|| self.report())?;
                saved_at = Instant::now();
            }
        }
        if let Some(log) = store.log() {
            log.begin()?;
        }
        let _ = tell(Event::Played(self.games_played()));
        Ok(End::Finished)
    }
}
