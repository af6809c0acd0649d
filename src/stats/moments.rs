//! Sums of adjusted shots, which are too fine for a histogram.

use super::Estimate;
use super::luck::PARTS;

/// The sum of some scores in [`PARTS`], and of their squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moments {
    pub sum: i128,
    pub squares: i128,
    /// The furthest from 0 that any score was. `u64::MAX` if a stored result does not say.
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

    /// In shots, if it is known.
    pub fn largest(self) -> Option<f64> {
        (self.largest != u64::MAX).then(|| self.largest as f64 / PARTS)
    }

    /// Whether this many scores of a likely size could have these sums.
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
        // About a whole number of parts near the mean, so that nothing cancels in floats.
        let centre = self.sum / i128::from(games);
        let spread = self.squares - centre * (2 * self.sum - centre * i128::from(games));
        Some((spread.max(0) as f64 / (games - 1) as f64).sqrt() / PARTS)
    }

    /// `is_exact` says that these games are all there are, so the mean has no error.
    pub fn estimate(self, games: u64, is_exact: bool) -> Option<Estimate> {
        Estimate::new(self.mean(games)?, self.stddev(games), games, is_exact)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_sample_gives_the_textbook_figures() {
        let mut moments = Moments::default();
        for score in [2, 4, 4, 4, 5, 5, 7, 9] {
            moments.record(score * PARTS as i64);
        }
        assert_eq!(moments.mean(8), Some(5.0));
        assert!((moments.stddev(8).unwrap() - (32.0f64 / 7.0).sqrt()).abs() < 1e-12);
    }
}
