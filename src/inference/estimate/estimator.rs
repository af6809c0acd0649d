//! Weighs each explanation of the hits by the room that it leaves for the unhit ships.
//!
//! Belief propagation runs once for a position, on the placements that are *available* to an unhit
//! ship in any explanation. It gives each placement a chance, its *marginal*. An explanation then
//! loses the share of those chances that its own ships block.

use super::likely::LikelyExplanations;
use super::odds::{Estimate, search_cost};
use super::propagation::{ByPlacement, Propagation, normalise};
use super::weights::Weights;
use crate::board::{MAX_SIDE, Observation, Rules};
use crate::cpu;
use crate::inference::{Bits, Evidence, Placements, Plane, Starts, update, with_board_size};

/// Belief propagation has settled after this many rounds.
pub(super) const MAX_ROUNDS: usize = 8;
/// However much an explanation blocks, it is taken to leave this share of an unhit ship's chances.
const LEAST_ROOM: f32 = 1e-5;
/// An explanation with less than this share of the total weight adds nothing to the odds. That keeps
/// every sum clear of underflow.
const LEAST_CHANCE: f32 = 1e-12;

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
    /// Sets each placement's weight, which is 1 by default.
    fn set_weights(&mut self, weights: &Weights);

    /// Writes the odds of `seen` into `estimate`. Returns false if the hits have no explanation, or
    /// too many to list.
    fn estimate(&mut self, seen: &Observation, estimate: &mut Estimate) -> bool;

    /// Makes every later estimate as close as the method allows, whatever that costs.
    fn refine(&mut self) {}

    /// Returns true if the chances are exact, apart from rounding.
    fn is_exact(&self) -> bool {
        false
    }
}

/// Makes an estimator that runs this many `rounds` of belief propagation on three unhit ships or more.
pub(super) fn estimator(rules: &Rules, spacing: Spacing, rounds: usize) -> Box<dyn Estimator> {
    let rules = &rules.clone().with_touch(rules.touch() && spacing != Spacing::Apart);
    let attraction = if let Spacing::Together(factor) = spacing { factor } else { 1.0 };
    with_board_size!(rules, WORDS, N => Box::new(SizedEstimator::<WORDS, N>::new(rules, attraction, rounds)))
}

/// An [`Estimator`] for one size of board.
struct SizedEstimator<const WORDS: usize, const N: usize> {
    width: usize,
    height: usize,
    placements: Placements<WORDS>,
    /// By index of the frame, the cell's number on the board, in reading order.
    cell_numbers: Vec<u16>,
    /// By kind, each placement's weight.
    weights: Vec<ByPlacement<N>>,
    /// By kind, the placements whose weight is not 0.
    allowed: Vec<Starts<WORDS>>,
    /// The factor of [`Spacing::Together`], or 1.
    attraction: f32,
    /// The mean factor by which `attraction` multiplies the weight of two unhit ships.
    pair_attraction: f64,
    propagation: Propagation<N>,
    rounds: usize,
    // The fields below describe the latest position. They are kept only to avoid allocations.
    evidence: Evidence<WORDS>,
    likely: LikelyExplanations<WORDS>,
    /// The kinds of which a ship may be unhit.
    unhit_kinds: Vec<usize>,
    /// By kind, the total weight of the available placements.
    available_weights: Vec<f32>,
    /// An entry for each of [`Evidence::struck`].
    struck: Vec<StruckOdds<WORDS>>,
    /// An entry for each of [`LikelyExplanations::subfleets`].
    subfleets: Vec<SubfleetOdds>,
    /// The weight of each likely explanation.
    explanation_weights: Vec<f64>,
    /// An entry for each kind of unhit ship in each likely explanation.
    rooms: Vec<Room>,
    /// The placements that each of `rooms` has lost, as `direction * N + start`.
    blocked_slots: Vec<u16>,
    /// By kind and placement, the weight of the explanations that leave a ship of that kind unhit
    /// but block the placement.
    blocked: Vec<[[f32; N]; 2]>,
}

