//! The baseline: every unshot cell is equally likely.

use crate::board::SLOTS;
use crate::{Cell, Entry, Observation, Rng, Strategy, StrategyError};

pub fn entry() -> Entry {
    Entry::new("random", "Fires at random", |setup| {
        Ok(Random {
            cells: setup.rules().cells().collect(),
            deck: [BLANK; SLOTS],
            next: UNSHUFFLED,
        })
    })
}

/// Off every board, so never unshot. It fills the deck's unused slots.
const BLANK: Cell = Cell::at(31, 31);
const UNSHUFFLED: usize = SLOTS - 1;

struct Random {
    cells: Vec<Cell>,
    deck: [Cell; SLOTS],
    next: usize,
}

impl Strategy for Random {
    fn start(&mut self) {
        self.next = UNSHUFFLED;
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let mut cell = self.deck[self.next % SLOTS];
        while !seen.is_unshot(cell) {
            std::hint::cold_path();
            self.next = match (self.next, cell) {
                (UNSHUFFLED, _) => {
                    shuffle(&self.cells, &mut self.deck, rng);
                    0
                }
                (_, BLANK) => return Err(StrategyError::no_cell_left()),
                (shot_by_another, _) => shot_by_another + 1,
            };
            cell = self.deck[self.next % SLOTS];
        }
        self.next += 1;
        Ok(cell)
    }
}

/// Fisher and Yates's shuffle.
///
/// One random number serves four swaps, as its digits in mixed radix. No swap's chance is off by
/// more than one part in 10^7, or in 10^11 on the classic board.
#[inline(never)]
fn shuffle(cells: &[Cell], deck: &mut [Cell; SLOTS], rng: &mut Rng) {
    deck[..cells.len()].copy_from_slice(cells);
    let mut left = cells.len() % SLOTS;
    let mut swap = |left: usize, digits: u64| {
        let product = u128::from(digits) * left as u128;
        deck.swap((product >> 64) as usize % SLOTS, left - 1);
        product as u64
    };
    while left >= 4 {
        (0..4).fold(rng.next_u64(), |digits, done| swap(left - done, digits));
        left -= 4;
    }
    (0..left).fold(rng.next_u64(), |digits, done| swap(left - done, digits));
}
