//! A test that stays valid however often it is looked at.
//!
//! It is the asymptotic confidence sequence of Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas
//! ("Time-uniform central limit theory and asymptotic confidence sequences", 2024), which is
//! Robbins's mixture of sequential probability ratio tests with the variance estimated.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Estimate;

/// Fewer games say too little of the variance.
pub(crate) const FEWEST_TO_DECIDE: u64 = 100;
/// The mixture's scale, in games. The sequence is tightest at about eight times this.
const SCALE: f64 = 250.0;
/// The variance is reckoned as if one more game had differed by this many shots, so that strategies
/// which seldom differ are not taken for identical too soon.
const UNSEEN_DIFFERENCE: f64 = 10.0;

/// How a pair was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decision {
    ABetter,
    BBetter,
    /// Their means differ by less than the margin.
    WithinMargin,
}

impl Estimate {
    /// What this difference settles, at 95% over every look at all of `pairs` pairs.
    pub fn decide(self, margin: f64, pairs: usize) -> Option<Decision> {
        if self.games < FEWEST_TO_DECIDE {
            return None;
        }
        let games = self.games as f64;
        let variance = self.stderr * self.stderr + (UNSEEN_DIFFERENCE / games).powi(2);
        let evidence = ((1.0 + games / SCALE).sqrt() * pairs as f64 / 0.05).ln();
        // Rounded, because the last digits depend on the platform's logarithm.
        let evidence = (evidence * 1e5).round() / 1e5;
        let reach = (variance * 2.0 * (1.0 + SCALE / games) * evidence).sqrt();
        if self.mean + reach < 0.0 {
            Some(Decision::ABetter)
        } else if self.mean - reach > 0.0 {
            Some(Decision::BBetter)
        } else if self.mean.abs() + reach < margin {
            Some(Decision::WithinMargin)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn a_look_after_every_game_seldom_finds_a_false_winner() {
        let mut rng = Rng::new(1);
        let mut false_winners = 0;
        for _ in 0..400 {
            let mut sum = 0.0;
            let finds_one = (1..=10_000u64).any(|games| {
                sum += [-12.0, 12.0][rng.below(2)];
                let estimate = Estimate::new(sum / games as f64, Some(12.0), games, false).unwrap();
                estimate.decide(0.0, 1).is_some()
            });
            false_winners += usize::from(finds_one);
        }
        assert!((1..=20).contains(&false_winners), "{false_winners}");
    }
}
