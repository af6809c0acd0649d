//! Exact counts of the layouts that fit a position.
//!
//! There are two methods, and [`Counter`] chooses between them. The [`search`] suits fleets of few
//! ships. The *sweep*, which builds a [`LayoutIndex`], suits crowded boards.

mod closed_form;
mod counter;
mod diagram;
mod index;
mod search;
mod stencil;

pub(crate) use counter::Counter;
pub(crate) use diagram::{Diagram, DiagramTables, FORBIDDEN};
pub(crate) use index::LayoutIndex;

use std::cmp::Reverse;

use crate::board::{Cell, Observation, Rules};

/// How many layouts fit a position, in all and by cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LayoutCounts {
    pub layouts: u128,
    /// The layouts with a ship on each cell, in reading order.
    pub by_cell: Vec<u128>,
}

impl LayoutCounts {
    pub(super) fn zero(rules: &Rules) -> Self {
        Self { layouts: 0, by_cell: vec![0; rules.area()] }
    }

    /// Adds `other`, multiplied by `times`.
    pub(super) fn add(&mut self, other: &Self, times: u128) -> Result<(), CountError> {
        let more = other.layouts.checked_mul(times).ok_or(CountError::Overflow)?;
        self.layouts = self.layouts.checked_add(more).ok_or(CountError::Overflow)?;
        // No cell's count exceeds the total, so these sums cannot overflow.
        for (sum, count) in self.by_cell.iter_mut().zip(&other.by_cell) {
            *sum += count * times;
        }
        Ok(())
    }

    /// The unshot cell that the most layouts cover. Ties go to the first in reading order.
    pub fn likeliest(&self, seen: &Observation) -> Option<Cell> {
        let count = |cell| self.by_cell[seen.rules().index(cell)];
        seen.unshot().filter(|&cell| count(cell) > 0).min_by_key(|&cell| Reverse(count(cell)))
    }
}

/// Why a position could not be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CountError {
    TooMuchWork,
    Overflow,
}
