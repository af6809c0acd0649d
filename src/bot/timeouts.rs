//! The time limits for a bot's replies.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::fault::Fault;
use crate::strategy::Failure;

/// The longest single wait. After each wait we check whether the bot has exited. Its pipes cannot
/// show that, because a child of the bot may keep them open.
const MAX_WAIT: Duration = Duration::from_millis(50);
/// If a wait ends this much too late, the run was suspended or the machine was asleep. The bot may
/// have been suspended too, so that time does not count against it.
const STALL: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub(crate) struct Timeouts {
    pub each_move: Duration,
    /// The limit for a bot's first fleet and its first shot, which include the time to start it.
    pub start: Duration,
    /// One flag for all the bots of a run. See [`cancel`](Self::cancel).
    is_cancelled: Arc<AtomicBool>,
}

impl Timeouts {
    /// By default `start` is at least 10 seconds, however short a move is, because some languages
    /// are slow to start.
    pub fn new(each_move: Duration, start: Option<Duration>) -> Self {
        let start = start.unwrap_or((5 * each_move).max(Duration::from_secs(10)));
        Self { each_move, start, is_cancelled: Arc::default() }
    }

    /// The same limits, which cancelling this run's bots will not touch.
    pub fn for_new_run(&self) -> Self {
        Self { is_cancelled: Arc::default(), ..*self }
    }

    /// Ends every wait for a reply, now and later, so that a run can stop its bots at once.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(super) fn deadline(&self, is_starting: bool) -> Deadline {
        let allowed = if is_starting { self.start } else { self.each_move };
        Deadline::after(allowed).cancelled_by(&self.is_cancelled)
    }
}

impl Default for Timeouts {
    fn default() -> Self {
        Self::new(Duration::from_secs(2), None)
    }
}

/// A time limit that counts only the time in which this program was running.
pub(super) struct Deadline {
    allowed: Duration,
    spent: Duration,
    last_check: Instant,
    is_cancelled: Option<Arc<AtomicBool>>,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self { allowed, spent: Duration::ZERO, last_check: Instant::now(), is_cancelled: None }
    }

    pub fn cancelled_by(self, flag: &Arc<AtomicBool>) -> Self {
        Self { is_cancelled: Some(Arc::clone(flag)), ..self }
    }

    /// Fails if the run was cancelled. The error does not count as the bot's failure.
    pub fn check_cancelled(&self) -> Result<(), Fault> {
        if self.is_cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Fault::external("the run has ended".into()));
        }
        Ok(())
    }

    /// How long to wait next, or `None` once time is up.
    pub fn next_wait(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let waited = now - self.last_check;
        self.last_check = now;
        // Count a little of each stall, so that the wait ends even if the machine always stalls.
        self.spent +=
            if waited > MAX_WAIT + STALL { self.allowed.min(MAX_WAIT) / 4 } else { waited };
        Some(self.allowed.checked_sub(self.spent)?.min(MAX_WAIT))
    }

    /// The error for a bot that missed this deadline. `what` says what the bot did or did not do.
    pub fn missed(&self, what: &str) -> Fault {
        Fault::new(Failure::Timeout, format!("it timed out after {:?}: {what}", self.allowed))
    }
}
