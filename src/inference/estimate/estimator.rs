//! Weighs each explanation of the hits by the room that it leaves for the unhit ships.

use super::crowding::{ByPlacement, Crowding, normalise};
use super::likely::{LikelyList, Unhit};
use super::{Estimate, Estimator};
use crate::board::{MAX_SIDE, Observation, Rules, Ship};
use crate::cpu;
use crate::inference::{Bits, Evidence, Placement, Placements, Starts, except};

pub(super) struct SizedEstimator<const WORDS: usize> {
    width: usize,
    placements: Placements<WORDS>,
    weights: Vec<ByPlacement>,
    /// By kind, the starts whose weight is not 0.
    allowed: Vec<Starts<WORDS>>,
    attraction: f32,
    /// What attraction adds, on average, to the weight of two unhit ships.
    pair_attraction: f64,
    crowding: Crowding,
    rounds: usize,
    // The rest is about the latest position, and is kept to spare allocations.
    likely: LikelyList<WORDS>,
    /// The kinds of which a ship may be unhit.
    sought: Vec<usize>,
    /// By kind: the starts that no shot rules out, and their total weight.
    open: Vec<(Starts<WORDS>, f32)>,
    /// By kind, how much of its ships' presence came from explanations that block each placement.
    blocked: Vec<Vec<f64>>,
}

impl<const WORDS: usize> SizedEstimator<WORDS> {
    pub fn new(rules: &Rules, attraction: f32) -> Self {
        let placements = Placements::new(rules);
        let crowding = Crowding::new(&placements);
        let kinds = placements.kinds.len();
        // Two ships of length n lie side by side in about (n + 2)^2 / 2 of a board's cells.
        let length = rules.ship_cells() as f64 / rules.fleet().len() as f64;
        let side_by_side = ((length + 2.0) * (length + 2.0) / 2.0 / rules.area() as f64).min(0.5);
        let mut estimator = Self {
            width: rules.width(),
            weights: crowding.base.clone(),
            allowed: vec![[Bits::EMPTY; 2]; kinds],
            attraction,
            rounds: 2,
            pair_attraction: 1.0 + f64::from(attraction - 1.0) * side_by_side,
            likely: LikelyList::default(),
            sought: Vec::new(),
            open: vec![([Bits::EMPTY; 2], 0.0); kinds],
            blocked: vec![vec![0.0; 2 * crowding.area]; kinds],
            placements,
            crowding,
        };
        estimator.set_weights(&|_| 1.0);
        estimator
    }

    #[inline(always)]
    fn slot(&self, ship: Ship) -> usize {
        ship.direction() as usize * self.crowding.area + self.placements.frame.index(ship.start())
    }

    /// The cell's place in reading order.
    #[inline(always)]
    fn on_board(&self, index: usize) -> usize {
        let frame = self.placements.frame;
        if frame.margin == 0 { index } else { index - index / frame.stride }
    }

    #[inline(always)]
    fn weight(&self, placement: &Placement<WORDS>) -> f32 {
        self.weights[placement.kind][self.slot(placement.ship)]
    }

    /// That of an explanation's struck ships.
    #[inline(always)]
    fn own_weight(&self, evidence: &Evidence<WORDS>, struck: &[u32]) -> f64 {
        let mut weight = 1.0;
        for (earlier, &index) in struck.iter().enumerate() {
            let placement = &evidence.struck[index as usize];
            weight *= f64::from(self.weight(placement));
            if self.attraction != 1.0 {
                for &other in &struck[..earlier] {
                    if evidence.struck[other as usize].ship.lies_against(placement.ship) {
                        weight *= f64::from(self.attraction);
                    }
                }
            }
        }
        weight
    }

    /// Finds which kinds may be unhit, and in whose company.
    #[inline(always)]
    fn count_company(&mut self) {
        self.sought.clear();
        for kind in 0..self.placements.kinds.len() {
            let mut presence = 0.0;
            let mut company = [0.0; MAX_SIDE];
            for likely in self.likely.iter() {
                let Some(own) = likely.unhit.iter().find(|unhit| unhit.kind == kind) else {
                    continue;
                };
                let weight = likely.rough_weight * f64::from(own.ships);
                presence += weight;
                for other in likely.unhit {
                    company[other.kind] +=
                        weight * f64::from(other.ships - u8::from(other.kind == kind));
                }
            }
            if presence > 0.0 {
                self.sought.push(kind);
                for (ships, total) in self.crowding.company[kind].iter_mut().zip(company) {
                    *ships = (total / presence) as f32;
                }
            }
        }
    }

