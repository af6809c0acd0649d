//! Keeps the search even, by lowering the weight of the placements that it has favoured.
//!
//! A placement's *hazard* is the sum, over the shots so far, of the chance that the shot would be
//! fired at it. One with a low hazard is being left until last, in this game and so in others like it.
//! That is where a hider would go, so it should be searched next.

use crate::inference::Weights;
use crate::{Rules, cpu};

/// A hazard of 1 divides the weight of the shortest ship by about e to this power. A longer ship is
/// seldom the last to be found, so its feedback falls with the fourth power of its length.
const FEEDBACK: f32 = 8.0;
/// No cell lowers a weight by more than this factor, so that none underflows.
const LEAST_FACTOR: f32 = 1e-6;

pub struct Hazards {
    /// The distance between neighbouring cells' numbers, across and down.
    steps: [usize; 2],
    kinds: Vec<Kind>,
}

struct Kind {
    length: usize,
    feedback: f32,
    /// For each cell, the factor on the weight of a placement over it.
    factors: Vec<f32>,
}

impl Hazards {
    pub fn new(rules: &Rules) -> Self {
        let shortest = rules.fleet()[rules.fleet().len() - 1] as f32;
        let mut kinds = Vec::new();
        for (length, _) in rules.kinds() {
            let ratio = shortest / length as f32;
            let feedback = FEEDBACK * (ratio * ratio) * (ratio * ratio);
            kinds.push(Kind { length, feedback, factors: vec![1.0; rules.area()] });
        }
        Self { steps: [1, rules.width()], kinds }
    }

    pub fn clear(&mut self) {
        for kind in &mut self.kinds {
            kind.factors.fill(1.0);
        }
    }

    /// Notes that the cell of this number had this chance of being shot.
    pub fn add(&mut self, cell: usize, chance: f32) {
        for kind in &mut self.kinds {
            // The first terms of the series for e to this power.
            let power = kind.feedback * chance;
            let growth = 1.0 + power * (1.0 + power / 2.0);
            kind.factors[cell] = (kind.factors[cell] / growth).max(LEAST_FACTOR);
        }
    }

    /// Forgets a cell that was hit. Some ship lies there, whatever the chance of the shot was.
    pub fn forget(&mut self, cell: usize) {
        for kind in &mut self.kinds {
            kind.factors[cell] = 1.0;
        }
    }

    /// Sets `lowered` to `weights`, each lowered for its placement's hazard.
    pub fn apply(&self, weights: &Weights, lowered: &mut Weights) {
        cpu::fastest(
            #[inline(always)]
            || {
                for (index, kind) in self.kinds.iter().enumerate() {
                    for (axis, step) in self.steps.into_iter().enumerate() {
                        let lowered = &mut lowered.starts[index][axis];
                        lowered.copy_from_slice(&weights.starts[index][axis]);
                        for along in 0..kind.length {
                            let factors = kind.factors.get(along * step..).unwrap_or(&[]);
                            for (weight, factor) in lowered.iter_mut().zip(factors) {
                                *weight *= factor;
                            }
                        }
                    }
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, Ship};

    #[test]
    fn a_weight_falls_with_the_hazard_of_its_placement() {
        let mut rng = Rng::new(1);
        for rules in [Rules::new(7, 4, &[5, 3, 2]).unwrap(), Rules::new(1, 9, &[4, 1]).unwrap()] {
            let mut hazards = Hazards::new(&rules);
            let mut by_cell = vec![0.0; rules.area()];
            for _ in 0..200 {
                let cell = rng.below(rules.area());
                hazards.add(cell, 0.01);
                by_cell[cell] += 0.01;
            }
            hazards.forget(3);
            by_cell[3] = 0.0;
            let shortest = *rules.fleet().last().unwrap() as f32;
            let plain = Weights::new(&rules, |ship: Ship| {
                let hazard: f32 = ship.cells().map(|cell| by_cell[rules.index(cell)]).sum();
                2.0 * (-FEEDBACK * (shortest / ship.length() as f32).powi(4) * hazard).exp()
            });
            let mut fast = plain.clone();
            hazards.apply(&Weights::new(&rules, |_| 2.0), &mut fast);
            for (fast, plain) in
                fast.starts.concat().concat().iter().zip(plain.starts.concat().concat())
            {
                assert!((fast - plain).abs() <= 0.005 * plain, "{fast} against {plain}");
            }
        }
    }
}
