//! A time limit that counts only the time in which this program was running.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::fault::Fault;
use crate::strategy::Failure;

/// The longest single wait. A silent bot is checked this often for having exited, since a child
/// may hold its pipes open.
const PULSE: Duration = Duration::from_millis(50);
/// A wait that ends this much later than it should have was not spent waiting: the run was
/// stopped, or the machine asleep, and the bot perhaps with it.
const STALL: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub(crate) struct Timeouts {
    pub each_move: Duration,
    /// For a bot's first fleet and its first shot, which include starting it.
    pub start: Duration,
    /// Shared by all the bots of a run.
    is_cancelled: Arc<AtomicBool>,
}

impl Timeouts {
    /// Less time for a move leaves the usual time to start, which depends on the bot's language.
    pub fn new(each_move: Duration, start: Option<Duration>) -> Self {
        let start = start.unwrap_or((5 * each_move).max(Duration::from_secs(10)));
        Self { each_move, start, is_cancelled: Arc::default() }
    }

    /// Ends every wait for a reply, now and later, so that a run can put its bots away at once.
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

pub(super) struct Deadline {
    allowed: Duration,
    spent: Duration,
    last_pulse: Instant,
    is_cancelled: Option<Arc<AtomicBool>>,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self { allowed, spent: Duration::ZERO, last_pulse: Instant::now(), is_cancelled: None }
    }

    pub fn cancelled_by(self, flag: &Arc<AtomicBool>) -> Self {
        Self { is_cancelled: Some(Arc::clone(flag)), ..self }
    }

    /// A run that was cancelled is no failure of its bots.
    pub fn check_cancelled(&self) -> Result<(), Fault> {
        if self.is_cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Fault::shortage("the run has ended".into()));
        }
        Ok(())
    }

    /// How long to wait next, or `None` once time is up.
    pub fn pulse(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let waited = now - self.last_pulse;
        self.last_pulse = now;
        // A stall still costs a little, so that a machine that always stalls ends the wait too.
        self.spent += if waited > PULSE + STALL { self.allowed.min(PULSE) / 4 } else { waited };
        Some(self.allowed.checked_sub(self.spent)?.min(PULSE))
    }

    pub fn missed(&self, what: &str) -> Fault {
        Fault::new(Failure::Timeout, format!("it timed out after {:?}: {what}", self.allowed))
    }
}