#[derive(Clone, Copy)]
struct StruckOdds<const WORDS: usize> {
    /// The placement's weight in the prior.
    weight: f32,
    /// The cells that share a side with it. Empty unless ships attract each other.
    sides: Bits<WORDS>,
    chance: f32,
    /// `chance`, times the mean search cost of the explanations that use the placement.
    search_cost: f32,
}

#[derive(Clone, Copy)]
struct SubfleetOdds {
    /// The total weight of the ways to place these ships among the available placements.
    weight: f64,
    clash_chance: f32,
    search_cost: f32,
}

/// What one explanation leaves for the unhit ships of one kind.
#[derive(Clone, Copy)]
struct Room {
    /// The share of the marginals that is not blocked.
    share: f32,
    /// Where its blocked placements end in `blocked_slots`.
    end: usize,
}

impl<const WORDS: usize, const N: usize> SizedEstimator<WORDS, N> {
    fn new(rules: &Rules, attraction: f32, rounds: usize) -> Self {
        let placements = Placements::new(rules);
        let kinds = placements.kinds.len();
        let mut cell_numbers = vec![0; placements.frame.area];
        for cell in rules.cells() {
            cell_numbers[placements.frame.index(cell)] = rules.index(cell) as u16;
        }
        // Two ships of length n lie side by side with a chance of about (n + 2)^2 / 2 / area.
        let length = rules.ship_cells() as f64 / rules.fleet().len() as f64;
        let side_by_side = ((length + 2.0) * (length + 2.0) / 2.0 / rules.area() as f64).min(0.5);
        let mut estimator = Self {
            width: rules.width(),
            height: rules.height(),
            cell_numbers,
            weights: vec![[Plane::ZERO; 2]; kinds],
            allowed: vec![Starts::EMPTY; kinds],
            attraction,
            pair_attraction: 1.0 + f64::from(attraction - 1.0) * side_by_side,
            propagation: Propagation::new(&placements),
            rounds,
            evidence: Evidence::default(),
            likely: LikelyExplanations::default(),
            unhit_kinds: Vec::new(),
            available_weights: vec![0.0; kinds],
            struck: Vec::new(),
            subfleets: Vec::new(),
            explanation_weights: Vec::new(),
            rooms: Vec::new(),
            blocked_slots: Vec::new(),
            blocked: vec![[[0.0; N]; 2]; kinds],
            placements,
        };
        estimator.set_weights(&Weights::new(rules, |_| 1.0));
        estimator
    }

    /// Finds the kinds that may have an unhit ship, and how many other unhit ships each can expect.
    #[inline(always)]
    fn count_unhit(&mut self) {
        self.unhit_kinds.clear();
        for (kind, available) in self.likely.available.iter().enumerate() {
            if !available.is_empty() {
                self.unhit_kinds.push(kind);
            }
        }
        for &kind in &self.unhit_kinds {
            self.propagation.other_ships[kind].fill(0.0);
            for &other in &self.unhit_kinds {
                let mut ships = 0.0;
                let mut pairs = 0.0;
                for subfleet in &self.likely.subfleets {
                    let weight = subfleet.rough_weight * f64::from(subfleet.ships[kind]);
                    let others = subfleet.ships[other].saturating_sub(u8::from(other == kind));
                    ships += weight;
                    pairs += weight * f64::from(others);
                }
                self.propagation.other_ships[kind][other] = (pairs / ships) as f32;
            }
        }
    }

