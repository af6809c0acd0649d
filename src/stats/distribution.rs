//! Means, confidence intervals and percentiles, from a histogram or from sums.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::luck::PARTS;

/// Above this many degrees of freedom, a short series gives Student's t to all the digits kept.
const MANY_DEGREES: u64 = 10_000;

/// A histogram: the number of games with each whole-number score.
#[derive(Clone, Copy)]
pub(crate) struct Distribution<'a> {
    histogram: &'a [u64],
    /// The score at index 0.
    lowest: i64,
}

/// A mean with its standard error.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeanEstimate {
    pub mean: f64,
    pub stderr: f64,
    pub games: u64,
}

impl<'a> Distribution<'a> {
    pub fn of_shots(histogram: &'a [u64]) -> Self {
        Self { histogram, lowest: 0 }
    }

    /// Reads a histogram whose middle entry is a difference of 0.
    pub fn of_differences(histogram: &'a [u64]) -> Self {
        Self { histogram, lowest: -((histogram.len() / 2) as i64) }
    }

    pub fn games(self) -> u64 {
        self.histogram.iter().sum()
    }

    /// The sum of the scores, each raised to `power`.
    pub fn sum(self, power: u32) -> i128 {
        let scored = (self.lowest..).zip(self.histogram);
        scored.map(|(score, &games)| i128::from(score).pow(power) * i128::from(games)).sum()
    }

    pub fn mean(self) -> Option<f64> {
        (self.games() > 0).then(|| self.sum(1) as f64 / self.games() as f64)
    }

    /// The sample's standard deviation.
    pub fn stddev(self) -> Option<f64> {
        let games = i128::from(self.games());
        let spread = games * self.sum(2) - self.sum(1).pow(2);
        (games > 1).then(|| (spread as f64 / (games * (games - 1)) as f64).sqrt())
    }

    /// The largest absolute value of any score.
    pub fn largest(self) -> u64 {
        let seen = (self.lowest..).zip(self.histogram).filter(|&(_, &games)| games > 0);
        seen.map(|(score, _)| score.unsigned_abs()).max().unwrap_or(0)
    }

    /// The mean with its error. `is_exact` says that every layout was played, so the error is 0.
    pub fn estimate(self, is_exact: bool) -> Option<MeanEstimate> {
        MeanEstimate::new(self.mean()?, self.stddev(), self.games(), is_exact)
    }

    /// A percentile, by the nearest-rank method. 0 gives the least score, and 100 the greatest.
    pub fn percentile(self, percent: u64) -> Option<usize> {
        let rank = (self.games() * percent).div_ceil(100).max(1);
        let mut so_far = 0;
        self.histogram.iter().position(|games| {
            so_far += games;
            so_far >= rank
        })
    }
}

impl MeanEstimate {
    fn new(mean: f64, stddev: Option<f64>, games: u64, is_exact: bool) -> Option<Self> {
        let stderr = if is_exact { 0.0 } else { stddev? / (games as f64).sqrt() };
        Some(Self { mean, stderr, games })
    }

    /// Half the width of an interval, when `tests` of them must all hold with 95% confidence.
    pub fn margin(self, tests: usize) -> f64 {
        if self.stderr > 0.0 {
            self.stderr * t_quantile(1.0 - 0.025 / tests as f64, self.games - 1)
        } else {
            0.0
        }
    }

    pub fn ci95(self) -> [f64; 2] {
        [self.mean - self.margin(1), self.mean + self.margin(1)]
    }
}

/// A quantile of Student's t. It is rounded, because its last digits depend on the platform.
pub(super) fn t_quantile(probability: f64, degrees: u64) -> f64 {
    let quantile = match StudentsT::new(0.0, 1.0, degrees as f64) {
        Ok(student) if degrees <= MANY_DEGREES => student.inverse_cdf(probability),
        _ => {
            let z = Normal::standard().inverse_cdf(probability);
            z + (z * z * z + z) / (4.0 * degrees as f64)
        }
    };
    (quantile * 1e5).round() / 1e5
}

/// The chance that the first mover wins a duel, from each side's histogram of shots. It is the
/// share of all pairs of games for which [`winner`](crate::game::winner) names that side.
///
/// `failed` is the number of games that `first` failed. They are in its last entry, and never win.
pub(crate) fn first_mover_wins(first: &[u64], failed: u64, second: &[u64]) -> Option<f64> {
    // The games that `first` has finished by the current number of shots.
    let mut done = 0u128;
    let mut wins = 0u128;
    let mut second_games = 0u128;
    for (&first, &second) in first.iter().zip(second) {
        done += u128::from(first);
        wins += done * u128::from(second);
        second_games += u128::from(second);
    }
    let wins = wins.saturating_sub(u128::from(failed) * u128::from(*second.last()?));
    (done * second_games > 0).then(|| wins as f64 / (done * second_games) as f64)
}

/// The sum of some adjusted scores, in [`PARTS`], and the sum of their squares. Such scores have
/// too many values for a histogram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moments {
    pub sum: i128,
    pub squares: i128,
    /// The largest absolute value of any score, or `u64::MAX` if a stored result does not give it.
    pub largest: u64,
}

