//! Collections of cells that `random` and `hunt` choose from. None allocates during a game.

use crate::board::{Cell, Grid, MAX_SIDE, Observation, Rules, SLOTS};
use crate::rng::Rng;

/// The index of a cell that was never in the bag.
const NEVER_IN: u16 = u16::MAX;

/// Cells in no order, of which any can be taken out in one step.
#[derive(Clone)]
pub struct Bag {
    /// Indexed modulo its length, so that the compiler needs no bounds check.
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

    /// Makes this bag equal to `full` again. It must have begun as a clone of `full`.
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

/// A cell outside every board, so `is_unshot` is always false for it.
const NO_CARD: Cell = Cell::at(MAX_SIDE, MAX_SIDE);
const SWAPS_PER_DRAW: usize = 4;

/// Every cell of a board, in an order drawn once a game.
pub struct Deck {
    in_order: Vec<Cell>,
    /// All `NO_CARD` until shuffled, so that a shot need not test `is_shuffled`.
    cards: [Cell; SLOTS],
    is_shuffled: bool,
}

impl Deck {
    pub fn new(rules: &Rules) -> Self {
        Self { in_order: rules.cells().collect(), cards: [NO_CARD; SLOTS], is_shuffled: false }
    }

    /// Forgets the shuffled order, ready for a new game.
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

/// A stack has room for the four neighbours of every cell.
const STACK_CAPACITY: usize = 4 * SLOTS;

/// Cells to come back to, the latest first.
pub struct Stack {
    /// Indexed modulo its length, so that the compiler needs no bounds check.
    cells: [Cell; STACK_CAPACITY],
    size: usize,
}

impl Stack {
    pub fn new() -> Self {
        Self { cells: [Cell::at(0, 0); STACK_CAPACITY], size: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.size = 0;
    }

    #[inline]
    pub fn push_if(&mut self, is_wanted: bool, cell: Cell) {
        // Writing the cell even when it is not wanted avoids a branch that is hard to predict.
        self.cells[self.size % STACK_CAPACITY] = cell;
        self.size += usize::from(is_wanted);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Cell> {
        self.size = self.size.checked_sub(1)?;
        Some(self.cells[self.size % STACK_CAPACITY])
    }
}
