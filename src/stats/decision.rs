//! The sequential test behind `--decide`.
//!
//! It stays valid however often it is checked during a run. It assumes only that a game's
//! difference has a known limit, so a rare and costly game cannot mislead it.
//!
//! It tests by betting (Waudby-Smith and Ramdas, "Estimating means of bounded random variables by
//! betting", 2024). A gambler stakes part of its wealth, game after game, on the difference being
//! above some level. If the true mean is not above it, the chance that the wealth ever grows
//! 40-fold is at most 1 in 40.
//!
//! `libm` replaces the platform's `log` and `exp`, so that every processor stops at the same game.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The chance of any wrong decision in a run.
const RISK: f64 = 0.05;
/// The wealth is split among this many gamblers, each of which stakes half as much as the last.
const GAMBLERS: i32 = 30;

/// How a pair was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decision {
    ABetter,
    BBetter,
    /// Their means differ by less than the margin.
    WithinMargin,
}

/// The sums over a pair's games that the test needs. A difference is a's shots minus b's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Differences {
    pub games: f64,
    pub sum: f64,
    pub squares: f64,
    /// No game so far differed by more than this, either way.
    pub largest: f64,
    /// No game can differ by more than this.
    pub limit: f64,
}

impl Differences {
    /// Returns the decision that these games prove, if any. The confidence is 95% over every check
    /// of all the `pairs` in the run.
    pub fn decide(self, margin: f64, pairs: usize) -> Option<Decision> {
        // Whatever the true mean, at most two of the four bets below can mislead.
        let enough = 2.0 * pairs as f64 / RISK;
        let reversed = Self { sum: -self.sum, ..self };
        if reversed.wealth(0.0) >= enough {
            Some(Decision::ABetter)
        } else if self.wealth(0.0) >= enough {
            Some(Decision::BBetter)
        } else if self.wealth(-margin) >= enough && reversed.wealth(-margin) >= enough {
            Some(Decision::WithinMargin)
        } else {
            None
        }
    }

    /// A lower bound on what a wealth of 1 has become, by betting that differences are above
    /// `level`.
    fn wealth(self, level: f64) -> f64 {
        let level = level.max(-2.0 * self.limit - 1.0);
        let gains = self.sum - self.games * level;
        let squares = self.squares - 2.0 * level * self.sum + self.games * level * level;
        // Both losses must be above 0, and it is safe to overstate them.
        let possible_loss = (self.limit + level).max(1.0);
        let largest_loss = (self.largest + level).max(0.01);
        let mut wealth = 0.0;
        for gambler in 0..GAMBLERS {
            let stake = libm::ldexp(1.0 / possible_loss, -gambler);
            let lost = stake * largest_loss;
            if lost < 1.0 {
                // For each gain x, log(1 + stake x) is at least stake x - curvature x² (Fan, Grama
                // and Liu, 2015). So sums are enough, and the order of the games does not matter.
                let curvature = (-libm::log1p(-lost) - lost) / (largest_loss * largest_loss);
                let share = 1.0 / f64::from((gambler + 1) * (gambler + 2));
                wealth += share * libm::exp(stake * gains - curvature * squares);
            }
        }
        wealth
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    const NONE: Differences =
        Differences { games: 0.0, sum: 0.0, squares: 0.0, largest: 0.0, limit: 83.0 };

    fn with(mut all: Differences, difference: f64) -> Differences {
        all.games += 1.0;
        all.sum += difference;
        all.squares += difference * difference;
        all.largest = all.largest.max(difference.abs());
        all
    }

    /// The first decision of each of 200 runs, which check every 50 games.
    fn decisions(margin: f64, draw: impl Fn(&mut Rng) -> f64) -> Vec<Option<Decision>> {
        let run = |seed| {
            let mut rng = Rng::new(seed);
            let mut all = NONE;
            (0..400).find_map(|_| {
                for _ in 0..50 {
                    all = with(all, draw(&mut rng));
                }
                all.decide(margin, 1)
            })
        };
        (0..200).map(run).collect()
    }

    fn count(decisions: &[Option<Decision>], decision: Decision) -> usize {
        decisions.iter().filter(|&&each| each == Some(decision)).count()
    }

    #[test]
    fn the_wealth_is_just_below_that_of_betting_game_by_game() {
        let mut rng = Rng::new(1);
        for level in [0.0, -0.1, -5.0] {
            let games: Vec<f64> = (0..500).map(|_| level + rng.below(21) as f64 - 9.5).collect();
            let mut slow = 0.0;
            for gambler in 0..GAMBLERS {
                let stake = 0.5f64.powi(gambler) / (83.0 + level);
                let growth: f64 = games.iter().map(|game| 1.0 + stake * (game - level)).product();
                slow += growth / f64::from((gambler + 1) * (gambler + 2));
            }
            let fast = games.into_iter().fold(NONE, with).wealth(level);
            assert!(0.8 * slow < fast && fast <= slow, "{level}: {fast} for {slow}");
        }
    }

    #[test]
    fn equal_strategies_seldom_get_a_winner() {
        let found = decisions(0.001, |rng| [-12.0, 12.0][rng.below(2)]);
        assert!(count(&found, Decision::ABetter) + count(&found, Decision::BBetter) <= 10);
    }

    /// Both cases are the hardest for the test: the whole difference comes from very rare games.
    #[test]
    fn the_costliest_games_are_allowed_for_before_one_is_seen() {
        let just_outside = decisions(0.1, |rng| if rng.below(830) == 0 { 83.0 } else { 0.0 });
        assert!(count(&just_outside, Decision::WithinMargin) <= 10);
        let level = decisions(0.001, |rng| if rng.below(416) == 0 { 83.0 } else { -0.2 });
        assert!(count(&level, Decision::ABetter) <= 10);
    }

    #[test]
    fn plain_cases_are_decided() {
        let better = decisions(0.1, |rng| [-13.0, 11.0][rng.below(2)]);
        assert_eq!(count(&better, Decision::ABetter), 200);
        for margin in [0.1, 83.0, 1e300] {
            assert_eq!(count(&decisions(margin, |_| 0.0), Decision::WithinMargin), 200);
        }
    }
}