    /// Runs belief propagation on the unhit ships, over their available placements.
    #[inline(always)]
    fn spread_unhit(&mut self) {
        let mut most_ships: f32 = 0.0;
        for &kind in &self.unhit_kinds {
            let starts = self.likely.available[kind];
            let priors = &mut self.propagation.priors[kind];
            for (axis, priors) in priors.iter_mut().enumerate() {
                priors.copy_where(&self.weights[kind][axis], starts.by_direction()[axis]);
            }
            if self.attraction != 1.0 {
                let away = !self.placements.beside(self.evidence.hits);
                let attracted = starts - self.placements.within(kind, away);
                for (priors, attracted) in priors.iter_mut().zip(attracted.by_direction()) {
                    let mut more = Plane::ZERO;
                    more.copy_where(priors, attracted);
                    update(priors, &more, |prior, more| prior + (self.attraction - 1.0) * more);
                }
            }
            self.available_weights[kind] = normalise(priors);
            self.blocked[kind] = [[0.0; N]; 2];
            most_ships =
                most_ships.max(1.0 + self.propagation.other_ships[kind].iter().sum::<f32>());
        }
        self.propagation.run(&self.unhit_kinds, if most_ships > 2.5 { self.rounds } else { 1 });
    }

    /// Sets `subfleets`.
    #[inline(always)]
    fn weigh_subfleets(&mut self) {
        self.subfleets.clear();
        for subfleet in &self.likely.subfleets {
            let mut weight = 1.0;
            let mut apart = 1.0;
            let mut cost = 0.0;
            for (earlier, &kind) in self.unhit_kinds.iter().enumerate() {
                for placed in 0..subfleet.ships[kind] {
                    weight *= f64::from(self.available_weights[kind]) / f64::from(placed + 1);
                    cost += search_cost(self.placements.kinds[kind].length);
                    // Pair this ship with each ship before it.
                    for &other in &self.unhit_kinds[..=earlier] {
                        for _ in 0..if other == kind { placed } else { subfleet.ships[other] } {
                            apart *= f64::from(self.propagation.apart[kind][other]);
                            weight *= self.pair_attraction;
                        }
                    }
                }
            }
            self.subfleets.push(SubfleetOdds {
                weight: weight * apart,
                clash_chance: 1.0 - apart as f32,
                search_cost: cost,
            });
        }
    }

    /// Sets the prior's part of `struck`.
    #[inline(always)]
    fn weigh_struck(&mut self) {
        self.struck.clear();
        for placement in &self.evidence.struck {
            let (axis, start) = self.placements.frame.locate(placement.ship);
            let weight = self.weights[placement.kind][axis][start];
            let mut sides = Bits::EMPTY;
            if self.attraction != 1.0 {
                sides = self.placements.beside(placement.cells);
            }
            self.struck.push(StruckOdds { weight, sides, chance: 0.0, search_cost: 0.0 });
        }
    }

    /// The weight of an explanation's struck ships, including the attraction between them.
    #[inline(always)]
    fn struck_weight(&self, struck: &[u32]) -> f64 {
        let mut weight = 1.0;
        for (earlier, &index) in struck.iter().enumerate() {
            let odds = &self.struck[index as usize];
            weight *= f64::from(odds.weight);
            if self.attraction != 1.0 {
                for &other in &struck[..earlier] {
                    let is_beside = self.evidence.struck[other as usize].cells.overlaps(odds.sides);
                    weight *= if is_beside { f64::from(self.attraction) } else { 1.0 };
                }
            }
        }
        weight
    }

    /// Sets `explanation_weights`, `rooms` and `blocked_slots`. Returns the total weight.
    #[inline(always)]
    fn weigh_explanations(&mut self) -> f64 {
        self.explanation_weights.clear();
        self.rooms.clear();
        self.blocked_slots.clear();
        let mut total = 0.0;
        for likely in self.likely.iter() {
            let mut weight =
                self.struck_weight(likely.struck) * self.subfleets[likely.subfleet].weight;
            for unhit in likely.unhit {
                let blocked = self.likely.available[unhit.kind] - unhit.starts;
                let mut share = 1.0;
                for (axis, starts) in blocked.by_direction().into_iter().enumerate() {
                    let marginals = &self.propagation.marginals[unhit.kind][axis];
                    for start in starts.iter() {
                        share -= marginals[start];
                        self.blocked_slots.push((axis * N + start) as u16);
                    }
                }
                share = if share > LEAST_ROOM { share } else { LEAST_ROOM };
                self.rooms.push(Room { share, end: self.blocked_slots.len() });
                for _ in 0..unhit.ships {
                    weight *= f64::from(share);
                }
            }
            self.explanation_weights.push(weight);
            total += weight;
        }
        total
    }

