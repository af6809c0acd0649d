//! The figures of one strategy in an experiment.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::report::header::Identity;
use crate::stats::{DetailCounts, Distribution, Failures, MeanEstimate, Moments, ScoreTally};

/// How one strategy did. A figure that too few games cannot give is missing.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StrategyResult {
    #[serde(flatten)]
    pub(crate) identity: Identity,
    pub(crate) games: u64,
    pub(crate) total_shots: u64,
    pub(crate) mean: Option<f64>,
    /// True if a deterministic strategy played every layout, so that the mean has no error.
    pub(crate) exact: bool,
    /// The sample's standard deviation.
    pub(crate) stddev: Option<f64>,
    /// The standard error of the mean.
    pub(crate) stderr: Option<f64>,
    /// The 95% interval for the mean, by Student's t.
    pub(crate) ci95: Option<[f64; 2]>,
    pub(crate) min: Option<usize>,
    /// By nearest rank.
    pub(crate) median: Option<usize>,
    pub(crate) max: Option<usize>,
    pub(crate) percentiles: Percentiles,
    /// Entry k is the number of games won in exactly k shots.
    pub(crate) histogram: Vec<u64>,
    /// The lowest game that took `min` shots.
    pub(crate) best_game: Option<u64>,
    /// The lowest game that took `max` shots.
    pub(crate) worst_game: Option<u64>,
    pub(crate) failures: Failures,
    /// The failures that were never played, since the bot had failed all its trial games.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) given_up: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) details: Option<Details>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) adjusted: Option<AdjustedResult>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Shots to win, by nearest rank.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Percentiles {
    #[serde(rename = "5")]
    pub p5: Option<usize>,
    #[serde(rename = "25")]
    pub p25: Option<usize>,
    #[serde(rename = "75")]
    pub p75: Option<usize>,
    #[serde(rename = "95")]
    pub p95: Option<usize>,
    #[serde(rename = "99")]
    pub p99: Option<usize>,
}

/// Where and when a strategy fires.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Details {
    /// Rows of the share of games in which each cell was shot.
    pub shot_rate: Vec<Vec<Option<f64>>>,
    /// Rows of the mean shot number, from 1, at which each cell was shot, if it was.
    pub mean_shot_number: Vec<Vec<Option<f64>>>,
    /// By shot, the first at index 0: the share that hit, of the games that fired it.
    pub hit_rate: Vec<Option<f64>>,
    pub counts: DetailCounts,
}

impl Details {
    fn new(counts: &DetailCounts, games: u64, width: usize) -> Self {
        let ratios = |parts: &[u64], wholes: &[u64]| -> Vec<Option<f64>> {
            let ratio = |(&part, &whole)| (whole > 0).then(|| part as f64 / whole as f64);
            parts.iter().zip(wholes).map(ratio).collect()
        };
        let rows = |cells: Vec<Option<f64>>| cells.chunks(width).map(<[_]>::to_vec).collect();
        Self {
            shot_rate: rows(ratios(&counts.times_shot, &vec![games; counts.times_shot.len()])),
            mean_shot_number: rows(ratios(&counts.shot_number_sum, &counts.times_shot)),
            hit_rate: ratios(&counts.hits, &counts.fired),
            counts: counts.clone(),
        }
    }
}

impl StrategyResult {
    /// The label, or else the strategy as it was written.
    pub fn name(&self) -> &str {
        &self.identity.name
    }

    /// The number of games played.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The mean number of shots to win.
    pub fn mean(&self) -> Option<f64> {
        self.mean
    }

    /// The 95% interval for the mean.
    pub fn ci95(&self) -> Option<[f64; 2]> {
        self.ci95
    }

    /// The mean and its interval: the adjusted ones if there are any, unless the plain mean is exact.
    pub(crate) fn best_estimate(&self) -> (Option<f64>, Option<[f64; 2]>) {
        match self.adjusted.as_ref().filter(|_| !self.exact) {
            Some(adjusted) => (adjusted.mean, adjusted.ci95),
            None => (self.mean, self.ci95),
        }
    }

    /// Entry `k` is the number of games won in exactly `k` shots.
    pub fn histogram(&self) -> &[u64] {
        &self.histogram
    }

    pub(super) fn new(
        identity: Identity,
        scores: &ScoreTally,
        width: usize,
        has_every_layout: bool,
    ) -> Self {
        let shots = Distribution::of_shots(&scores.histogram);
        let games = shots.games();
        let exact = has_every_layout && identity.deterministic;
        let estimate = shots.estimate(exact);
        let [min, p5, p25, median, p75, p95, p99, max] =
            [0, 5, 25, 50, 75, 95, 99, 100].map(|percent| shots.percentile(percent));
        Self {
            identity,
            games,
            total_shots: shots.sum(1) as u64,
            mean: shots.mean(),
            exact,
            stddev: shots.stddev(),
            stderr: estimate.map(|estimate| estimate.stderr),
            ci95: estimate.map(|estimate| estimate.ci95()),
            min,
            median,
            max,
            percentiles: Percentiles { p5, p25, p75, p95, p99 },
            histogram: scores.histogram.clone(),
            best_game: min.and(Some(scores.best.1)),
            worst_game: max.and(Some(scores.worst.1)),
            failures: scores.failures,
            given_up: scores.given_up,
            details: scores.details.as_ref().map(|counts| Details::new(counts, games, width)),
            adjusted: None,
        }
    }

    /// The tally from which these figures were computed.
    pub(super) fn scores(&self) -> ScoreTally {
        let shots = Distribution::of_shots(&self.histogram);
        let unplayed = ScoreTally::new(0, false);
        ScoreTally {
            histogram: self.histogram.clone(),
            best: shots.percentile(0).zip(self.best_game).unwrap_or(unplayed.best),
            worst: shots
                .percentile(100)
                .map(Reverse)
                .zip(self.worst_game)
                .unwrap_or(unplayed.worst),
            failures: self.failures,
            given_up: self.given_up,
            details: self.details.as_ref().map(|details| details.counts.clone()),
        }
    }
}

/// A mean with the luck taken out. It estimates the same number as the plain mean, more closely.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct AdjustedResult {
    pub mean: Option<f64>,
    pub stddev: Option<f64>,
    pub stderr: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    pub sums: Sums,
}

impl AdjustedResult {
    pub(super) fn new(moments: Moments, games: u64, is_exact: bool) -> Self {
        let estimate = moments.estimate(games, is_exact);
        Self {
            mean: moments.mean(games),
            stddev: moments.stddev(games),
            stderr: estimate.map(|estimate| estimate.stderr),
            ci95: estimate.map(MeanEstimate::ci95),
            sums: Sums::new(moments),
        }
    }
}

/// The sum of the scores in millionths of a shot, and of their squares. They are text, since most
/// readers of JSON would round them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Sums([String; 2]);

impl Sums {
    pub(super) fn new(moments: Moments) -> Self {
        Self([moments.sum.to_string(), moments.squares.to_string()])
    }

    /// The sums as numbers, or `None` if their text is not a number.
    pub fn moments(&self) -> Option<Moments> {
        let [sum, squares] = &self.0;
        Some(Moments { sum: sum.parse().ok()?, squares: squares.parse().ok()?, largest: u64::MAX })
    }
}
