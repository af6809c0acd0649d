//! Cells to draw at random.

use crate::board::{Cell, Grid, SLOTS};
use crate::rng::Rng;

const NEVER_IN: u16 = u16::MAX;

/// Cells in no order, of which any can be taken out in one step.
#[derive(Clone)]
pub(crate) struct Bag {
    /// Indexed modulo its length, which spares a bounds check.
    cells: [Cell; SLOTS],
    size: usize,
    /// Each cell's index in `cells`.
    index: Grid<u16>,
    /// The rows of `index` that are in use.
    rows: usize,
}

impl Bag {
    pub fn of(cells: impl Iterator<Item = Cell>) -> Self {
        let index = Grid::filled(NEVER_IN);
        let mut bag = Self { cells: [Cell::at(0, 0); SLOTS], size: 0, index, rows: 0 };
        for cell in cells {
            bag.cells[bag.size] = cell;
            bag.index[cell] = bag.size as u16;
            bag.size += 1;
            bag.rows = bag.rows.max(cell.row() + 1);
        }
        bag
    }

    /// Becomes `full` again, of which it began as a clone.
    #[inline(always)]
    pub fn refill(&mut self, full: &Self) {
        self.size = full.size;
        self.cells[..full.size].copy_from_slice(&full.cells[..full.size]);
        self.index.copy_rows(&full.index, full.rows);
    }

    /// Takes out a cell, each equally likely.
    #[inline(always)]
    pub fn draw(&mut self, rng: &mut Rng) -> Option<Cell> {
        if self.size == 0 { None } else { Some(self.swap_remove(rng.below(self.size))) }
    }

    /// Takes out the cell, unless it was never in. It must not have been taken out before.
    #[inline(always)]
    pub fn remove(&mut self, cell: Cell) {
        if self.index[cell] != NEVER_IN {
            self.swap_remove(self.index[cell].into());
        }
    }

    #[inline(always)]
    fn swap_remove(&mut self, index: usize) -> Cell {
        self.size -= 1;
        let last = self.cells[self.size % SLOTS];
        self.index[last] = index as u16;
        std::mem::replace(&mut self.cells[index % SLOTS], last)
    }
}
