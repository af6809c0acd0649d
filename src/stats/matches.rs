//! The win counts of a pair's matches, and their confidence intervals.
//!
//! An entrant may learn during a match, so only whole matches are independent of each other.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Failures;
use super::distribution::t_quantile;

/// The standard deviations on each side of a 95% interval.
pub(super) const NORMAL_QUANTILE: f64 = 1.95996;
/// A floor on the degrees of freedom. Below it, Student's t is so wide that two matches would give
/// a wider interval than one.
const MIN_DEGREES: u64 = 4;

/// Sums over the matches of a pair.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct PairTally {
    pub matches: u64,
    pub games: u64,
    /// The sum of each match's games, squared.
    pub games_squared: u64,
    /// The sum of a's wins times b's.
    pub wins_product: u64,
    /// For a, then b.
    pub sides: [SideTally; 2],
}

/// One side's sums.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SideTally {
    pub wins: u64,
    pub wins_squared: u64,
    pub wins_times_games: u64,
    /// In the games that it did not fail.
    pub shots: u64,
    pub failures: Failures,
    /// The failed games for which it was never started.
    pub given_up: u64,
}

/// Two estimates of one variance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variance {
    /// The variance if every game were independent.
    pub by_game: f64,
    /// The variance measured from the differences between matches.
    pub by_match: f64,
    /// The degrees of freedom of `by_match`.
    pub degrees: u64,
}

impl Variance {
    /// Half the width of a 95% interval. It takes the wider of the two estimates, since a few
    /// matches may agree by chance.
    pub fn margin(self) -> f64 {
        let quantile = t_quantile(0.975, self.degrees.max(MIN_DEGREES));
        f64::max(NORMAL_QUANTILE * self.by_game.sqrt(), quantile * self.by_match.sqrt())
    }
}

impl SideTally {
    pub fn merge(&mut self, other: &Self) {
        self.wins += other.wins;
        self.wins_squared += other.wins_squared;
        self.wins_times_games += other.wins_times_games;
        self.shots += other.shots;
        self.failures.merge(other.failures);
        self.given_up += other.given_up;
    }
}

impl PairTally {
    /// The tally of one match. It fills in the squares and products of `sides` from their wins.
    pub fn of_match(games: u64, mut sides: [SideTally; 2]) -> Self {
        for side in &mut sides {
            side.wins_squared = side.wins * side.wins;
            side.wins_times_games = side.wins * games;
        }
        let wins_product = sides[0].wins * sides[1].wins;
        Self { matches: 1, games, games_squared: games * games, wins_product, sides }
    }

    pub fn merge(&mut self, other: &Self) {
        self.matches += other.matches;
        self.games += other.games;
        self.games_squared += other.games_squared;
        self.wins_product += other.wins_product;
        for (side, more) in self.sides.iter_mut().zip(&other.sides) {
            side.merge(more);
        }
    }

    /// The games that both sides failed.
    pub fn undecided(&self) -> u64 {
        self.games - self.sides[0].wins - self.sides[1].wins
    }

    /// The share of all games that a won.
    pub fn win_rate(&self) -> Option<f64> {
        (self.games > 0).then(|| self.sides[0].wins as f64 / self.games as f64)
    }

    /// Wilson's 95% interval for the win rate, widened if the matches differ by more than
    /// independent games would.
    pub fn ci95(&self) -> Option<[f64; 2]> {
        let rate = self.win_rate()?;
        let by_game = rate * (1.0 - rate) * self.games as f64;
        let by_match = self.variance_of([1.0, 0.0], true);
        let excess = if by_game > 0.0 { by_match / by_game } else { 0.0 };
        let quantile =
            Variance { by_game: 1.0, by_match: excess, degrees: self.matches.saturating_sub(1) }
                .margin();
        let shrinkage = quantile * quantile / self.games as f64;
        let centre = rate + shrinkage / 2.0;
        let margin = (shrinkage * rate * (1.0 - rate) + shrinkage * shrinkage / 4.0).sqrt();
        let [low, high] = [centre - margin, centre + margin].map(|end| end / (1.0 + shrinkage));
        Some([low.clamp(0.0, rate), high.clamp(rate, 1.0)])
    }

    /// The variance of a weighted sum of the two sides' wins. With `by_match`, it is measured from
    /// the differences between matches. Without, every game is taken to be independent.
    pub(super) fn variance_of(&self, [a, b]: [f64; 2], by_match: bool) -> f64 {
        let weighted = |count: fn(&SideTally) -> u64, [a, b]: [f64; 2]| {
            a * count(&self.sides[0]) as f64 + b * count(&self.sides[1]) as f64
        };
        let mean = weighted(|side| side.wins, [a, b]) / self.games as f64;
        if !by_match {
            let squares = weighted(|side| side.wins, [a * a, b * b]);
            return (squares - mean * mean * self.games as f64).max(0.0);
        }
        if self.matches < 2 {
            return 0.0;
        }
        let squares = weighted(|side| side.wins_squared, [a * a, b * b])
            + 2.0 * a * b * self.wins_product as f64
            - 2.0 * mean * weighted(|side| side.wins_times_games, [a, b])
            + mean * mean * self.games_squared as f64;
        squares.max(0.0) * self.matches as f64 / (self.matches - 1) as f64
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Matches of `length` games, in which a has these wins and b the rest.
    pub fn played(length: u64, wins: impl IntoIterator<Item = u64>) -> PairTally {
        let mut tally = PairTally::default();
        for wins in wins {
            let sides = [wins, length - wins].map(|wins| SideTally { wins, ..Default::default() });
            tally.merge(&PairTally::of_match(length, sides));
        }
        tally
    }

    #[test]
    fn one_match_gives_wilsons_interval() {
        let [low, high] = played(100, [50]).ci95().unwrap();
        assert!((low - 0.4038).abs() < 1e-4 && (high - 0.5962).abs() < 1e-4);
        let [low, high] = played(10, [10, 10]).ci95().unwrap();
        assert!((low - 0.8389).abs() < 1e-4 && high > 0.999_999);
    }

    #[test]
    fn matches_that_go_all_one_way_are_worth_one_game_each() {
        let [low, high] = played(100, [0, 100].repeat(50)).ci95().unwrap();
        assert!((low - 0.402).abs() < 1e-3 && (high - 0.598).abs() < 1e-3);
    }
}
