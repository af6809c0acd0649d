//! Weighs each explanation of the hits by the room that it leaves for the unhit ships.
//!
//! Belief propagation runs once for a position, on the placements that are *available* to an unhit
//! ship in any explanation. It gives each placement a chance, its *marginal*. An explanation then
//! loses the share of those chances that its own ships block.

use super::likely::{LikelyExplanations, UnhitShips};
use super::odds::Estimate;
use super::propagation::{PlacementWeights, Propagation, normalise};
use crate::board::{MAX_SIDE, Observation, Rules, Ship};
use crate::cpu;
use crate::inference::{Bits, Evidence, Placement, Placements, Starts, with_board_size};

/// How a placer spaces its ships.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spacing {
    /// The placer neither seeks nor avoids contact between ships.
    Indifferent,
    /// No two ships touch.
    Apart,
    /// Each pair of ships that lie side by side multiplies a layout's weight by this factor.
    Together(f32),
}

/// Estimates the odds of positions under one set of rules. No result depends on earlier positions.
pub(crate) trait Estimator: Send {
    /// Sets each placement's weight, which is 1 by default. A layout's weight is the product of its
    /// ships' weights.
    fn set_weights(&mut self, weight: &dyn Fn(Ship) -> f32);

    /// Sets the rounds of belief propagation for three unhit ships or more. The default is 2.
    fn set_rounds(&mut self, rounds: usize);

    /// Writes the odds of `seen` into `estimate`. Returns false if the hits have no explanation, or
    /// too many to list.
    fn estimate(&mut self, seen: &Observation, estimate: &mut Estimate) -> bool;
}

pub(crate) fn estimator(rules: &Rules, spacing: Spacing) -> Box<dyn Estimator> {
    let rules = &rules.clone().with_touch(rules.touch() && spacing != Spacing::Apart);
    let attraction = if let Spacing::Together(factor) = spacing { factor } else { 1.0 };
    with_board_size!(rules, WORDS => Box::new(SizedEstimator::<WORDS>::new(rules, attraction)))
}

/// An [`Estimator`] for one size of bit set.
struct SizedEstimator<const WORDS: usize> {
    width: usize,
    placements: Placements<WORDS>,
    /// By kind, each placement's weight.
    weights: Vec<PlacementWeights>,
    /// By kind, the placements whose weight is not 0.
    allowed: Vec<Starts<WORDS>>,
    /// The factor of [`Spacing::Together`], or 1.
    attraction: f32,
    /// The mean factor by which `attraction` multiplies the weight of two unhit ships.
    pair_attraction: f64,
    propagation: Propagation,
    rounds: usize,
    // The fields below describe the latest position. They are kept only to avoid allocations.
    likely: LikelyExplanations<WORDS>,
    /// The kinds of which a ship may be unhit.
    unhit_kinds: Vec<usize>,
    /// By kind, the placements that some explanation leaves for an unhit ship.
    available: Vec<Starts<WORDS>>,
    /// By kind, the total weight of the `available` placements.
    available_weights: Vec<f32>,
    /// By kind and placement, the weight of the explanations that leave a ship of that kind unhit
    /// but block the placement.
    blocked: Vec<Vec<f64>>,
}

impl<const WORDS: usize> SizedEstimator<WORDS> {
    fn new(rules: &Rules, attraction: f32) -> Self {
        let placements = Placements::new(rules);
        let propagation = Propagation::new(&placements);
        let kinds = placements.kinds.len();
        // Two ships of length n lie side by side with a chance of about (n + 2)^2 / 2 / area.
        let length = rules.ship_cells() as f64 / rules.fleet().len() as f64;
        let side_by_side = ((length + 2.0) * (length + 2.0) / 2.0 / rules.area() as f64).min(0.5);
        let mut estimator = Self {
            width: rules.width(),
            weights: propagation.priors.clone(),
            allowed: vec![Starts::EMPTY; kinds],
            attraction,
            rounds: 2,
            pair_attraction: 1.0 + f64::from(attraction - 1.0) * side_by_side,
            likely: LikelyExplanations::default(),
            unhit_kinds: Vec::new(),
            available: vec![Starts::EMPTY; kinds],
            available_weights: vec![0.0; kinds],
            blocked: vec![vec![0.0; 2 * propagation.area]; kinds],
            placements,
            propagation,
        };
        estimator.set_weights(&|_| 1.0);
        estimator
    }

