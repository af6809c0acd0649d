//! Cells to come back to, the latest first.

use crate::board::{Cell, SLOTS};

/// Room for four neighbours of every cell.
const CAPACITY: usize = 4 * SLOTS;

/// A `Vec<Cell>` that never allocates, and is pushed without a branch.
pub(crate) struct Stack {
    /// Indexed modulo its length, which spares a bounds check.
    cells: [Cell; CAPACITY],
    size: usize,
}

impl Stack {
    pub fn new() -> Self {
        Self { cells: [Cell::at(0, 0); CAPACITY], size: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.size = 0;
    }

    #[inline]
    pub fn push_if(&mut self, is_wanted: bool, cell: Cell) {
        // Always written, and sometimes kept.
        self.cells[self.size % CAPACITY] = cell;
        self.size += usize::from(is_wanted);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Cell> {
        self.size = self.size.checked_sub(1)?;
        Some(self.cells[self.size % CAPACITY])
    }
}
