//! The document that `review` writes.

use std::cmp::Reverse;

use serde::Serialize;

use super::{RulesRecord, json};
use crate::board::Rules;
use crate::game::{ReviewTally, Reviews, WeakMove};
use crate::stats::Distribution;

/// Where a strategy's shots went, beside those of `lookahead` on the same fleets.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewReport {
    pub(crate) rules: RulesRecord,
    pub(crate) seed: Option<u64>,
    pub(crate) strategy: String,
    pub(crate) games: u64,
    /// A log's failed games are counted here, and left out of everything else.
    pub(crate) failed_games: u64,
    #[serde(flatten)]
    pub(crate) means: Means,
    pub(crate) reference: Means,
    pub(crate) difference: ShotsMore,
    /// Empty unless several players are reviewed together. Those with most games come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) players: Vec<PlayerMeans>,
    pub(crate) worst: Vec<WeakMove>,
}

/// The shots minus those of the reference, fleet by fleet.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ShotsMore {
    pub mean: f64,
    /// Null for a single game.
    pub ci95: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct PlayerMeans {
    pub name: String,
    pub games: u64,
    pub shots: f64,
    pub reference_shots: f64,
}

impl ReviewReport {
    /// `reviews` has at least one game.
    pub(crate) fn new(rules: &Rules, name: &str, reviews: Reviews) -> Self {
        let Reviews { own, reference, differences, players } = reviews;
        let most = rules.area() as i64;
        let histogram =
            Vec::from_iter((-most..=most).map(|more| differences.get(&more).copied().unwrap_or(0)));
        let differences = Distribution::of_differences(&histogram);
        let mut players =
            Vec::from_iter(players.into_iter().map(|(name, [games, own, reference])| {
                let mean = |total| total as f64 / games as f64;
                PlayerMeans { name, games, shots: mean(own), reference_shots: mean(reference) }
            }));
        players.sort_by_key(|player| Reverse(player.games));
        Self {
            rules: rules.into(),
            seed: None,
            strategy: name.into(),
            games: own.games,
            failed_games: 0,
            means: Means::of(&own),
            reference: Means::of(&reference),
            difference: ShotsMore {
                mean: differences.mean().unwrap_or_default(),
                ci95: differences.estimate(false).map(|estimate| estimate.ci95()),
            },
            players,
            worst: own.worst,
        }
    }

    /// The document that `review --format json` prints.
    pub fn to_json(&self) -> String {
        json::to_text(self)
    }
}

/// The mean of each figure over the games.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Means {
    pub shots: f64,
    pub hunting_misses: f64,
    pub targeting_misses: f64,
    pub wasted_shots: f64,
    pub estimated_shots: f64,
    pub unjudged_shots: f64,
}

impl Means {
    fn of(review: &ReviewTally) -> Self {
        let mean = |total: u64| total as f64 / review.games as f64;
        Self {
            shots: mean(review.shots),
            hunting_misses: mean(review.hunting_misses),
            targeting_misses: mean(review.targeting_misses),
            wasted_shots: mean(review.wasted_shots),
            estimated_shots: mean(review.estimated_shots),
            unjudged_shots: mean(review.unjudged_shots),
        }
    }
}
