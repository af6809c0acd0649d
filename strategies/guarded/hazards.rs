//! Keeps the search even, by lowering the weight of the placements that it has favoured.
//!
//! A placement's *hazard* is the sum, over the shots so far, of the chance that the shot would be
//! fired at it. One with a low hazard is being left until last, in this game and so in others like it.
//! That is where a hider would go, so it should be searched next.

use crate::inference::Weights;
use crate::strategies::lookahead::hunt::greater;
use crate::{Announce, Rules, Ship, Shot, cpu};

/// A hazard of 1 divides the weight of the shortest ship by e to this power. A longer ship is seldom
/// the last to be found, so its feedback falls with the cube of its length.
const FEEDBACK: f32 = 5.5;
/// Where a ship that seems sunk may not be, each miss multiplies the weight of every unhit ship by this,
/// until the next hit. Otherwise a fleet that looks like another would be finished last.
const TRUST_PER_MISS: f32 = 0.75;
const LEAST_TRUST: f32 = 1e-3;
/// No factor falls below this, so that none underflows.
const LEAST_FACTOR: f32 = 1e-6;

pub struct Hazards {
    rules: Rules,
    /// By kind, the length and the feedback.
    kinds: Vec<(usize, f32)>,
    /// The factor on each placement's weight. It is 0 once no unhit ship can lie there.
    factors: Weights,
    /// The factor on every unhit ship. See [`TRUST_PER_MISS`].
    trust: f32,
}

impl Hazards {
    pub fn new(rules: &Rules) -> Self {
        let shortest = rules.fleet()[rules.fleet().len() - 1] as f32;
        let with_feedback = |(length, _)| {
            let ratio = shortest / length as f32;
            (length, FEEDBACK * libm::powf(ratio, 3.0))
        };
        Self {
            rules: rules.clone(),
            kinds: rules.kinds().map(with_feedback).collect(),
            factors: Weights::new(rules, |_| 1.0),
            trust: 1.0,
        }
    }

    pub fn clear(&mut self) {
        self.trust = 1.0;
        for factors in self.factors.starts.as_flattened_mut() {
            factors.fill(1.0);
        }
    }

    /// Notes that the cell of this number had this chance of being shot.
    pub fn add(&mut self, cell: usize, chance: f32) {
        self.scale_over(cell, |feedback| libm::expf(-feedback * chance));
    }

    /// Drops the placements on which this shot leaves no room for an unhit ship.
    pub fn record(&mut self, shot: Shot) {
        if shot.is_hit() {
            self.trust = 1.0;
        } else if self.rules.touch() || self.rules.announce() == Announce::None {
            self.trust = (self.trust * TRUST_PER_MISS).max(LEAST_TRUST);
        }
        self.scale_over(self.rules.index(shot.cell()), |_| 0.0);
        if shot.is_hit() && !self.rules.touch() {
            for cell in Ship::single(shot.cell()).surroundings() {
                if self.rules.contains(cell) {
                    self.scale_over(self.rules.index(cell), |_| 0.0);
                }
            }
        }
    }

    /// Multiplies the factors of the placements over a cell by `scale` of their kind's feedback. A start
    /// that wraps round from the row above has no weight, so its factor does not matter.
    fn scale_over(&mut self, cell: usize, scale: impl Fn(f32) -> f32) {
        for (&(length, feedback), factors) in self.kinds.iter().zip(&mut self.factors.starts) {
            let scale = scale(feedback);
            for (factors, step) in factors.iter_mut().zip([1, self.rules.width()]) {
                for along in 0..length {
                    if let Some(start) = cell.checked_sub(along * step) {
                        factors[start] *= scale;
                    }
                }
            }
        }
    }

