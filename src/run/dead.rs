//! Finds the bots that are not worth waiting for.
//!
//! Every thread, shard and resumed run tries the same practice games, so all give up on the same bots.

use std::time::Instant;

use crate::game::{Entrant, Seat, TRIAL_GAMES};
use crate::strategy::StrategyError;

/// A bot that failed every trial game, and is not started again.
pub(crate) struct DeadBot {
    /// What each of its games fails with.
    pub error: StrategyError,
    pub found_at: Instant,
}

pub(super) fn try_out(entrant: &Entrant) -> Option<DeadBot> {
    let error = Seat::new(entrant, 1).fails_trial()?;
    let error = error.after(format!("given up after {TRIAL_GAMES} trial games"));
    Some(DeadBot { error, found_at: Instant::now() })
}