    /// A placement's position in [`PlacementWeights`].
    #[inline(always)]
    fn slot(&self, ship: Ship) -> usize {
        let (axis, start) = self.placements.frame.locate(ship);
        axis * self.propagation.area + start
    }

    /// Turns an index of the frame into the cell's number on the board, in reading order.
    #[inline(always)]
    fn cell_number(&self, index: usize) -> usize {
        let frame = self.placements.frame;
        if frame.margin == 0 { index } else { index - index / frame.stride }
    }

    #[inline(always)]
    fn weight(&self, placement: &Placement<WORDS>) -> f32 {
        self.weights[placement.kind][self.slot(placement.ship)]
    }

    /// The weight of an explanation's struck ships, including the attraction between them.
    #[inline(always)]
    fn struck_weight(&self, evidence: &Evidence<WORDS>, struck: &[u32]) -> f64 {
        let mut weight = 1.0;
        for (earlier, &index) in struck.iter().enumerate() {
            let placement = &evidence.struck[index as usize];
            weight *= f64::from(self.weight(placement));
            if self.attraction != 1.0 {
                for &other in &struck[..earlier] {
                    if evidence.struck[other as usize].ship.shares_side_with(placement.ship) {
                        weight *= f64::from(self.attraction);
                    }
                }
            }
        }
        weight
    }

    /// Finds the kinds that may have an unhit ship, and how many other unhit ships each can expect.
    #[inline(always)]
    fn count_unhit(&mut self) {
        self.unhit_kinds.clear();
        for kind in 0..self.placements.kinds.len() {
            let mut presence = 0.0;
            let mut other_ships = [0.0; MAX_SIDE];
            for likely in self.likely.iter() {
                let Some(own) = likely.unhit.iter().find(|unhit| unhit.kind == kind) else {
                    continue;
                };
                let weight = likely.rough_weight * f64::from(own.ships);
                presence += weight;
                for other in likely.unhit {
                    other_ships[other.kind] +=
                        weight * f64::from(other.ships - u8::from(other.kind == kind));
                }
            }
            if presence > 0.0 {
                self.unhit_kinds.push(kind);
                for (ships, total) in self.propagation.other_ships[kind].iter_mut().zip(other_ships)
                {
                    *ships = (total / presence) as f32;
                }
            }
        }
    }

    /// Runs belief propagation on the unhit ships, over their available placements.
    #[inline(always)]
    fn spread_unhit(&mut self, evidence: &Evidence<WORDS>) {
        let area = self.propagation.area;
        let beside_hits = if self.attraction == 1.0 {
            Bits::EMPTY
        } else {
            self.placements.beside(evidence.hits)
        };
        let mut most_ships: f32 = 0.0;
        for &kind in &self.unhit_kinds {
            let starts = self.likely.available_to(kind);
            let attracted = starts - self.placements.within(kind, !beside_hits);
            let priors = &mut self.propagation.priors[kind];
            priors.copy_from_slice(&self.weights[kind]);
            for (axis, priors) in priors.chunks_exact_mut(area).enumerate() {
                keep_only(starts.by_direction()[axis], priors);
                for start in attracted.by_direction()[axis].iter() {
                    priors[start] *= self.attraction;
                }
            }
            self.available[kind] = starts;
            self.available_weights[kind] = normalise(priors);
            self.blocked[kind].fill(0.0);
            most_ships =
                most_ships.max(1.0 + self.propagation.other_ships[kind].iter().sum::<f32>());
        }
        self.propagation.run(&self.unhit_kinds, if most_ships > 2.5 { self.rounds } else { 1 });
    }

