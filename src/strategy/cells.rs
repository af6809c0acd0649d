//! Collections of cells that the quick strategies choose from. None allocates during a game.

use crate::board::{Cell, Grid, MAX_SIDE, Observation, Rules, SLOTS};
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

/// Off every board, so never unshot.
const NO_CARD: Cell = Cell::at(MAX_SIDE, MAX_SIDE);
const SWAPS_PER_DRAW: usize = 4;

/// Every cell of a board, in an order drawn once a game.
pub(crate) struct Deck {
    in_order: Vec<Cell>,
    /// `NO_CARD` until shuffled, which spares each shot a test of `is_shuffled`.
    cards: [Cell; SLOTS],
    is_shuffled: bool,
}

impl Deck {
    pub fn new(rules: &Rules) -> Self {
        Self { in_order: rules.cells().collect(), cards: [NO_CARD; SLOTS], is_shuffled: false }
    }

    /// Forgets the order.
    pub fn put_away(&mut self) {
        self.cards[..self.in_order.len()].fill(NO_CARD);
        self.is_shuffled = false;
    }

    /// The Nth card for the Nth shot, if the deck is shuffled and that cell is unshot.
    #[inline(always)]
    pub fn next_card(&self, seen: &Observation) -> Option<Cell> {
        let cell = self.cards[seen.shots().len()];
        if seen.is_unshot(cell) {
            return Some(cell);
        }
        std::hint::cold_path();
        None
    }

    #[inline]
    pub fn first_unshot(&self, seen: &Observation) -> Option<Cell> {
        self.cards.iter().copied().find(|&cell| seen.is_unshot(cell))
    }

    #[inline]
    pub fn shuffle_once(&mut self, rng: &mut Rng) {
        if !self.is_shuffled {
            self.is_shuffled = true;
            shuffle(&self.in_order, &mut self.cards, rng);
        }
    }
}

/// Fisher and Yates's shuffle.
///
/// One random number serves four swaps, as its digits in mixed radix. No swap's chance is off by
/// more than one part in 10^7, or in 10^11 on the classic board.
#[inline(never)]
fn shuffle(cells: &[Cell], cards: &mut [Cell; SLOTS], rng: &mut Rng) {
    cards[..cells.len()].copy_from_slice(cells);
    let mut settle = |left: usize, swaps: usize| {
        let mut digits = rng.next_u64();
        for done in 0..swaps {
            let product = u128::from(digits) * (left - done) as u128;
            cards.swap((product >> 64) as usize % SLOTS, left - done - 1);
            digits = product as u64;
        }
    };
    let mut left = cells.len() % SLOTS;
    while left >= SWAPS_PER_DRAW {
        settle(left, SWAPS_PER_DRAW);
        left -= SWAPS_PER_DRAW;
    }
    settle(left, left);
}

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
