//! Nearly exact odds, ship by ship: every explanation of the hits, with unhit ships independent.

use crate::inference::{Bits, Evidence, Explanation, OutOfWork, Placements, Work, number_of};
use crate::{Observation, Rules};

pub const SIDE: usize = 10;
pub const CELLS: usize = SIDE * SIDE;
/// Lengths 2 to 5. Arrays by length begin at the 2-ship.
pub const LENGTHS: usize = 4;
const SHORTEST: usize = 2;
const STEPS: u64 = 1_000_000;

pub type Cells = Bits<1>;

pub struct Estimate {
    pub unshot: Cells,
    /// The expected number of unhit ships of each length.
    pub unhit: [f32; LENGTHS],
    /// The expected number of ships of each length that are hit but afloat.
    pub wounded: [f32; LENGTHS],
    /// The chance that such a ship, of each length, lies on each unshot cell.
    pub wounded_over: [[f32; CELLS]; LENGTHS],
    /// The chance that a shot at each cell sinks a ship.
    pub sinking: [f32; CELLS],
    /// Roughly how many layouts fit.
    pub layouts: f32,
}

pub struct Estimator(Placements<1>);

impl Estimator {
    /// The rules must be 10x10 with touching, and with ships of length 2 to 5.
    pub fn new(rules: &Rules) -> Self {
        Self(Placements::new(rules))
    }

    #[inline(always)]
    pub fn estimate(&self, seen: &Observation) -> Result<Estimate, OutOfWork> {
        let (placements, evidence) = (&self.0, Evidence::new(&self.0, seen));
        let mut estimate = Estimate {
            unshot: evidence.unshot,
            unhit: [0.0; LENGTHS],
            wounded: [0.0; LENGTHS],
            wounded_over: [[0.0; CELLS]; LENGTHS],
            sinking: [0.0; CELLS],
            layouts: 0.0,
        };
        let mut struck = vec![0.0; evidence.struck.len()];
        evidence.explain(
            placements,
            &mut Work(STEPS),
            &mut |explanation: &Explanation<1>, _| {
                let unhit =
                    || explanation.unhit.iter().enumerate().filter(|&(_, &ships)| ships > 0);
                let mut weight = 1.0;
                for (kind, &ships) in unhit() {
                    let placements = number_of(placements.within(kind, explanation.free));
                    (0..ships.into()).for_each(|n| {
                        weight *= placements.saturating_sub(n) as f32 / (n + 1) as f32
                    });
                }
                for (kind, &ships) in unhit() {
                    estimate.unhit[placements.kinds[kind].length - SHORTEST] +=
                        weight * f32::from(ships);
                }
                explanation.struck.iter().for_each(|&index| struck[index as usize] += weight);
                estimate.layouts += weight;
                Ok(())
            },
        )?;

        let total = estimate.layouts.max(f32::MIN_POSITIVE);
        estimate.unhit = estimate.unhit.map(|weight| weight / total);
        for (placement, weight) in evidence.struck.iter().zip(struck) {
            let (left, chance) = (placement.cells & evidence.unshot, weight / total);
            let length = placement.ship.length() - SHORTEST;
            estimate.wounded[length] += if left.is_empty() { 0.0 } else { chance };
            for cell in left.iter() {
                estimate.wounded_over[length][cell] += chance;
                estimate.sinking[cell] += if left.len() == 1 { chance } else { 0.0 };
            }
        }
        Ok(estimate)
    }
}