    /// Sets `shifted` to `weights`, with weight moved from high hazards to low ones.
    ///
    /// Each kind's total changes only with `trust`, and a placement that was hit keeps its weight.
    /// Otherwise the hazards would pass for evidence about which ships have been hit.
    pub fn apply(&mut self, weights: &Weights, shifted: &mut Weights) {
        let trust = self.trust;
        cpu::fastest_on(
            &mut self.factors,
            shifted,
            #[inline(always)]
            |factors, shifted| {
                for (kind, factors) in factors.starts.iter_mut().enumerate() {
                    let weights = &weights.starts[kind];
                    let scale = 1.0 / mean_factor(factors, weights);
                    for (axis, factors) in factors.iter_mut().enumerate() {
                        let pairs = shifted.starts[kind][axis].iter_mut().zip(&weights[axis]);
                        for (factor, (shifted, &weight)) in factors.iter_mut().zip(pairs) {
                            let is_open = *factor > 0.0 && weight > 0.0;
                            *factor =
                                if is_open { greater(*factor * scale, LEAST_FACTOR) } else { 0.0 };
                            *shifted = if is_open { *factor * weight * trust } else { weight };
                        }
                    }
                }
            },
        );
    }
}

/// The weighted mean of the factors that are not 0, or 1 if there are none.
#[inline(always)]
fn mean_factor(factors: &[Vec<f32>; 2], weights: &[Vec<f32>; 2]) -> f32 {
    let mut with_factors = [0.0; 8];
    let mut without = [0.0; 8];
    let mut add = |factors: &[f32], weights: &[f32]| {
        for (lane, (&factor, &weight)) in factors.iter().zip(weights).enumerate().take(8) {
            with_factors[lane] += factor * weight;
            without[lane] += if factor > 0.0 { weight } else { 0.0 };
        }
    };
    for (factors, weights) in factors.iter().zip(weights) {
        let (factor_eights, last_factors) = factors.as_chunks::<8>();
        let (weight_eights, last_weights) = weights.as_chunks::<8>();
        for (factors, weights) in factor_eights.iter().zip(weight_eights) {
            add(factors, weights);
        }
        add(last_factors, last_weights);
    }
    let total: f32 = without.iter().sum();
    if total > 0.0 { with_factors.iter().sum::<f32>() / total } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strategy::twins::random_board;
    use crate::{Cell, Rng};

    #[test]
    fn weight_moves_to_the_open_placements_of_least_hazard() {
        let mut rng = Rng::new(1);
        for (width, height, touch) in [(7, 6, true), (1, 14, true), (9, 7, false)] {
            let rules = Rules::new(width, height, &[5, 3, 2]).unwrap().with_touch(touch);
            let weight = |ship: Ship| 1.0 + ship.start().row() as f32;
            let weights = Weights::new(&rules, weight);
            let mut fast = weights.clone();
            let mut hazards = Hazards::new(&rules);
            let mut by_cell = vec![0.0; rules.area()];
            let mut board = random_board(&rules, &mut rng);
            while !board.all_sunk() {
                let unshot: Vec<Cell> = board.observation().unshot().collect();
                for _ in 0..5 {
                    let cell = rules.index(*rng.choose(&unshot).unwrap());
                    hazards.add(cell, 0.03);
                    by_cell[cell] += 0.03;
                }
                board.shoot(*rng.choose(&unshot).unwrap()).unwrap();
                let seen = board.observation();
                hazards.record(*seen.shots().last().unwrap());
                hazards.apply(&weights, &mut fast);

                let is_open = |ship: &Ship| {
                    let is_near_hit = seen.hits().any(|hit| ship.touches(Ship::single(hit)));
                    ship.cells().all(|cell| seen.is_unshot(cell)) && (touch || !is_near_hit)
                };
                let lowered = |ship: Ship| {
                    let hazard: f32 = ship.cells().map(|cell| by_cell[rules.index(cell)]).sum();
                    weight(ship) * (-FEEDBACK * (2.0 / ship.length() as f32).powi(3) * hazard).exp()
                };
                let misses = seen.shots().iter().rev().take_while(|shot| !shot.is_hit()).count();
                let trust =
                    TRUST_PER_MISS.powi(if touch { misses as i32 } else { 0 }).max(LEAST_TRUST);
                let plain = Weights::new(&rules, |ship| {
                    let open = || rules.placements(ship.length()).filter(is_open);
                    if !is_open(&ship) {
                        return weight(ship);
                    }
                    trust * lowered(ship) * open().map(weight).sum::<f32>()
                        / open().map(lowered).sum::<f32>()
                });
                let flat = |weights: &Weights| weights.starts.concat().concat();
                for (fast, plain) in flat(&fast).into_iter().zip(flat(&plain)) {
                    assert!((fast - plain).abs() <= 0.001 * plain, "{fast} against {plain}");
                }
            }
        }
    }
}