    /// Adds up the odds of the explanations in `estimate`, whose `layouts` must be set.
    #[inline(always)]
    fn add_explanations(&mut self, estimate: &mut Estimate) {
        let scale = 1.0 / estimate.layouts;
        // By kind, the expected number of unhit ships, each divided by its share of room.
        let mut presences = [0.0; MAX_SIDE];
        let mut rooms = self.rooms.iter();
        let mut first_slot = 0;
        for (likely, weight) in self.likely.iter().zip(&self.explanation_weights) {
            let chance = (weight * scale) as f32;
            let chance = if chance > LEAST_CHANCE { chance } else { 0.0 };
            let subfleet = self.subfleets[likely.subfleet];
            estimate.clash_chance += chance * subfleet.clash_chance;
            estimate.search_cost += chance * subfleet.search_cost;
            estimate.all_found += chance * f32::from(likely.unhit.is_empty());
            for &index in likely.struck {
                let odds = &mut self.struck[index as usize];
                odds.chance += chance;
                odds.search_cost += chance * subfleet.search_cost;
            }
            for (unhit, room) in likely.unhit.iter().zip(&mut rooms) {
                let ships = chance * f32::from(unhit.ships);
                let presence = ships / room.share;
                estimate.kinds[unhit.kind].unhit += ships;
                presences[unhit.kind] += presence;
                let blocked = self.blocked[unhit.kind].as_flattened_mut();
                for &slot in &self.blocked_slots[first_slot..room.end] {
                    blocked[usize::from(slot)] += presence;
                }
                first_slot = room.end;
            }
        }
        for &kind in &self.unhit_kinds {
            self.write_starts(kind, presences[kind], &mut estimate.kinds[kind].starts);
        }
        for (placement, odds) in self.evidence.struck.iter().zip(&self.struck) {
            let left = placement.cells & self.evidence.unshot;
            if odds.chance > 0.0 && !left.is_empty() {
                let cells = left.iter().map(|index| self.cell_numbers[index].into());
                estimate.add_wounded(placement.kind, cells, odds.chance, odds.search_cost);
            }
        }
    }

    /// Writes the expected number of unhit ships at each start: its marginal, times the weight of
    /// the explanations that do not block it.
    #[inline(always)]
    fn write_starts(&self, kind: usize, presence: f32, starts: &mut [Vec<f32>; 2]) {
        for (axis, starts) in starts.iter_mut().enumerate() {
            let mut ships = self.propagation.marginals[kind][axis].0;
            update(&mut ships, &self.blocked[kind][axis], |marginal, blocked| {
                marginal * (presence - blocked)
            });
            let frame = self.placements.frame;
            if frame.margin == 0 {
                starts.copy_from_slice(&ships);
                continue;
            }
            let rows = starts.chunks_exact_mut(self.width).take(self.height);
            for (starts, ships) in rows.zip(ships.chunks_exact(frame.stride)) {
                starts.copy_from_slice(&ships[..self.width]);
            }
        }
    }
}

impl<const WORDS: usize, const N: usize> Estimator for SizedEstimator<WORDS, N> {
    fn set_weights(&mut self, new: &Weights) {
        let stride = self.placements.frame.stride;
        for (kind, weights) in self.weights.iter_mut().enumerate() {
            for (weights, new) in weights.iter_mut().zip(&new.starts[kind]) {
                if stride == self.width {
                    weights[..new.len()].copy_from_slice(new);
                    continue;
                }
                for (row, new) in weights.chunks_mut(stride).zip(new.chunks_exact(self.width)) {
                    row[..self.width].copy_from_slice(new);
                }
            }
            let [across, down] = weights.each_ref().map(|weights| weights.above(0.0));
            self.allowed[kind] = Starts { across, down };
        }
    }

