//! The document that `advise` writes.

use serde::Serialize;

use super::RulesRecord;
use crate::board::{Cell, Rules};
use crate::inference::Odds;

/// The exact odds as JSON. All are null if they were not asked for.
#[derive(Serialize)]
pub(crate) struct OddsRecord {
    layouts: Option<u128>,
    counts: Option<Vec<Vec<u128>>>,
    probabilities: Option<Vec<Vec<f64>>>,
}

#[derive(Serialize)]
pub(crate) struct AdviceRecord<'a> {
    pub rules: RulesRecord,
    pub position: String,
    #[serde(flatten)]
    pub odds: OddsRecord,
    pub strategy: &'a str,
    pub shot: Option<String>,
}

impl OddsRecord {
    pub fn new(odds: Option<&Odds>, rules: &Rules) -> Self {
        fn rows<T>(rules: &Rules, value: impl Fn(Cell) -> T) -> Vec<Vec<T>> {
            let row = |row| (0..rules.width()).map(|column| value(Cell::at(row, column))).collect();
            (0..rules.height()).map(row).collect()
        }
        Self {
            layouts: odds.map(Odds::layouts),
            counts: odds.map(|odds| rows(rules, |cell| odds.count(cell))),
            probabilities: odds.map(|odds| rows(rules, |cell| odds.probability(cell))),
        }
    }
}