    /// The slots of the available placements that one explanation blocks for these ships.
    #[inline(always)]
    fn blocked_slots(&self, unhit: &UnhitShips<WORDS>) -> impl Iterator<Item = usize> + use<WORDS> {
        let Starts { across, down } = self.available[unhit.kind] - unhit.starts;
        let area = self.propagation.area;
        across.iter().chain(down.iter().map(move |start| area + start))
    }

    /// Returns the chance that these unhit ships do not clash, and the factor for their attraction.
    #[inline(always)]
    fn pair_factors(&self, unhit: &[UnhitShips<WORDS>]) -> (f64, f64) {
        let mut apart = 1.0;
        let mut attraction = 1.0;
        for (earlier, one) in unhit.iter().enumerate() {
            for other in &unhit[..=earlier] {
                let ships = usize::from(one.ships);
                let pairs = if other.kind == one.kind {
                    ships * (ships - 1) / 2
                } else {
                    ships * usize::from(other.ships)
                };
                for _ in 0..pairs {
                    apart *= f64::from(self.propagation.apart[one.kind][other.kind]);
                    attraction *= self.pair_attraction;
                }
            }
        }
        (apart, attraction)
    }

    /// Weighs the likely explanations, and adds up their odds in `estimate`.
    #[inline(always)]
    fn fill_estimate(&mut self, evidence: &Evidence<WORDS>, estimate: &mut Estimate) {
        let mut struck_weights = vec![0.0; evidence.struck.len()];
        let mut unhit_weights = [0.0; MAX_SIDE];
        // By kind, the total weight of the unhit ships, each divided by its entry in `rooms`.
        let mut presences = [0.0; MAX_SIDE];
        // By kind, the share of its marginal that the current explanation does not block.
        let mut rooms = [0.0; MAX_SIDE];
        let mut clashing = 0.0;
        for likely in self.likely.iter() {
            let (apart, attraction) = self.pair_factors(likely.unhit);
            let mut weight = self.struck_weight(evidence, likely.struck) * apart * attraction;
            for unhit in likely.unhit {
                let marginals = &self.propagation.marginals[unhit.kind];
                let blocked_share: f32 =
                    self.blocked_slots(unhit).map(|slot| marginals[slot]).sum();
                rooms[unhit.kind] = f64::from((1.0 - blocked_share).max(1e-5));
                for placed in 1..=unhit.ships {
                    weight *= rooms[unhit.kind] * f64::from(self.available_weights[unhit.kind])
                        / f64::from(placed);
                }
            }
            estimate.layouts += weight;
            clashing += weight * (1.0 - apart);
            for &index in likely.struck {
                struck_weights[index as usize] += weight;
            }
            for unhit in likely.unhit {
                let ships = weight * f64::from(unhit.ships);
                let presence = ships / rooms[unhit.kind];
                unhit_weights[unhit.kind] += ships;
                presences[unhit.kind] += presence;
                let slots = self.blocked_slots(unhit);
                let blocked = &mut self.blocked[unhit.kind];
                for slot in slots {
                    blocked[slot] += presence;
                }
            }
        }
        let scale = 1.0 / estimate.layouts.max(f64::MIN_POSITIVE);
        estimate.clash_chance = (clashing * scale) as f32;
        for &kind in &self.unhit_kinds {
            estimate.kinds[kind].unhit = (unhit_weights[kind] * scale) as f32;
            self.write_starts(kind, presences[kind], scale, &mut estimate.kinds[kind].starts);
        }
        for (placement, weight) in evidence.struck.iter().zip(struck_weights) {
            let left = placement.cells & evidence.unshot;
            let chance = (weight * scale) as f32;
            if !left.is_empty() {
                estimate.kinds[placement.kind].wounded += chance;
            }
            for cell in left.iter().map(|index| self.cell_number(index)) {
                estimate.kinds[placement.kind].wounded_over[cell] += chance;
                if left.len() == 1 {
                    estimate.sinking[cell] += chance;
                }
            }
        }
    }

