//! A set of cells, one word to a row.

use std::ops::{Index, IndexMut};

use crate::board::Cell;

/// Has a bit for cells off the board too, so nothing needs a bounds check.
/// [`Lines`](super::lines::Lines) says why this is not a `Bits`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rows(pub(super) [u32; 32]);

impl Rows {
    #[inline]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        self[cell.row()] >> cell.column() & 1 == 1
    }

    #[inline]
    pub(super) fn insert(&mut self, cell: Cell) {
        self[cell.row()] |= 1 << cell.column();
    }

    #[inline]
    pub(super) fn remove(&mut self, cell: Cell) {
        self[cell.row()] &= !(1 << cell.column());
    }

    /// How many cells of the first `height` rows are in both sets.
    #[inline(always)]
    pub fn count_shared(&self, other: &Self, height: usize) -> usize {
        (0..height).map(|row| (self[row] & other[row]).count_ones()).sum::<u32>() as usize
    }

    /// Of the cells in both sets, the one that follows `skip` others in reading order.
    #[inline(always)]
    pub fn nth_shared(&self, other: &Self, mut skip: usize) -> Option<Cell> {
        for row in 0..self.0.len() {
            let columns = self[row] & other[row];
            let in_row = columns.count_ones() as usize;
            if skip < in_row {
                let rest = (0..skip).fold(columns, |rest, _| rest & (rest - 1));
                return Some(Cell::at(row, rest.trailing_zeros() as usize));
            }
            skip -= in_row;
        }
        None
    }
}

impl FromIterator<Cell> for Rows {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut rows = Self::default();
        for cell in cells {
            rows.insert(cell);
        }
        rows
    }
}

impl Index<usize> for Rows {
    type Output = u32;

    #[inline]
    fn index(&self, row: usize) -> &u32 {
        &self.0[row]
    }
}

impl IndexMut<usize> for Rows {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row]
    }
}
