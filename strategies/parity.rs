//! The strategy `parity` plays like a careful person: it searches on a lattice, follows lines of
//! hits, and uses sinkings and the no-touch rule.
//!
//! A *lattice* is every Nth diagonal, so a ship of length N must cross it. A *candidate* is an
//! unshot cell that may still hold a ship.

use crate::inference::{Belief, RowBits, Tracker};
use crate::strategy::Answered;
use crate::{
    Announce, Cell, Direction, Entry, Mark, Observation, Rng, Rules, Strategy, StrategyError,
};

/// The ships are taken to cluster once this many hits have other hits both across and down.
const CORNERS_OF_A_CLUSTER: usize = 3;

pub fn entry() -> Entry {
    let about = "Hunts on a lattice sized to the smallest ship afloat, and follows lines";
    Entry::new("parity", about, |setup| Ok(Parity::new(setup.rules())))
        .revision(3)
        .earlier_revision(super::density::earlier_revision)
}

pub struct Parity {
    tracker: Tracker,
    search: LatticeSearch,
}

impl Parity {
    pub fn new(rules: &Rules) -> Self {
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
                    self.search.hunt(belief, seen, rng)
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
    /// The cells of the chosen lattice, and those that have not been drawn yet.
    lattice: RowBits,
    untried: Vec<Cell>,
    /// True if the rules leave it to guess which ships are sunk.
    is_guessing: bool,
}

impl LatticeSearch {
    fn new(rules: &Rules) -> Self {
        let longest = rules.fleet()[0];
        let lattices = (0..=longest).map(|spacing| lattices(rules, spacing)).collect();
        Self {
            lattices,
            height: rules.height(),
            spacing: 0,
            lattice: RowBits::default(),
            untried: Vec::new(),
            is_guessing: rules.touch() && rules.announce() == Announce::None,
        }
    }

    #[inline(always)]
    fn hunt(&mut self, belief: &Belief, seen: &Observation, rng: &mut Rng) -> Option<Cell> {
        let shortest = belief.afloat().shortest()?;
        if self.spacing != shortest {
            self.spacing = shortest;
            self.refill(&self.emptiest_lattice(belief.candidates(), shortest));
        }
        if self.is_guessing
            && let Some(cell) = self.check_guesses(belief, seen)
        {
            return Some(cell);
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

    /// Finds a cell of the lattice beside a hit that may belong to a ship afloat. Such a cell must
    /// be shot anyway, and shooting it now may show a wrong guess. The ends of finished ships are in
    /// doubt, and so is every hit once the ships are seen to cluster.
    #[inline(never)]
    fn check_guesses(&self, belief: &Belief, seen: &Observation) -> Option<Cell> {
        let has_hit_beside = |hit: Cell, direction| {
            [-1, 1].iter().any(|&steps| seen.mark(hit.step(direction, steps)) == Some(Mark::Hit))
        };
        let is_corner = |hit| Direction::BOTH.iter().all(|&way| has_hit_beside(hit, way));
        let is_clustered =
            seen.hits().filter(|&hit| is_corner(hit)).count() >= CORNERS_OF_A_CLUSTER;
        let doubted = seen.hits().filter(|&hit| is_clustered || belief.is_doubtful(hit));
        doubted.flat_map(Cell::sides).find(|&cell| {
            self.lattice.contains(cell)
                && belief.is_candidate(cell)
                && (self.spacing == 1 || cell.sides().iter().any(|&side| belief.is_candidate(side)))
                && has_room(belief, cell, self.spacing)
        })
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
        self.lattice = *cells;
        self.untried.clear();
        cells.list(self.height, &mut self.untried);
    }

    /// Draws an untried cell that is still a candidate and has room for a ship of this length.
    #[inline(always)]
    fn draw(&mut self, belief: &Belief, length: usize, rng: &mut Rng) -> Option<Cell> {
        while !self.untried.is_empty() {
            let cell = self.untried.swap_remove(rng.below(self.untried.len()));
            if belief.is_candidate(cell) && has_room(belief, cell, length) {
                return Some(cell);
            }
        }
        None
    }
}

/// Returns true if a ship of this length could lie over the cell.
#[inline(always)]
fn has_room(belief: &Belief, cell: Cell, length: usize) -> bool {
    belief.room(cell, Direction::Across).max(belief.room(cell, Direction::Down)) >= length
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
