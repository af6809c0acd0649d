//! The textbook hunt and target. It ignores sinkings.

use super::random::any_unshot;
use crate::board::{Grid, MAX_SIDE, SLOTS};
use crate::{Cell, Entry, Observation, Rng, Setup, Shot, Strategy, StrategyError};

pub fn entry() -> Entry {
    let lattice = "Hunt on every Nth diagonal first; 2 is a checkerboard";
    Entry::new("hunt", "Fires at random, and at every neighbour of a hit", Hunt::new)
        .parameter("lattice", 1, lattice)
}

/// Room for four neighbours of every cell.
const STACK: usize = 4 * SLOTS;
const NOT_IN_BAG: u16 = u16::MAX;

struct Hunt {
    lattice: Vec<Cell>,
    /// The lattice's cells that are still to be shot, and where each is among them.
    bag: [Cell; SLOTS],
    slot: Grid<u16>,
    first_slot: Grid<u16>,
    rows: usize,
    left: usize,
    targets: [Cell; STACK],
    pending: usize,
    shots_read: usize,
}

impl Hunt {
    fn new(setup: &Setup) -> Result<Self, StrategyError> {
        let spacing = setup.whole_number("lattice", 1..=MAX_SIDE)?;
        let on_lattice = |cell: &Cell| (cell.row() + cell.column()).is_multiple_of(spacing);
        let lattice: Vec<Cell> = setup.rules().cells().filter(on_lattice).collect();
        let mut slot = Grid::filled(NOT_IN_BAG);
        (0..).zip(&lattice).for_each(|(index, &cell)| slot[cell] = index);
        let (first_slot, rows) = (slot.clone(), setup.rules().height());
        let (bag, targets) = ([Cell::at(0, 0); SLOTS], [Cell::at(0, 0); STACK]);
        Ok(Self {
            lattice,
            bag,
            slot,
            first_slot,
            rows,
            left: 0,
            targets,
            pending: 0,
            shots_read: 0,
        })
    }

    #[inline(always)]
    fn read(&mut self, shot: Shot, seen: &Observation) {
        if shot.is_hit() {
            for side in shot.cell().sides() {
                // Always written and sometimes kept, which needs no branch.
                self.targets[self.pending % STACK] = side;
                self.pending += usize::from(seen.is_unshot(side));
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, index: usize) -> Cell {
        self.left -= 1;
        let last = self.bag[self.left % SLOTS];
        self.slot[last] = index as u16;
        std::mem::replace(&mut self.bag[index % SLOTS], last)
    }
}

impl Strategy for Hunt {
    #[inline]
    fn start(&mut self) {
        (self.left, self.pending, self.shots_read) = (self.lattice.len(), 0, 0);
        self.bag[..self.left].copy_from_slice(&self.lattice);
        self.slot.copy_rows(&self.first_slot, self.rows);
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        if let Some((&last, earlier)) = seen.shots().split_last() {
            while let Some(&unasked) = earlier.get(self.shots_read) {
                std::hint::cold_path();
                self.read(unasked, seen);
                self.shots_read += 1;
            }
            self.read(last, seen);
            self.shots_read = earlier.len() + 1;
        }
        while self.pending > 0 {
            self.pending -= 1;
            let cell = self.targets[self.pending % STACK];
            if seen.is_unshot(cell) {
                if self.slot[cell] != NOT_IN_BAG {
                    self.take(self.slot[cell].into());
                }
                return Ok(cell);
            }
        }
        while self.left > 0 {
            let cell = self.take(rng.below(self.left));
            if seen.is_unshot(cell) {
                return Ok(cell);
            }
        }
        any_unshot(seen, rng.next_u64())
    }
}
