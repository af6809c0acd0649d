//! The textbook hunt and target. It ignores sinkings.

use crate::board::{Grid, MAX_SIDE, SLOTS};
use crate::strategy::Answered;
use crate::{Cell, Entry, Observation, Rng, Setup, Shot, Strategy, StrategyError};

pub fn entry() -> Entry {
    let lattice = "Hunt on every Nth diagonal first; 2 is a checkerboard";
    Entry::new("hunt", "Fires at random, and at every neighbour of a hit", Hunt::new)
        .parameter("lattice", 1, lattice)
}

/// Room for four neighbours of every cell.
const STACK: usize = 4 * SLOTS;

struct Hunt {
    lattice: Bag,
    /// The cells of the lattice that are still to be shot.
    bag: Bag,
    targets: [Cell; STACK],
    pending: usize,
    shots_read: usize,
}

impl Hunt {
    fn new(setup: &Setup) -> Result<Self, StrategyError> {
        let spacing = setup.whole_number("lattice", 1..=MAX_SIDE)?;
        let on_lattice = |cell: &Cell| (cell.row() + cell.column()).is_multiple_of(spacing);
        let lattice = Bag::of(setup.rules().cells().filter(on_lattice), setup.rules().height());
        let targets = [Cell::at(0, 0); STACK];
        Ok(Self { bag: lattice.clone(), lattice, targets, pending: 0, shots_read: 0 })
    }

    #[inline(always)]
    fn read(&mut self, shot: Shot, seen: &Observation) {
        self.shots_read += 1;
        if shot.is_hit() {
            for side in shot.cell().sides() {
                // Always written and sometimes kept, which needs no branch.
                self.targets[self.pending % STACK] = side;
                self.pending += usize::from(seen.is_unshot(side));
            }
        }
    }
}

impl Strategy for Hunt {
    #[inline]
    fn start(&mut self) {
        (self.pending, self.shots_read) = (0, 0);
        self.bag.refill(&self.lattice);
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        while self.shots_read < seen.shots().len() {
            std::hint::cold_path();
            self.read(seen.shots()[self.shots_read], seen);
        }
        while self.pending > 0 {
            self.pending -= 1;
            let cell = self.targets[self.pending % STACK];
            if seen.is_unshot(cell) {
                self.bag.remove(cell);
                return Ok(cell);
            }
        }
        while self.bag.size > 0 {
            let cell = self.bag.take(rng.below(self.bag.size));
            if seen.is_unshot(cell) {
                return Ok(cell);
            }
        }
        any_unshot(seen, rng.next_u64())
    }

    #[inline(always)]
    fn hear(&mut self, Answered(shot): Answered, seen: &Observation) {
        self.read(shot, seen);
    }
}

/// For when the lattice is spent. Takes a seed and not the generator, which can then stay in registers.
#[cold]
fn any_unshot(seen: &Observation, seed: u64) -> Result<Cell, StrategyError> {
    let unshot: Vec<Cell> = seen.unshot().collect();
    Rng::new(seed).choose(&unshot).copied().ok_or_else(StrategyError::no_cell_left)
}

/// Cells in no order, of which any can be taken out in one step.
#[derive(Clone)]
struct Bag {
    cells: [Cell; SLOTS],
    size: usize,
    index: Grid<u16>,
    rows: usize,
}

impl Bag {
    const NEVER_IN: u16 = u16::MAX;

    fn of(cells: impl Iterator<Item = Cell>, rows: usize) -> Self {
        let index = Grid::filled(Self::NEVER_IN);
        let mut bag = Self { cells: [Cell::at(0, 0); SLOTS], size: 0, index, rows };
        for cell in cells {
            (bag.cells[bag.size], bag.index[cell]) = (cell, bag.size as u16);
            bag.size += 1;
        }
        bag
    }

    #[inline(always)]
    fn refill(&mut self, full: &Self) {
        self.size = full.size;
        self.cells[..full.size].copy_from_slice(&full.cells[..full.size]);
        self.index.copy_rows(&full.index, full.rows);
    }

    #[inline(always)]
    fn take(&mut self, index: usize) -> Cell {
        self.size -= 1;
        let last = self.cells[self.size % SLOTS];
        self.index[last] = index as u16;
        std::mem::replace(&mut self.cells[index % SLOTS], last)
    }

    /// The cell must not have been taken out before.
    #[inline(always)]
    fn remove(&mut self, cell: Cell) {
        if self.index[cell] != Self::NEVER_IN {
            self.take(self.index[cell].into());
        }
    }
}
