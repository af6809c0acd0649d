//! The figures with the luck taken out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::comparison::Verdict;
use crate::stats::luck::PARTS;
use crate::stats::{Estimate, Moments};

/// A mean with the luck taken out. It estimates the same number as the plain mean, more closely.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct AdjustedResult {
    pub mean: Option<f64>,
    pub stddev: Option<f64>,
    pub stderr: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    pub sums: Sums,
}

/// A difference with the luck taken out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct AdjustedComparison {
    pub mean_difference: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    pub verdict: Verdict,
    /// The most by which one game differed, either way. Older results lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub largest_difference: Option<f64>,
    pub sums: Sums,
}

/// The sum of the scores in millionths of a shot, and of their squares. They are text, since most
/// readers of JSON would round them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Sums([String; 2]);

impl Sums {
    fn new(moments: Moments) -> Self {
        Self([moments.sum.to_string(), moments.squares.to_string()])
    }

    pub fn moments(&self) -> Option<Moments> {
        let [sum, squares] = &self.0;
        Some(Moments { sum: sum.parse().ok()?, squares: squares.parse().ok()?, largest: u64::MAX })
    }
}

impl AdjustedResult {
    pub(super) fn new(moments: Moments, games: u64, is_exact: bool) -> Self {
        let estimate = moments.estimate(games, is_exact);
        Self {
            mean: moments.mean(games),
            stddev: moments.stddev(games),
            stderr: estimate.map(|estimate| estimate.stderr),
            ci95: estimate.map(Estimate::ci95),
            sums: Sums::new(moments),
        }
    }
}

impl AdjustedComparison {
    /// `exact` is the plain verdict, if the plain means have no error.
    pub(super) fn new(moments: Moments, games: u64, pairs: usize, exact: Option<Verdict>) -> Self {
        let estimate = moments.estimate(games, exact.is_some());
        Self {
            mean_difference: moments.mean(games),
            ci95: estimate.map(Estimate::ci95),
            verdict: exact
                .unwrap_or_else(|| Verdict::of(estimate, pairs, false, moments.squares == 0)),
            largest_difference: moments.largest(),
            sums: Sums::new(moments),
        }
    }

    pub(super) fn moments(&self) -> Option<Moments> {
        let largest = self.largest_difference.map(|shots| (shots * PARTS).round() as u64);
        Some(Moments { largest: largest.unwrap_or(u64::MAX), ..self.sums.moments()? })
    }
}