    fn refine(&mut self) {
        self.rounds = MAX_ROUNDS;
    }

    fn estimate(&mut self, seen: &Observation, estimate: &mut Estimate) -> bool {
        cpu::fastest_on(
            self,
            estimate,
            #[inline(always)]
            |this, estimate| {
                estimate.clear();
                this.evidence.read(&this.placements, seen, |kind| this.allowed[kind]);
                if this.likely.fill(&this.placements, &this.evidence, &this.allowed).is_err() {
                    return false;
                }
                this.count_unhit();
                this.spread_unhit();
                this.weigh_subfleets();
                this.weigh_struck();
                estimate.layouts = this.weigh_explanations();
                if estimate.layouts > 0.0 {
                    this.add_explanations(estimate);
                }
                estimate.layouts > 0.0
            },
        )
    }
}

#[cfg(test)]
mod tests {
    //! Measures the estimate against the exact odds.

    use super::*;
    use crate::inference::{Counter, Crowding};
    use crate::{Announce, Catalog, Dealer, Placer, Ship, Shooter};

    /// Plays some games, and returns two errors. The first is the mean error in the chance of a
    /// hit, over the cells that are at least half as likely as the best. The second is the largest
    /// factor by which the count of layouts is wrong.
    fn errors(rules: &Rules, games: u64, skipped: usize) -> (f64, f64) {
        let dealer = Dealer::new(rules, Placer::Uniform, 1).unwrap();
        let mut shooter = Shooter::new(&Catalog::default(), "density", rules).unwrap();
        let mut counter = Counter::new(rules, Counter::PER_QUERY);
        let mut estimator = Crowding::of(rules).estimator(rules, Spacing::Indifferent);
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
                let chances = estimate.chances(rules);
                for cell in seen.unshot().filter(|&cell| exact(cell) > best / 2.0) {
                    errors.push((exact(cell) - f64::from(chances[rules.index(cell)])).abs());
                }
            }
        }
        (errors.iter().sum::<f64>() / errors.len() as f64, factor)
    }

    #[test]
    fn two_ships_on_an_empty_board_are_estimated_exactly() {
        for touch in [true, false] {
            for fleet in [[4, 2], [3, 3], [2, 1]] {
                let rules = Rules::new(13, 3, &fleet).unwrap().with_touch(touch);
                let seen = Observation::new(&rules);
                let odds = crate::Odds::of(&seen).unwrap();
                let mut estimate = Estimate::new(&rules);
                assert!(estimator(&rules, Spacing::Indifferent, 1).estimate(&seen, &mut estimate));
                assert!((estimate.layouts / odds.layouts() as f64 - 1.0).abs() < 1e-4);
                for (cell, chance) in rules.cells().zip(estimate.chances(&rules)) {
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
            (classic.clone().with_announce(Announce::None), 10, 0.003, 1.2),
            (classic.with_touch(false), 10, 0.01, 1.9),
            (Rules::preset("gamepigeon-8").unwrap(), 1, 1e-6, 1.000_001),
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
        let mut estimator = estimator(&rules, Spacing::Apart, 1);
        let weight = |ship: Ship| if ship.start().column() == 0 { 3.0 } else { 1.0 };
        estimator.set_weights(&Weights::new(&rules, weight));
        let mut estimate = Estimate::new(&rules);
        assert!(estimator.estimate(&Observation::new(&rules), &mut estimate));
        // Four of the six layouts have a ship on A1.
        assert!((estimate.layouts - 14.0).abs() < 0.01, "{}", estimate.layouts);
        assert!((estimate.chances(&rules)[0] - 12.0 / 14.0).abs() < 0.001);
    }
}
