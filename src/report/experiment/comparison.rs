//! The figures of one pair of strategies in an experiment.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::result::{StrategyResult, Sums};
use crate::stats::luck::PARTS;
use crate::stats::{Decision, Distribution, MeanEstimate, Moments, first_mover_wins};

/// With fewer games, the differences may all be equal by chance, which would look like certainty.
const MIN_GAMES_FOR_VERDICT: u64 = 10;

/// Two strategies on the same fleets. A difference is a's shots minus b's.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub(crate) a: String,
    pub(crate) b: String,
    pub(crate) mean_difference: Option<f64>,
    /// The 95% interval for this pair alone.
    pub(crate) ci95: Option<[f64; 2]>,
    /// The games in which a took fewer shots.
    pub(crate) a_fewer: u64,
    pub(crate) ties: u64,
    pub(crate) b_fewer: u64,
    /// At 95% confidence over all pairs together, by Bonferroni's correction.
    pub(crate) verdict: Verdict,
    /// The chance that a wins a two-player game in which it moves first.
    pub(crate) a_wins_moving_first: Option<f64>,
    /// The chance that b wins a two-player game in which it moves first.
    pub(crate) b_wins_moving_first: Option<f64>,
    /// The difference that the first entry of `difference_histogram` counts.
    pub(crate) min_difference: i64,
    /// Entry k is the number of games with a difference of `min_difference` + k.
    pub(crate) difference_histogram: Vec<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) adjusted: Option<AdjustedComparison>,
    /// In a run that plays until it can decide, once this pair is settled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) decision: Option<Decision>,
}

/// Which strategy needs fewer shots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    ABetter,
    BBetter,
    /// They tied every game, or their exact means are equal.
    Equal,
    /// These games do not tell them apart.
    Unclear,
}

impl Verdict {
    /// The verdict on a difference, at 95% confidence over this many pairs together.
    pub(super) fn of(
        difference: Option<MeanEstimate>,
        pairs: usize,
        is_exact: bool,
        always_tied: bool,
    ) -> Self {
        let Some(difference) =
            difference.filter(|it| is_exact || it.games >= MIN_GAMES_FOR_VERDICT)
        else {
            return Self::Unclear;
        };
        if difference.mean.abs() > difference.margin(pairs) {
            if difference.mean < 0.0 { Self::ABetter } else { Self::BBetter }
        } else if is_exact || always_tied {
            Self::Equal
        } else {
            Self::Unclear
        }
    }
}

impl Comparison {
    /// The names of a and b.
    pub fn names(&self) -> (&str, &str) {
        (&self.a, &self.b)
    }

    /// The mean of a's shots minus b's. It is negative if a is the better.
    pub fn mean_difference(&self) -> Option<f64> {
        self.mean_difference
    }

    /// The 95% interval for the mean difference.
    pub fn ci95(&self) -> Option<[f64; 2]> {
        self.ci95
    }

    pub(super) fn new(
        a: &StrategyResult,
        b: &StrategyResult,
        histogram: &[u64],
        pairs: usize,
    ) -> Self {
        let differences = Distribution::of_differences(histogram);
        let zero = histogram.len() / 2;
        let games = differences.games();
        let is_exact = a.exact && b.exact;
        let estimate = differences.estimate(is_exact);
        let verdict = Verdict::of(estimate, pairs, is_exact, histogram[zero] == games);
        let [first, last] = [0, 100].map(|percent| differences.percentile(percent).unwrap_or(zero));
        Self {
            a: a.name().into(),
            b: b.name().into(),
            mean_difference: differences.mean(),
            ci95: estimate.map(MeanEstimate::ci95),
            a_fewer: histogram[..zero].iter().sum(),
            ties: histogram[zero],
            b_fewer: histogram[zero + 1..].iter().sum(),
            verdict,
            a_wins_moving_first: first_mover_wins(&a.histogram, a.failures.total(), &b.histogram),
            b_wins_moving_first: first_mover_wins(&b.histogram, b.failures.total(), &a.histogram),
            min_difference: first as i64 - zero as i64,
            difference_histogram: histogram[first..=last].to_vec(),
            adjusted: None,
            decision: None,
        }
    }

    /// The histogram of differences, widened to run from `-cells` to `cells`. It must fit in that range.
    pub(super) fn differences(&self, cells: usize) -> Vec<u64> {
        let mut histogram = vec![0; (cells as i64 + self.min_difference) as usize];
        histogram.extend(&self.difference_histogram);
        histogram.resize(2 * cells + 1, 0);
        histogram
    }

    /// The difference and its interval: the adjusted ones, if there are any.
    pub(crate) fn best_estimate(&self) -> (Option<f64>, Option<[f64; 2]>) {
        match &self.adjusted {
            Some(adjusted) => (adjusted.mean_difference, adjusted.ci95),
            None => (self.mean_difference, self.ci95),
        }
    }

    /// The verdict to print. If the run stops once every pair is decided (`is_deciding`), only the
    /// decision is valid, since the other verdicts do not allow for stopping early.
    pub(crate) fn best_verdict(&self, is_deciding: bool) -> Verdict {
        match self.decision {
            Some(Decision::ABetter) => Verdict::ABetter,
            Some(Decision::BBetter) => Verdict::BBetter,
            Some(Decision::WithinMargin) => Verdict::Equal,
            None if is_deciding => Verdict::Unclear,
            None => self.adjusted.as_ref().map_or(self.verdict, |adjusted| adjusted.verdict),
        }
    }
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

impl AdjustedComparison {
    /// `exact` is the plain verdict, if the plain means have no error.
    pub(super) fn new(moments: Moments, games: u64, pairs: usize, exact: Option<Verdict>) -> Self {
        let estimate = moments.estimate(games, exact.is_some());
        Self {
            mean_difference: moments.mean(games),
            ci95: estimate.map(MeanEstimate::ci95),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Experiment, Rules};

    #[test]
    fn more_pairs_need_stronger_evidence() {
        let report = Experiment::new(&Rules::default()).strategy("hunt").games(1).run().unwrap();
        let result = &report.results()[0];
        // 61 games to 39 is 2.24 standard errors from a tie.
        let verdict = |pairs| Comparison::new(result, result, &[61, 0, 39], pairs).verdict;
        assert_eq!((verdict(1), verdict(3)), (Verdict::ABetter, Verdict::Unclear));
    }
}
