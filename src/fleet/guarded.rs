//! The placer `guarded`: moves each ship of a uniform fleet, by trained weights for its surroundings.
//!
//! `docs/guarded.md` says how to remake the weights.

use super::samplers::{Sampler, running_totals};
use super::surroundings::{Surroundings, Table, read_table};
use crate::board::{Rules, Ship};
use crate::rng::Rng;

/// Raise this whenever the weights or the draws change.
pub(super) const REVISION: u32 = 1;
/// How many times each ship is drawn again, given the others (Gibbs sampling).
const ROUNDS: usize = 2;

pub(super) fn table() -> Table {
    read_table(include_bytes!("guarded.bin"))
}

pub(super) struct Gibbs {
    uniform: Box<dyn Sampler>,
    empty: Surroundings,
    table: Table,
}

impl Gibbs {
    pub fn new(rules: &Rules, uniform: Box<dyn Sampler>, table: Table) -> Self {
        Self { uniform, empty: Surroundings::new(rules), table }
    }
}

impl Sampler for Gibbs {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        if !self.uniform.attempt(rng, ships) {
            return false;
        }
        let mut surroundings = self.empty.clone();
        for _ in 0..ROUNDS {
            for index in 0..ships.len() {
                surroundings.leave_for(ships, index);
                // The ship's present placement is one of these, so there is always one.
                let open: Vec<_> = surroundings.open(ships[index].length()).collect();
                let weights = open.iter().map(|&it| surroundings.weight(it, &self.table).into());
                ships[index] = open[rng.weighted_index(&running_totals(weights))].ship;
            }
        }
        true
    }
}
