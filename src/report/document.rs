//! The top level of the result document.

use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::adjusted::{AdjustedComparison, AdjustedResult};
use super::{Comparison, Identity, MAX_GAMES, StrategyResult, json};
use crate::board::{Announce, BadRules, Rules, RulesError};
use crate::stats::{Adjusted, Tally, pairs};

/// The version of the document's format.
pub(crate) const SCHEMA: u32 = 1;

/// The result of an experiment, as `simulate`, `compare` and `merge` write it.
///
/// ```
/// use battleship_lab::{Experiment, Rules};
///
/// let report = Experiment::new(&Rules::default()).strategy("hunt").games(100).run()?;
/// assert_eq!(report.results()[0].histogram().iter().sum::<u64>(), 100);
/// assert!(report.to_json().contains("\"total_shots\""));
/// # Ok::<(), battleship_lab::ExperimentError>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(
    title = "battleship-lab result",
    description = "What simulate, compare and merge write."
)]
pub struct Report {
    /// The version of this format.
    pub(crate) schema: u32,
    /// The version of the program that wrote it.
    pub(crate) version: String,
    pub(crate) rules: RulesRecord,
    /// A placer's name, `boards` for a file of fleets, or `exhaustive` for every layout.
    pub(crate) placer: String,
    pub(crate) seed: u64,
    /// Whether every game asked of this run, or of this shard, was played.
    pub(crate) complete: bool,
    pub(crate) run: Run,
    /// One for each strategy, in the order given.
    pub(crate) results: Vec<StrategyResult>,
    /// One for each pair of strategies.
    pub(crate) comparisons: Vec<Comparison>,
    pub(crate) timing: Timing,
}

/// The rules of the games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct RulesRecord {
    pub width: usize,
    pub height: usize,
    pub fleet: Vec<usize>,
    pub touch: bool,
    pub announce: String,
    /// Keys from a later release, kept only to be refused.
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    pub unknown: BTreeMap<String, serde_json::Value>,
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

    pub fn describe(&self) -> String {
        self.rules().map_or_else(|error| error.to_string(), |rules| rules.to_string())
    }
}

impl Run {
    /// The games that fall to this run or shard.
    pub fn share(&self) -> Range<u64> {
        let games = u128::from(self.games.unwrap_or(MAX_GAMES));
        let [part, parts] = self.shard.unwrap_or([1, 1]).map(u128::from);
        (games * (part - 1) / parts) as u64..(games * part / parts) as u64
    }

    pub fn games_played(&self) -> u64 {
        self.played.iter().map(|[first, end]| end - first).sum()
    }
}

impl Report {
    /// One result for each strategy, in the order given.
    pub fn results(&self) -> &[StrategyResult] {
        &self.results
    }

    /// One comparison for each pair of strategies.
    pub fn comparisons(&self) -> &[Comparison] {
        &self.comparisons
    }

    /// Whether every game asked for was played.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The result document.
    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    pub(crate) fn identities(&self) -> Vec<Identity> {
        self.results.iter().map(|result| result.identity.clone()).collect()
    }

    pub(crate) fn tally(&self) -> Tally {
        let cells = self.rules.width * self.rules.height;
        let scores = self.results.iter().map(|result| result.adjusted.as_ref()?.sums.moments());
        let differences =
            self.comparisons.iter().map(|pair| pair.adjusted.as_ref()?.sums.moments());
        let adjusted = scores.collect::<Option<_>>().zip(differences.collect::<Option<_>>());
        Tally {
            adjusted: adjusted.map(|(scores, differences)| Adjusted { scores, differences }),
            scores: self.results.iter().map(StrategyResult::scores).collect(),
            differences: self.comparisons.iter().map(|pair| pair.differences(cells)).collect(),
        }
    }

    /// Works out every figure afresh from `tally`, which must hold the games in `run.played`.
    pub(crate) fn summarise(&mut self, identities: Vec<Identity>, tally: &Tally) {
        self.version = env!("CARGO_PKG_VERSION").into();
        self.complete = self.run.stopped != Stop::Unfinished;
        let is_whole =
            self.placer == "exhaustive" && self.run.games == Some(self.run.games_played());
        let width = self.rules.width;
        let summary = |(identity, scores)| StrategyResult::new(identity, scores, width, is_whole);
        let results: Vec<_> = identities.into_iter().zip(&tally.scores).map(summary).collect();
        let tests = tally.differences.len();
        self.comparisons = pairs(results.len())
            .zip(&tally.differences)
            .map(|((a, b), differences)| {
                Comparison::new(&results[a], &results[b], differences, tests)
            })
            .collect();
        self.results = results;
        if let Some(adjusted) = &tally.adjusted {
            self.adjust(adjusted);
        }
        if let Some(margin) = self.run.decide {
            for (index, pair) in self.comparisons.iter_mut().enumerate() {
                pair.decision = tally.difference(index).and_then(|it| it.decide(margin, tests));
            }
        }
    }

    fn adjust(&mut self, adjusted: &Adjusted) {
        let games = self.run.games_played();
        for (result, &moments) in self.results.iter_mut().zip(&adjusted.scores) {
            result.adjusted = Some(AdjustedResult::new(moments, games, result.exact));
        }
        let tests = self.comparisons.len();
        for (index, (a, b)) in pairs(self.results.len()).enumerate() {
            let pair = &mut self.comparisons[index];
            let exact = (self.results[a].exact && self.results[b].exact).then_some(pair.verdict);
            pair.adjusted =
                Some(AdjustedComparison::new(adjusted.differences[index], games, tests, exact));
        }
    }

    pub(crate) fn is_adjusted(&self) -> bool {
        self.results.iter().any(|result| result.adjusted.is_some())
    }
}
