//! The parts that every kind of document has: its format, rules, run, strategies and timing.
//!
//! The documents put their own keys between these, in an order that must not change. So each lists
//! these parts as fields, and gives them to other code through [`Document`](super::Document).

use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::board::{Announce, BadRules, Rules, RulesError};
use crate::strategy::StrategyConfig;

/// The version of the document's format.
pub(super) const SCHEMA: u32 = 1;

/// The version of the program, which every document records.
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The most games in a run. No total overflows with this many.
pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000;

/// A kind of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Experiment,
    Tournament,
    Exploit,
    Solve,
}

impl Kind {
    /// The name of the units of work that a [`Run`] of this kind counts. A unit is never split.
    pub fn units(self) -> &'static str {
        match self {
            Self::Tournament => "matches",
            _ => "games",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Experiment => "a result of simulate or compare",
            Self::Tournament => "a tournament",
            Self::Exploit => "a result of exploit",
            Self::Solve => "a result of solve",
        }
    }
}

/// The rules of the games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct RulesRecord {
    pub width: usize,
    pub height: usize,
    pub fleet: Vec<usize>,
    pub touch: bool,
    pub announce: String,
    /// Rules that a later release added. A document that has any is refused.
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    pub unknown: BTreeMap<String, serde_json::Value>,
}

impl From<&Rules> for RulesRecord {
    fn from(rules: &Rules) -> Self {
        Self {
            width: rules.width(),
            height: rules.height(),
            fleet: rules.fleet().to_vec(),
            touch: rules.touch(),
            announce: rules.announce().to_string(),
            unknown: BTreeMap::new(),
        }
    }
}

impl RulesRecord {
    pub fn rules(&self) -> Result<Rules, RulesError> {
        let unknown = || BadRules::UnknownLevel(self.announce.clone());
        let announce = Announce::named(&self.announce).ok_or_else(unknown)?;
        let rules = Rules::new(self.width, self.height, &self.fleet)?;
        Ok(rules.with_touch(self.touch).with_announce(announce))
    }

    /// The number of cells with no ship. Two games' shots cannot differ by more than this.
    pub fn water_cells(&self) -> usize {
        (self.width * self.height).saturating_sub(self.fleet.iter().sum())
    }

    pub fn describe(&self) -> String {
        self.rules().map_or_else(|error| error.to_string(), |rules| rules.to_string())
    }
}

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

impl Run {
    /// A run of this many units of work, before any is played.
    pub fn new(units: Option<u64>, shard: Option<[u64; 2]>) -> Self {
        Self {
            games: units,
            played: Vec::new(),
            stopped: Stop::Unfinished,
            precision: None,
            decide: None,
            shard,
            boards: None,
            shuffled: false,
            log: None,
        }
    }

    /// The units of work that this run or shard must play.
    pub fn units_to_play(&self) -> Range<u64> {
        let games = u128::from(self.games.unwrap_or(MAX_GAMES));
        let [part, parts] = self.shard.unwrap_or([1, 1]).map(u128::from);
        (games * (part - 1) / parts) as u64..(games * part / parts) as u64
    }

    /// Returns true if the first games are a random sample of all the games. The first boards of a
    /// file are not, unless the file was shuffled.
    pub fn is_random_sample(&self) -> bool {
        self.boards.is_none() || self.shuffled
    }

    pub fn units_played(&self) -> u64 {
        self.played.iter().map(|[first, end]| end - first).sum()
    }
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

/// A placer's revision as a setting. Documents from before placers had revisions were made with the first.
pub(super) fn placer_revision(revision: Option<u32>) -> String {
    revision.unwrap_or(1).to_string()
}

/// What was played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Identity {
    /// The label, or else the strategy. A name that repeats gets `#2`.
    pub name: String,
    /// The strategy as it was written, without its label.
    pub strategy: String,
    /// Rises whenever the strategy's play changes. 0 for a bot.
    pub revision: u32,
    /// The parameters that were set, and the values from parameter lists.
    pub parameters: BTreeMap<String, String>,
    /// Whether the strategy is known to use no randomness.
    pub deterministic: bool,
}

impl From<&StrategyConfig> for Identity {
    fn from(config: &StrategyConfig) -> Self {
        Self {
            name: config.name.clone(),
            strategy: config.strategy.clone(),
            revision: config.entry.revision_under(config.rules()),
            parameters: config.parameters.clone(),
            deterministic: config.entry.deterministic,
        }
    }
}
