//! Exact counts of the layouts that fit a position, by whichever of two methods suits it.

mod closed_form;
mod counter;
mod index;
mod search;

pub(crate) use counter::Counter;
pub(crate) use index::LayoutIndex;

use std::cmp::Reverse;

use crate::board::{Cell, Observation, Rules};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub layouts: u128,
    /// The layouts with a ship on each cell, in reading order.
    pub by_cell: Vec<u128>,
}

impl Counts {
    pub(super) fn zero(rules: &Rules) -> Self {
        Self { layouts: 0, by_cell: vec![0; rules.area()] }
    }

    /// Adds `other`, multiplied by `times`.
    pub(super) fn add(&mut self, other: &Self, times: u128) -> Result<(), Refusal> {
        let more = other.layouts.checked_mul(times).ok_or(Refusal::Overflow)?;
        self.layouts = self.layouts.checked_add(more).ok_or(Refusal::Overflow)?;
        // No cell's count exceeds the total, so these sums cannot overflow.
        for (sum, count) in self.by_cell.iter_mut().zip(&other.by_cell) {
            *sum += count * times;
        }
        Ok(())
    }

    /// The unshot cell that most layouts cover, the first in reading order among equals.
    pub fn likeliest(&self, seen: &Observation) -> Option<Cell> {
        let count = |cell| self.by_cell[seen.rules().index(cell)];
        seen.unshot().filter(|&cell| count(cell) > 0).min_by_key(|&cell| Reverse(count(cell)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    TooMuchWork,
    Overflow,
}
