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

    #[inline(always)]
    pub fn shared(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self[row] & other[row]))
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        (0..16).map(|pair| self.two_rows(pair).count_ones() as usize).sum()
    }

    /// Appends the cells of the first `height` rows, in reading order.
    #[inline(always)]
    pub fn list(&self, height: usize, cells: &mut Vec<Cell>) {
        for pair in 0..height.div_ceil(2) {
            let mut slots = self.two_rows(pair);
            cells.extend((0..slots.count_ones()).map(|_| {
                let cell = Cell::from_slot(64 * pair + slots.trailing_zeros() as usize);
                slots &= slots - 1;
                cell
            }));
        }
    }

    #[inline(always)]
    fn two_rows(&self, pair: usize) -> u64 {
        u64::from(self[2 * pair]) | u64::from(self[2 * pair + 1]) << 32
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
