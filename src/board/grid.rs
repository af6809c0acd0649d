//! A value for every cell.

use std::ops::{Index, IndexMut};

use super::Cell;
use super::cell::SLOTS;

/// Has a slot for cells off the board too, so indexing needs no bounds check.
#[derive(Clone)]
pub(crate) struct Grid<T>([T; SLOTS]);

impl<T: Copy> Grid<T> {
    pub fn filled(value: T) -> Self {
        Self([value; SLOTS])
    }

    /// Every slot of the first `rows` rows.
    #[inline]
    pub fn rows(&self, rows: usize) -> &[T] {
        &self.0[..Cell::at(rows, 0).slot()]
    }

    /// Copies at least the first `rows` rows, so that a small board is quick to reset.
    #[inline(always)]
    pub fn copy_rows(&mut self, source: &Self, rows: usize) {
        // A copy of known size is quicker.
        const USUAL: usize = Cell::at(10, 0).slot();
        self.0[..USUAL].copy_from_slice(&source.0[..USUAL]);
        let end = Cell::at(rows, 0).slot();
        if end > USUAL {
            self.0[USUAL..end].copy_from_slice(&source.0[USUAL..end]);
        }
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.slot()]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.slot()]
    }
}
