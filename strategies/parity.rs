//! A careful person: hunts on a lattice, follows lines, and heeds sinkings and the no-touch rule.

use crate::board::MAX_SIDE;
use crate::inference::{Bits, Belief, Tracker};
use crate::{Cell, Direction, Entry, Observation, Rng, Rules, Strategy, StrategyError};

pub fn entry() -> Entry {
    let about = "Hunts on a lattice sized to the smallest ship afloat, and follows lines";
    Entry::new("parity", about, |setup| Ok(Parity::new(setup.rules())))
}

/// A set of cells, as the bits of each row.
type Rows = [u32; 32];

struct Parity {
    tracker: Tracker,
    /// By spacing, each set of diagonals that lie so far apart.
    lattices: Vec<Vec<Rows>>,
    /// Kept to spare an allocation a shot.
    leads: Vec<Cell>,
}

impl Parity {
    fn new(rules: &Rules) -> Self {
        let lattice = |spacing: usize, offset: usize| {
            let columns = |row: usize| ((row + offset) % spacing..MAX_SIDE).step_by(spacing);
            std::array::from_fn(|row| columns(row).fold(0, |bits, column| bits | 1 << column))
        };
        let spaced = |spacing| (0..spacing).map(|offset| lattice(spacing, offset)).collect();
        let lattices = (0..=rules.fleet()[0]).map(spaced).collect();
        Self { tracker: Tracker::new(rules), lattices, leads: Vec::new() }
    }
}

impl Strategy for Parity {
    fn start(&mut self) {
        self.tracker.restart();
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.tracker.choose(
            seen,
            #[inline(always)]
            |belief, _| {
                let shortest = belief.afloat().shortest()?;
                if belief.open_hits().is_empty() {
                    let roomy = belief.water_with_room(shortest);
                    return hunt(&roomy, &self.lattices[shortest], seen.rules().height(), rng);
                }
                find_leads(belief, shortest, &mut self.leads);
                (!self.leads.is_empty()).then(|| self.leads[rng.below(self.leads.len())])
            },
        )
    }
}

/// The cells that extend the longest line of hits along which some ship afloat fits.
#[inline(always)]
fn find_leads(belief: &Belief, shortest: usize, leads: &mut Vec<Cell>) {
    let mut longest = 0;
    leads.clear();
    for &hit in belief.open_hits() {
        for direction in Direction::BOTH {
            for end in belief.line_ends(hit, direction) {
                let fits =
                    belief.is_water(end.cell) && belief.room(end.cell, direction) >= shortest;
                if fits && end.hits > longest {
                    longest = end.hits;
                    leads.clear();
                }
                if fits && end.hits == longest {
                    leads.push(end.cell);
                }
            }
        }
    }
}

/// Every ship crosses each set of diagonals spaced by its length. Takes the set with least left.
#[inline(always)]
fn hunt(roomy: &Rows, lattices: &[Rows], height: usize, rng: &mut Rng) -> Option<Cell> {
    let mut least = None;
    for lattice in lattices {
        let size: u32 = (0..height).map(|row| (roomy[row] & lattice[row]).count_ones()).sum();
        if size > 0 && least.is_none_or(|(least, _)| size < least) {
            least = Some((size, lattice));
        }
    }
    let (size, lattice) = least?;
    let mut skip = rng.below(size as usize) as u32;
    for row in 0..height {
        let columns = roomy[row] & lattice[row];
        if skip < columns.count_ones() {
            let column = Bits([columns.into()]).iter().nth(skip as usize)?;
            return Some(Cell::at(row, column));
        }
        skip -= columns.count_ones();
    }
    None
}
