//! Exact counts of the layouts that fit a position, by whichever of two methods suits it.

mod closed_form;
mod counter;
mod index;
mod search;

pub(crate) use counter::Counter;
pub(crate) use index::LayoutIndex;

use std::cmp::Reverse;

use crate::board::{Cell, Observation};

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
