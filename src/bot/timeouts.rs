//! The time limits for a bot's replies, and the clock that holds it to them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::fault::Fault;
use crate::board::Remedy;
use crate::strategy::{Failure, MoveTime};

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
    /// The limit for all the replies of one game together, except those that `start` covers.
    pub game: Option<Duration>,
    /// One flag for all the bots of a run. See [`cancel`](Self::cancel).
    is_cancelled: Arc<AtomicBool>,
}

impl Timeouts {
    /// By default `start` is at least 10 seconds, however short a move is, because some languages
    /// are slow to start.
    pub fn new(each_move: Duration, start: Option<Duration>) -> Self {
        let start = start.unwrap_or((5 * each_move).max(Duration::from_secs(10)));
        Self { each_move, start, game: None, is_cancelled: Arc::default() }
    }

    /// The same limits, which cancelling this run's bots will not touch.
    pub fn for_new_run(&self) -> Self {
        Self { is_cancelled: Arc::default(), ..*self }
    }

    /// Ends every wait for a reply, now and later, so that a run can stop its bots at once.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Default for Timeouts {
    fn default() -> Self {
        Self::new(Duration::from_secs(2), None)
    }
}

/// One bot's clock.
pub(super) struct Clock {
    timeouts: Timeouts,
    spent_in_game: Duration,
    /// Its moves so far, except those that included starting it.
    pub time: MoveTime,
}

impl Clock {
    pub fn new(timeouts: &Timeouts) -> Self {
        let timeouts = timeouts.clone();
        Self { timeouts, spent_in_game: Duration::ZERO, time: MoveTime::default() }
    }

    pub fn start_game(&mut self) {
        self.spent_in_game = Duration::ZERO;
    }

    /// Runs `ask` with the deadline for the bot's next reply, and charges the bot for the wait.
    pub fn time<T>(&mut self, is_starting: bool, ask: impl FnOnce(&mut Deadline) -> T) -> T {
        let Timeouts { each_move, start, game, ref is_cancelled } = self.timeouts;
        let mut deadline = Deadline::after(if is_starting { start } else { each_move });
        deadline.is_cancelled = Some(Arc::clone(is_cancelled));
        if is_starting {
            return ask(&mut deadline);
        }
        if let Some(left) = game.map(|game| game.saturating_sub(self.spent_in_game))
            && left < each_move
        {
            deadline.allowed = left;
            deadline.game_time = game;
        }
        let reply = ask(&mut deadline);
        deadline.count_wait();
        self.spent_in_game += deadline.spent;
        self.time.merge(MoveTime::of_move(deadline.spent));
        reply
    }

    /// The deadline for the last lines that a bot is sent, which need no reply.
    pub fn farewell(&self) -> Deadline {
        let is_cancelled = Some(Arc::clone(&self.timeouts.is_cancelled));
        Deadline { is_cancelled, ..Deadline::after(self.timeouts.each_move) }
    }
}

/// A time limit that counts only the time in which this program was running.
pub(super) struct Deadline {
    allowed: Duration,
    spent: Duration,
    last_check: Instant,
    is_cancelled: Option<Arc<AtomicBool>>,
    /// The time for the whole game, if `allowed` is what is left of it.
    game_time: Option<Duration>,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        let last_check = Instant::now();
        Self { allowed, spent: Duration::ZERO, last_check, is_cancelled: None, game_time: None }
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
        self.count_wait();
        Some(self.allowed.checked_sub(self.spent)?.min(MAX_WAIT))
    }

    fn count_wait(&mut self) {
        let now = Instant::now();
        let waited = now - self.last_check;
        self.last_check = now;
        // Count a little of each stall, so that the wait ends even if the machine always stalls.
        self.spent +=
            if waited > MAX_WAIT + STALL { self.allowed.min(MAX_WAIT) / 4 } else { waited };
    }

    /// The error for a bot that missed this deadline, if it was the end of its time for the game.
    pub fn out_of_game_time(&self) -> Option<Fault> {
        let message = format!("it timed out: it used up its {:?} for the game", self.game_time?);
        Some(Fault::new(Failure::Timeout, message).with_remedy(Remedy::GameTime))
    }

    /// The error for a bot that missed this deadline. `what` says what the bot did or did not do.
    pub fn missed(&self, what: &str) -> Fault {
        let message = format!("it timed out after {:?}: {what}", self.allowed);
        self.out_of_game_time().unwrap_or_else(|| Fault::new(Failure::Timeout, message))
    }
}
