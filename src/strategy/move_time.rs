//! How long a player took over its moves.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Sums over the moves that were timed. It cannot be named outside the crate, which keeps
/// [`Strategy::take_time`](super::Strategy::take_time) out of the public API.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MoveTime {
    pub(crate) moves: u64,
    pub(crate) seconds: f64,
    /// The seconds of the slowest move, if moves were timed one by one.
    pub(crate) slowest: Option<f64>,
}

impl MoveTime {
    pub(crate) fn of_move(time: Duration) -> Self {
        Self { slowest: Some(time.as_secs_f64()), ..Self::of_moves(1, time) }
    }

    pub(crate) fn of_moves(moves: usize, time: Duration) -> Self {
        Self { moves: moves as u64, seconds: time.as_secs_f64(), slowest: None }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.seconds = f64::min(self.seconds + other.seconds, f64::MAX);
        if other.slowest > self.slowest {
            self.slowest = other.slowest;
        }
    }
}
