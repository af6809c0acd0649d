//! A board's cells as a deck of cards.

use crate::board::{Cell, MAX_SIDE, Observation, Rules, SLOTS};
use crate::rng::Rng;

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
