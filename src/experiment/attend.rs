//! Sees a run through: the log, checkpoints, progress and cancelling.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Backup, GameError, Running, Store, StoreError};

const PULSE: Duration = Duration::from_millis(50);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// News of a run.
pub(crate) enum Event {
    /// The games so far. It comes at least every 50 ms, and a `Break` in reply cancels the run.
    Played(u64),
    /// A strategy's first failure that was scored and passed over.
    Forgiven(GameError),
    BackedUp(Backup),
}

pub(crate) enum End {
    Finished,
    Cancelled,
    Fatal(GameError),
}

impl Running {
    /// Collects games until the run ends. The last checkpoint is left to the caller, so
    /// that a failure to write it need not lose the result.
    pub fn attend(
        &mut self,
        store: &mut Store,
        mut tell: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<End, StoreError> {
        // Saved before the log is cut back, so that the two agree whenever the run is killed.
        store.save(|| self.report())?;
        let mut saved_at = Instant::now();
        let mut forgiven = Vec::new();
        while !self.is_finished() {
            for backup in store.take_backups() {
                let _ = tell(Event::BackedUp(backup));
            }
            if tell(Event::Played(self.games_played())).is_break() {
                return Ok(End::Cancelled);
            }
            if let Some(batch) = self.advance(PULSE) {
                if let Some(log) = store.log() {
                    log.append(&batch.log)?;
                }
                for error in batch.forgiven {
                    if !forgiven.contains(&error.contestant) {
                        forgiven.push(error.contestant);
                        let _ = tell(Event::Forgiven(error));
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