impl Moments {
    #[inline]
    pub fn record(&mut self, score: i64) {
        self.sum += i128::from(score);
        self.squares += i128::from(score) * i128::from(score);
        self.largest = self.largest.max(score.unsigned_abs());
    }

    pub fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
        self.largest = self.largest.max(other.largest);
    }

    /// The largest absolute value of any score, in shots, if it is known.
    pub fn largest(self) -> Option<f64> {
        (self.largest != u64::MAX).then(|| self.largest as f64 / PARTS)
    }

    /// Returns true if the sums are in a plausible range for this many games. It guards against
    /// damaged files.
    pub fn is_sound(self, games: u64) -> bool {
        let most = i128::from(games) << 40;
        (-most..=most).contains(&self.sum) && (0..=most << 40).contains(&self.squares)
    }

    pub fn mean(self, games: u64) -> Option<f64> {
        (games > 0).then(|| self.sum as f64 / games as f64 / PARTS)
    }

    /// The sample's standard deviation.
    pub fn stddev(self, games: u64) -> Option<f64> {
        if games < 2 {
            return None;
        }
        // Centre the sums on a whole number near the mean first. In floats, the subtraction would
        // lose precision.
        let centre = self.sum / i128::from(games);
        let spread = self.squares - centre * (2 * self.sum - centre * i128::from(games));
        Some((spread.max(0) as f64 / (games - 1) as f64).sqrt() / PARTS)
    }

    /// The mean with its error. `is_exact` says that every layout was played, so the error is 0.
    pub fn estimate(self, games: u64, is_exact: bool) -> Option<MeanEstimate> {
        MeanEstimate::new(self.mean(games)?, self.stddev(games), games, is_exact)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_sample_gives_the_textbook_figures() {
        // The scores 2, 4, 4, 4, 5, 5, 7, 9.
        let sample = Distribution::of_shots(&[0, 0, 1, 0, 3, 2, 0, 1, 0, 1]);
        assert_eq!(sample.mean(), Some(5.0));
        assert_eq!(sample.stddev(), Some((32.0f64 / 7.0).sqrt()));
        assert_eq!([0, 25, 50, 51, 100].map(|p| sample.percentile(p).unwrap()), [2, 4, 4, 5, 9]);
        let [low, high] = sample.estimate(false).unwrap().ci95();
        assert!((low - 3.2125).abs() < 1e-4 && (high - 6.7875).abs() < 1e-4);
    }

    #[test]
    fn too_few_games_give_no_figure() {
        assert_eq!(Distribution::of_shots(&[0, 0]).mean(), None);
        assert_eq!(Distribution::of_shots(&[0, 0]).percentile(50), None);
        assert_eq!(Distribution::of_shots(&[0, 1]).stddev(), None);
    }

    #[test]
    fn quantiles_match_the_tables() {
        let quantiles = [1, 10, 999, 10_000, 10_001, 1 << 40].map(|n| t_quantile(0.975, n));
        assert_eq!(quantiles, [12.70620, 2.22814, 1.96234, 1.96020, 1.96020, 1.95996]);
    }

    #[test]
    fn a_trillion_games_on_the_largest_board_do_not_overflow() {
        let mut histogram = vec![0; 677];
        histogram[674] = 500_000_000_000;
        histogram[676] = 500_000_000_000;
        let huge = Distribution::of_shots(&histogram);
        assert_eq!((huge.mean(), huge.percentile(99)), (Some(675.0), Some(676)));
        assert!((huge.stddev().unwrap() - 1.0).abs() < 1e-9);
        assert_eq!(first_mover_wins(&histogram, 0, &histogram), Some(0.75));
    }

    #[test]
    fn a_failed_game_wins_no_tie() {
        assert_eq!(first_mover_wins(&[0, 0, 4], 4, &[0, 1, 1]), Some(0.0));
        assert_eq!(first_mover_wins(&[0, 1, 3], 2, &[0, 1, 1]), Some(0.375));
    }

    #[test]
    fn the_chance_to_win_agrees_with_the_rule_of_a_duel() {
        use crate::game::{Side, winner};
        // A failed game is `None`, and is tallied as the most shots possible, here 3.
        let first = [Some(1), Some(2), Some(2), Some(3), None];
        let second = [Some(1), Some(2), Some(3), None, None];
        let histogram = |games: [Option<usize>; 5]| {
            let mut histogram = [0; 4];
            for shots in games {
                histogram[shots.unwrap_or(3)] += 1;
            }
            histogram
        };
        let mut wins = 0;
        for a in first {
            for b in second {
                wins += u32::from(winner(Side::A, [a, b]) == Some(Side::A));
            }
        }
        let chance = first_mover_wins(&histogram(first), 1, &histogram(second));
        assert_eq!(chance, Some(f64::from(wins) / 25.0));
    }

    #[test]
    fn moments_of_a_small_sample_give_the_textbook_figures() {
        let mut moments = Moments::default();
        for score in [2, 4, 4, 4, 5, 5, 7, 9] {
            moments.record(score * PARTS as i64);
        }
        assert_eq!(moments.mean(8), Some(5.0));
        assert!((moments.stddev(8).unwrap() - (32.0f64 / 7.0).sqrt()).abs() < 1e-12);
    }
}