    /// Writes the expected number of unhit ships at each start: its marginal, times the weight of
    /// the explanations that do not block it.
    #[inline(always)]
    fn write_starts(&self, kind: usize, presence: f64, scale: f64, starts: &mut [Vec<f32>; 2]) {
        for (axis, starts) in starts.iter_mut().enumerate() {
            for (row, starts) in starts.chunks_exact_mut(self.width).enumerate() {
                let first = axis * self.propagation.area + row * self.placements.frame.stride;
                let marginals = &self.propagation.marginals[kind][first..];
                for ((start, marginal), blocked) in
                    starts.iter_mut().zip(marginals).zip(&self.blocked[kind][first..])
                {
                    *start = marginal * ((presence - blocked) * scale) as f32;
                }
            }
        }
    }
}

/// Zeroes the weights at the indices that are not in `set`.
#[inline(always)]
fn keep_only<const WORDS: usize>(set: Bits<WORDS>, weights: &mut [f32]) {
    let bytes = set.0.map(u128::to_le_bytes);
    for (eight, &byte) in weights.as_chunks_mut::<8>().0.iter_mut().zip(bytes.as_flattened()) {
        for (bit, weight) in eight.iter_mut().enumerate() {
            *weight = if u32::from(byte) & 1 << bit == 0 { 0.0 } else { *weight };
        }
    }
}

impl<const WORDS: usize> Estimator for SizedEstimator<WORDS> {
    fn set_weights(&mut self, weight: &dyn Fn(Ship) -> f32) {
        for kind in 0..self.placements.kinds.len() {
            for placement in self.placements.at(kind, self.placements.all(kind)) {
                let slot = self.slot(placement.ship);
                self.weights[kind][slot] = weight(placement.ship);
            }
            self.allowed[kind] = self.placements.matching(kind, |it| self.weight(it) > 0.0);
        }
    }

    fn set_rounds(&mut self, rounds: usize) {
        self.rounds = rounds;
    }

    fn estimate(&mut self, seen: &Observation, estimate: &mut Estimate) -> bool {
        estimate.clear();
        cpu::fastest(
            #[inline(always)]
            || {
                let evidence = Evidence::among(&self.placements, seen, |it| self.weight(it) > 0.0);
                if self.likely.fill(&self.placements, &evidence, &self.allowed).is_ok() {
                    self.count_unhit();
                    self.spread_unhit(&evidence);
                    self.fill_estimate(&evidence, estimate);
                }
            },
        );
        estimate.layouts > 0.0
    }
}

#[cfg(test)]
mod tests {
    //! Measures the estimate against the exact odds.

    use super::*;
    use crate::inference::Counter;
    use crate::{Announce, Catalog, Dealer, Placer, Shooter};

    /// Plays some games, and returns two errors. The first is the mean error in the chance of a
    /// hit, over the cells that are at least half as likely as the best. The second is the largest
    /// factor by which the count of layouts is wrong.
    fn errors(rules: &Rules, games: u64, skipped: usize) -> (f64, f64) {
        let dealer = Dealer::new(rules, Placer::Uniform, 1).unwrap();
        let mut shooter = Shooter::new(&Catalog::default(), "density", rules).unwrap();
        let mut counter = Counter::new(rules, Counter::PER_QUERY);
        let mut estimator = estimator(rules, Spacing::Indifferent);
        let mut estimate = Estimate::new(rules);
        let mut errors = Vec::new();
        let mut factor: f64 = 1.0;
        for number in 0..games {
            let mut game = dealer.deal(number);
            for shots in (skipped..game.play(&mut shooter).unwrap()).step_by(3) {
                let seen = game.observation().prefix(shots);
                let counts = counter.count(&seen).unwrap();
                assert!(estimator.estimate(&seen, &mut estimate));
                let ratio = estimate.layouts / counts.layouts as f64;
                factor = factor.max(ratio).max(1.0 / ratio);
                let exact = |cell| counts.by_cell[rules.index(cell)] as f64 / counts.layouts as f64;
                let best = seen.unshot().map(exact).fold(0.0, f64::max);
                let chances = chances(&estimate, rules);
                for cell in seen.unshot().filter(|&cell| exact(cell) > best / 2.0) {
                    errors.push((exact(cell) - f64::from(chances[rules.index(cell)])).abs());
                }
            }
        }
        (errors.iter().sum::<f64>() / errors.len() as f64, factor)
    }

