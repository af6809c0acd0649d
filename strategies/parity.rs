//! A careful person: hunts on a lattice, follows lines, and heeds sinkings and the no-touch rule.

use crate::inference::{Belief, Rows, Tracker};
use crate::{Cell, Direction, Entry, Observation, Rng, Rules, Strategy, StrategyError};

pub fn entry() -> Entry {
    let about = "Hunts on a lattice sized to the smallest ship afloat, and follows lines";
    Entry::new("parity", about, |setup| Ok(Parity::new(setup.rules())))
}

struct Parity {
    tracker: Tracker,
    /// By spacing, each set of diagonals that lie so far apart.
    lattices: Vec<Vec<Rows>>,
    /// Kept to spare an allocation a shot.
    targets: Vec<Cell>,
}

impl Parity {
    fn new(rules: &Rules) -> Self {
        let longest = rules.fleet()[0];
        let lattices = (0..=longest).map(|spacing| lattices(rules, spacing)).collect();
        Self { tracker: Tracker::new(rules), lattices, targets: Vec::new() }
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
                    let water = belief.water_with_room(shortest);
return hunt(&water, &self.lattices[shortest], seen.rules().height(), rng);
                }
                find_targets(belief, shortest, &mut self.targets);
                if self.targets.is_empty() {
                    return None;
                }
                rng.choose(&self.targets).copied()
            },
        )
    }
}

/// Each set of diagonals that lie `spacing` apart. A ship of that length crosses every set.
fn lattices(rules: &Rules, spacing: usize) -> Vec<Rows> {
    let lattice = |offset: usize| {
        rules
            .cells()
            .filter(|cell| cell.column() % spacing == (cell.row() + offset) % spacing)
            .collect()
    };
    (0..spacing).map(lattice).collect()
}

/// A random cell of the lattice that has the least `water` left.
#[inline(always)]
fn hunt(water: &Rows, lattices: &[Rows], height: usize, rng: &mut Rng) -> Option<Cell> {
    let mut best = None;
    let mut fewest = usize::MAX;
    for lattice in lattices {
        let left = water.count_shared(lattice, height);
        if 0 < left && left < fewest {
            best = Some(lattice);
            fewest = left;
        }
    }
    water.nth_shared(best?, rng.below(fewest))
}

/// The cells that extend the longest line of hits along which some ship afloat fits.
#[inline(always)]
fn find_targets(belief: &Belief, shortest: usize, targets: &mut Vec<Cell>) {
    let mut longest = 0;
    targets.clear();
    for &hit in belief.open_hits() {
        for direction in Direction::BOTH {
            for end in belief.line_ends(hit, direction) {
                if !belief.is_water(end.cell) || belief.room(end.cell, direction) < shortest {
                    continue;
                }
                if end.hits > longest {
                    longest = end.hits;
                    targets.clear();
                }
                if end.hits == longest {
                    targets.push(end.cell);
                }
            }
        }
    }
}
