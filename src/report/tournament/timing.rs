//! The time that a tournament and each of its entrants took.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::report::Timing;
use crate::strategy::MoveTime;

/// The only part that differs between runs with the same arguments.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct TournamentTiming {
    #[serde(flatten)]
    pub run: Timing,
    /// For a contest, the pairs that this run had to play. It kept the others from earlier runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pairs_played: Option<usize>,
    /// In the order given. Older documents have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entrants: Vec<EntrantTiming>,
}

/// How long one entrant took to move.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct EntrantTiming {
    pub name: String,
    /// The moves that were timed: all of a bot's but those that started it, or a sample of a
    /// built-in strategy's.
    pub moves: u64,
    pub seconds_per_move: Option<f64>,
    /// The seconds of a bot's slowest move.
    pub slowest_move: Option<f64>,
}

impl EntrantTiming {
    pub(super) fn new(name: &str, time: MoveTime) -> Self {
        Self {
            name: name.into(),
            moves: time.moves,
            seconds_per_move: (time.moves > 0).then(|| time.seconds / time.moves as f64),
            slowest_move: time.slowest,
        }
    }

    pub(super) fn sums(&self) -> MoveTime {
        let seconds = self.seconds_per_move.unwrap_or(0.0) * self.moves as f64;
        MoveTime { moves: self.moves, seconds, slowest: self.slowest_move }
    }
}