    fn chances(estimate: &Estimate, rules: &Rules) -> Vec<f32> {
        let mut chances = vec![0.0; rules.area()];
        let mut over = chances.clone();
        for kind in &estimate.kinds {
            kind.unhit_over(rules.width(), &mut over);
            for (cell, chance) in chances.iter_mut().enumerate() {
                *chance += over[cell] + kind.wounded_over[cell];
            }
        }
        chances
    }

    #[test]
    fn two_ships_on_an_empty_board_are_estimated_exactly() {
        for touch in [true, false] {
            for fleet in [[4, 2], [3, 3], [2, 1]] {
                let rules = Rules::new(13, 3, &fleet).unwrap().with_touch(touch);
                let seen = Observation::new(&rules);
                let odds = crate::Odds::of(&seen).unwrap();
                let mut estimate = Estimate::new(&rules);
                assert!(estimator(&rules, Spacing::Indifferent).estimate(&seen, &mut estimate));
                assert!((estimate.layouts / odds.layouts() as f64 - 1.0).abs() < 1e-4);
                for (cell, chance) in rules.cells().zip(chances(&estimate, &rules)) {
                    assert!(
                        (odds.probability(cell) - f64::from(chance)).abs() < 1e-5,
                        "{rules} {cell}"
                    );
                }
            }
        }
    }

    /// The bounds are just above the errors in `docs/lookahead.md`. Run with `--nocapture` to print
    /// those.
    #[test]
    fn it_is_close_to_the_exact_odds_in_real_games() {
        let classic = Rules::default();
        let mut too_far = Vec::new();
        for (rules, games, most, most_factor) in [
            (classic.clone(), 10, 0.002, 1.1),
            (classic.clone().with_announce(Announce::None), 10, 0.004, 1.3),
            (classic.with_touch(false), 10, 0.01, 1.9),
            (Rules::preset("gamepigeon-8").unwrap(), 3, 0.07, 23.0),
            (Rules::preset("russian").unwrap(), 1, 0.03, 11.0),
        ] {
            let (error, factor) = errors(&rules, games, 2);
            println!(
                "{rules}: the mean error is {error:.4}, and the count is off by {factor:.2} at most"
            );
            if error >= most || factor >= most_factor {
                too_far.push(rules.to_string());
            }
        }
        assert!(too_far.is_empty(), "{too_far:?}");
    }

    #[test]
    fn weights_multiply_over_a_layouts_ships() {
        let rules = Rules::new(5, 1, &[2, 1]).unwrap();
        let mut estimator = estimator(&rules, Spacing::Apart);
        estimator.set_weights(&|ship| if ship.start().column() == 0 { 3.0 } else { 1.0 });
        let mut estimate = Estimate::new(&rules);
        assert!(estimator.estimate(&Observation::new(&rules), &mut estimate));
        // Four of the six layouts have a ship on A1.
        assert!((estimate.layouts - 14.0).abs() < 0.01, "{}", estimate.layouts);
        assert!((chances(&estimate, &rules)[0] - 12.0 / 14.0).abs() < 0.001);
    }
}
