//! The baseline: every unshot cell is equally likely.

use crate::board::{MAX_SIDE, SLOTS};
use crate::{Cell, Entry, Observation, Rng, Strategy, StrategyError};

const OFF_BOARD: Cell = Cell::at(MAX_SIDE, MAX_SIDE);

pub fn entry() -> Entry {
    Entry::new("random", "Fires at random", |setup| {
        let cells = setup.rules().cells().collect();
        Ok(Random { cells, deck: [OFF_BOARD; SLOTS], is_shuffled: false })
    })
}

struct Random {
    cells: Vec<Cell>,
    /// The cell for each shot of this game.
    deck: [Cell; SLOTS],
    is_shuffled: bool,
}

impl Strategy for Random {
    fn start(&mut self) {
        // The first shot then takes the slow path, which spares the others a test.
        self.deck[..self.cells.len()].fill(OFF_BOARD);
        self.is_shuffled = false;
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let cell = self.deck[seen.shots().len()];
        if seen.is_unshot(cell) {
            return Ok(cell);
        }
        std::hint::cold_path();
        if !std::mem::replace(&mut self.is_shuffled, true) {
            shuffle(&self.cells, &mut self.deck, rng);
        }
        // The deck's first unshot cell: its top, unless another has been choosing shots.
        let mut deck = self.deck.iter().copied();
        deck.find(|&cell| seen.is_unshot(cell)).ok_or_else(StrategyError::no_cell_left)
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
