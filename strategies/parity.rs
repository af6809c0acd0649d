//! The strategy `parity` plays like a careful person: it searches on a lattice, follows lines of
//! hits, and uses sinkings and the no-touch rule.
//!
//! A *lattice* is every Nth diagonal, so a ship of length N must cross it. A *candidate* is an
//! unshot cell that may still hold a ship.

use crate::inference::{Belief, RowBits, Tracker};
use crate::strategy::Answered;
use crate::{Cell, Direction, Entry, Observation, Rng, Rules, Strategy, StrategyError};

pub fn entry() -> Entry {
    let about = "Hunts on a lattice sized to the smallest ship afloat, and follows lines";
    Entry::new("parity", about, |setup| Ok(Parity::new(setup.rules()))).revision(2)
}

struct Parity {
    tracker: Tracker,
    search: LatticeSearch,
}

impl Parity {
    fn new(rules: &Rules) -> Self {
        Self { tracker: Tracker::new(rules), search: LatticeSearch::new(rules) }
    }
}

impl Strategy for Parity {
    fn start(&mut self) {
        self.tracker.restart();
        self.search.spacing = 0;
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.tracker.choose(
            seen,
            #[inline(always)]
            |belief, _| {
                if belief.open_hits().is_empty() {
                    self.search.hunt(belief, rng)
                } else {
                    belief.best_line_end()
                }
            },
        )
    }

    #[inline(always)]
    fn hear(&mut self, answered: Answered, seen: &Observation) {
        self.tracker.hear(answered.0, seen);
    }
}

/// Fires at random on a lattice whose spacing is the length of the shortest ship afloat. When that
/// length changes, it takes the lattice with the fewest candidates.
struct LatticeSearch {
    /// For each spacing, its lattices.
    lattices: Vec<Vec<RowBits>>,
    height: usize,
    /// The spacing of the chosen lattice, or 0 if none is chosen.
    spacing: usize,
    /// The cells of the chosen lattice that have not been drawn yet.
    untried: Vec<Cell>,
}

impl LatticeSearch {
    fn new(rules: &Rules) -> Self {
        let longest = rules.fleet()[0];
        let lattices = (0..=longest).map(|spacing| lattices(rules, spacing)).collect();
        Self { lattices, height: rules.height(), spacing: 0, untried: Vec::new() }
    }

    #[inline(always)]
    fn hunt(&mut self, belief: &Belief, rng: &mut Rng) -> Option<Cell> {
        let shortest = belief.afloat().shortest()?;
        if self.spacing != shortest {
            self.spacing = shortest;
            self.refill(&self.emptiest_lattice(belief.candidates(), shortest));
        }
        if let Some(cell) = self.draw(belief, shortest, rng) {
            return Some(cell);
        }
        // The lattice is used up, but a ship is left. It may cross the lattice at a hit that was
        // wrongly credited to another ship, so try every candidate.
        std::hint::cold_path();
        self.spacing = 0;
        self.refill(belief.candidates());
        self.draw(belief, shortest, rng)
    }

    /// Finds the lattice with the fewest candidates, and returns those candidates.
    #[inline(always)]
    fn emptiest_lattice(&self, candidates: &RowBits, spacing: usize) -> RowBits {
        let mut best = candidates;
        let mut fewest = usize::MAX;
        for lattice in &self.lattices[spacing] {
            let left = (candidates & lattice).len();
            if left < fewest {
                best = lattice;
                fewest = left;
            }
        }
        candidates & best
    }

    #[inline(always)]
    fn refill(&mut self, cells: &RowBits) {
        self.untried.clear();
        cells.list(self.height, &mut self.untried);
    }

    /// Draws an untried cell that is still a candidate and has room for a ship of this length.
    #[inline(always)]
    fn draw(&mut self, belief: &Belief, length: usize, rng: &mut Rng) -> Option<Cell> {
        while !self.untried.is_empty() {
            let cell = self.untried.swap_remove(rng.below(self.untried.len()));
            let room = belief.room(cell, Direction::Across).max(belief.room(cell, Direction::Down));
            if belief.is_candidate(cell) && room >= length {
                return Some(cell);
            }
        }
        None
    }
}

/// The lattices of this spacing, one for each offset.
fn lattices(rules: &Rules, spacing: usize) -> Vec<RowBits> {
    let lattice = |offset: usize| {
        rules
            .cells()
            .filter(|cell| cell.column() % spacing == (cell.row() + offset) % spacing)
            .collect()
    };
    (0..spacing).map(lattice).collect()
}
