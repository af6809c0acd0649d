//! What every kind of result says of its run.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::MAX_GAMES;

/// What was asked for and what was played: all that merging and resuming need.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Run {
    /// The games asked for, over all shards. Null if only its figures end the run.
    pub games: Option<u64>,
    /// The games played, as sorted ranges from a first game up to but not including an end.
    pub played: Vec<[u64; 2]>,
    pub stopped: Stop,
    /// The half-width asked of every 95% interval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
    /// The margin within which a pair needs no winner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decide: Option<f64>,
    /// This part and the number of parts, for one shard of a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<[u64; 2]>,
    /// The SHA-256 of the fleets, when they came from a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boards: Option<String>,
    /// True if a file's games were played in a random order. `played` then counts along that order.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shuffled: bool,
    /// How much of the log belongs to these games, while the run is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log: Option<LogMark>,
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stop {
    /// It played the games asked for.
    Games,
    /// Every interval reached the precision asked for.
    Precision,
    /// Every pair has a winner, or is within the margin.
    Decided,
    /// Games are still missing.
    Unfinished,
}

/// A place in a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct LogMark {
    pub bytes: u64,
    /// The SHA-256 of the last few kilobytes before it, which tells this log from other files.
    pub tail: String,
}

/// The only part that differs between runs with the same arguments.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Timing {
    /// Wall-clock time spent playing, summed over shards and resumed runs.
    pub seconds: f64,
    pub threads: usize,
    pub games_per_second: f64,
}

impl Timing {
    pub fn new(seconds: f64, threads: usize, games: u64) -> Self {
        let rate = games as f64 / seconds;
        Self { seconds, threads, games_per_second: if rate.is_finite() { rate } else { 0.0 } }
    }
}

impl Run {
    /// The games that fall to this run or shard.
    pub fn share(&self) -> Range<u64> {
        let games = u128::from(self.games.unwrap_or(MAX_GAMES));
        let [part, parts] = self.shard.unwrap_or([1, 1]).map(u128::from);
        (games * (part - 1) / parts) as u64..(games * part / parts) as u64
    }

    /// Whether its first games are typical of the rest, as those at the start of a file may not be.
    pub fn is_random_sample(&self) -> bool {
        self.boards.is_none() || self.shuffled
    }

    pub fn units_played(&self) -> u64 {
        self.played.iter().map(|[first, end]| end - first).sum()
    }
}
