//! Exact counts of the layouts that fit a position, by whichever of two methods suits it.

mod census;
mod closed_form;
mod graph;
mod lanes;
mod search;
mod singles;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use census::LayoutIndex;

use std::cmp::Reverse;

use super::Work;
use crate::board::{Cell, Observation, Rules};

/// Fleets up to this size, not counting singles, go to the search first, whatever it costs.
const FEW_SHIPS: usize = 5;
/// What the search may spend on a larger fleet before the census gets its turn.
const QUICK_STEPS: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub layouts: u128,
    /// The layouts with a ship on each cell, in reading order.
    pub by_cell: Vec<u128>,
}

impl Counts {
    /// The unshot cell that most layouts cover, the first in reading order among equals.
    pub fn likeliest(&self, seen: &Observation) -> Option<Cell> {
        self.candidates(seen).min_by_key(|&cell| Reverse(self.by_cell[seen.rules().index(cell)]))
    }

    fn candidates(&self, seen: &Observation) -> impl Iterator<Item = Cell> {
        seen.unshot().filter(|&cell| self.by_cell[seen.rules().index(cell)] > 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    TooMuchWork,
    Overflow,
}

/// Counts positions under one set of rules. It keeps tables, but nothing about any position.
pub(crate) struct Counter {
    search: Box<dyn search::AnySearcher>,
    steps: u64,
}

impl Counter {
    /// The limit on the search for a single question: about twenty seconds.
    pub const PATIENT: u64 = 4_000_000_000;
    /// The limit for each shot of a game: a second or two.
    pub const PER_SHOT: u64 = 400_000_000;

    pub fn new(rules: &Rules, steps: u64) -> Self {
        Self { search: search::for_rules(rules), steps }
    }

    /// Whether every position under these rules is counted in a blink.
    pub fn is_quick(rules: &Rules) -> bool {
        has_few_ships(rules) && rules.area() <= 100
    }

    /// The counts, if the search alone finds them within these steps.
    pub fn search(&mut self, seen: &Observation, steps: u64) -> Option<Counts> {
        self.search.count(seen, Work(steps)).ok()
    }

    /// The counts by the census alone.
    pub fn census(seen: &Observation) -> Result<Counts, Refusal> {
        Ok(LayoutIndex::new(seen, &|_| true)?.counts(seen.rules()))
    }

    pub fn count(&mut self, seen: &Observation) -> Result<Counts, Refusal> {
        let is_small = has_few_ships(seen.rules());
        let steps = if is_small { self.steps } else { QUICK_STEPS };
        match self.search.count(seen, Work(steps)) {
            Err(Refusal::TooMuchWork) => {}
            settled => return settled,
        }
        match LayoutIndex::new(seen, &|_| true) {
            Ok(census) => Ok(census.counts(seen.rules())),
            Err(Refusal::TooMuchWork) if !is_small => self.search.count(seen, Work(self.steps)),
            Err(refusal) => Err(refusal),
        }
    }
}

fn has_few_ships(rules: &Rules) -> bool {
    rules.fleet().len() - singles::number(rules) <= FEW_SHIPS
}
