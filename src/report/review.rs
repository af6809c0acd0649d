//! The document that `review` writes.

use serde::Serialize;

use super::{RulesRecord, json};
use crate::board::Rules;
use crate::game::{ReviewTally, WeakMove};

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
    pub(crate) worst: Vec<WeakMove>,
}

impl ReviewReport {
    pub(crate) fn new(
        rules: &Rules,
        name: &str,
        own: ReviewTally,
        reference: &ReviewTally,
    ) -> Self {
        Self {
            rules: rules.into(),
            seed: None,
            strategy: name.into(),
            games: own.games,
            failed_games: 0,
            means: Means::of(&own),
            reference: Means::of(reference),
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