    /// Spreads the unhit ships over the placements that some explanation leaves them.
    #[inline(always)]
    fn spread_unhit(&mut self, evidence: &Evidence<WORDS>) {
        let area = self.crowding.area;
        let beside_hits = if self.attraction == 1.0 {
            Bits::EMPTY
        } else {
            self.placements.beside(evidence.hits)
        };
        let mut most_ships: f32 = 0.0;
        for &kind in &self.sought {
            let starts = self.likely.open_to(kind);
            let attracted = except(starts, self.placements.within(kind, !beside_hits));
            let base = &mut self.crowding.base[kind];
            base.copy_from_slice(&self.weights[kind]);
            for (way, base) in base.chunks_exact_mut(area).enumerate() {
                keep_only(starts[way], base);
                for start in attracted[way].iter() {
                    base[start] *= self.attraction;
                }
            }
            self.open[kind] = (starts, normalise(base));
            self.blocked[kind].fill(0.0);
            most_ships = most_ships.max(1.0 + self.crowding.company[kind].iter().sum::<f32>());
        }
        self.crowding.settle(&self.sought, if most_ships > 2.5 { self.rounds } else { 1 });
    }

    /// The slots of the open placements that an explanation denies to these ships.
    #[inline(always)]
    fn blocked_slots(&self, unhit: &Unhit<WORDS>) -> impl Iterator<Item = usize> + use<WORDS> {
        let [across, down] = except(self.open[unhit.kind].0, unhit.starts);
        let area = self.crowding.area;
        across.iter().chain(down.iter().map(move |start| area + start))
    }

    /// The chance that these unhit ships do not clash, and the factor for their attraction.
    #[inline(always)]
    fn pair_factors(&self, unhit: &[Unhit<WORDS>]) -> (f64, f64) {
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
                    apart *= f64::from(self.crowding.apart[one.kind][other.kind]);
                    attraction *= self.pair_attraction;
                }
            }
        }
        (apart, attraction)
    }

    /// Fills the estimate from the likely explanations.
    #[inline(always)]
    fn weigh(&mut self, evidence: &Evidence<WORDS>, estimate: &mut Estimate) {
        let mut struck_weights = vec![0.0; evidence.struck.len()];
        let mut unhit_weights = [0.0; MAX_SIDE];
        let mut presences = [0.0; MAX_SIDE];
        // By kind, the share of its belief that an explanation leaves.
        let mut rooms = [0.0; MAX_SIDE];
        let mut crowded = 0.0;
        for likely in self.likely.iter() {
            let (apart, attraction) = self.pair_factors(likely.unhit);
            let mut weight = self.own_weight(evidence, likely.struck) * apart * attraction;
            for unhit in likely.unhit {
                let beliefs = &self.crowding.beliefs[unhit.kind];
                let denied: f32 = self.blocked_slots(unhit).map(|slot| beliefs[slot]).sum();
                rooms[unhit.kind] = f64::from((1.0 - denied).max(1e-5));
                for placed in 1..=unhit.ships {
                    weight *=
                        rooms[unhit.kind] * f64::from(self.open[unhit.kind].1) / f64::from(placed);
                }
            }
            estimate.layouts += weight;
            crowded += weight * (1.0 - apart);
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
        estimate.crowding = (crowded * scale) as f32;
        for &kind in &self.sought {
            estimate.kinds[kind].unhit = (unhit_weights[kind] * scale) as f32;
            self.write_starts(kind, presences[kind], scale, &mut estimate.kinds[kind].starts);
        }
        for (placement, weight) in evidence.struck.iter().zip(struck_weights) {
            let left = placement.cells & evidence.unshot;
            let chance = (weight * scale) as f32;
            if !left.is_empty() {
                estimate.kinds[placement.kind].wounded += chance;
            }
            for cell in left.iter().map(|index| self.on_board(index)) {
                estimate.kinds[placement.kind].wounded_over[cell] += chance;
                if left.len() == 1 {
                    estimate.sinking[cell] += chance;
                }
            }
        }
    }

    #[inline(always)]
    fn write_starts(&self, kind: usize, presence: f64, scale: f64, starts: &mut [Vec<f32>; 2]) {
        for (way, starts) in starts.iter_mut().enumerate() {
            for (row, starts) in starts.chunks_exact_mut(self.width).enumerate() {
                let first = way * self.crowding.area + row * self.placements.frame.stride;
                let beliefs = &self.crowding.beliefs[kind][first..];
                for ((start, belief), blocked) in
                    starts.iter_mut().zip(beliefs).zip(&self.blocked[kind][first..])
                {
                    *start = belief * ((presence - blocked) * scale) as f32;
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
            self.allowed[kind] = [Bits::EMPTY; 2];
            for placement in
                self.placements.at(kind, self.placements.within(kind, self.placements.board))
            {
                let slot = self.slot(placement.ship);
                self.weights[kind][slot] = weight(placement.ship);
                if self.weights[kind][slot] > 0.0 {
                    let allowed = &mut self.allowed[kind][slot / self.crowding.area];
                    *allowed = allowed.with(slot % self.crowding.area);
                }
            }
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
                    self.count_company();
                    self.spread_unhit(&evidence);
                    self.weigh(&evidence, estimate);
                }
            },
        );
        estimate.layouts > 0.0
    }
}
