//! Counts the ways to place up to three ships, for every placement at once and with no search.
//!
//! Footprints are rectangles, and two facts about rectangles do all the work.
//!
//! 1. Euler's formula, as [`stencil`](super::stencil) explains. *Spread* one ship's
//!    placements over the layers, and then *gather* the layers under a placement of another ship.
//!    The result is the number of placements that it clashes with.
//! 2. Helly's theorem: three rectangles that overlap in pairs share a point. So the product of two
//!    ships' layers, gathered under a third, counts the triples in which all three clash.
//!
//! Inclusion and exclusion then gives the triples in which no two ships clash.

use std::num::Wrapping;

use super::stencil::{LAYERS, Layer, Stencil};
use crate::cpu;
use crate::inference::{self, Bits, Placements, Starts, update};

pub(super) const MAX_SHIPS: usize = 3;
/// Every count is multiplied by 3!, so that it stays whole when it is divided by the number of
/// orders of equal ships.
pub(super) const SCALE: u64 = FACTORIALS[MAX_SHIPS];
const FACTORIALS: [u64; MAX_SHIPS + 1] = [1, 1, 2, 6];

type Layers<const N: usize> = [Padded<N>; 4];
/// A number for each placement of one kind, by direction and start.
type ByPlacement<const N: usize> = [Lanes<N>; 2];

impl Stencil {
    /// Adds each placement's weight to the cells that it covers in one layer.
    #[inline(always)]
    fn spread<const N: usize>(&self, layer: usize, weights: &[Padded<N>; 2], onto: &mut Lanes<N>) {
        for (offsets, weights) in self.0[layer].iter().zip(weights) {
            for &offset in offsets {
                update(onto, weights.shifted(-offset), |sum, weight| sum + weight);
            }
        }
    }

    /// Sums the layers under each placement, with the signs of Euler's formula.
    #[inline(always)]
    fn gather<const N: usize>(&self, layers: &Layers<N>, into: &mut ByPlacement<N>) {
        for (axis, into) in into.iter_mut().enumerate() {
            let mut sums = zeros();
            for ((offsets, layer), Layer { adds, .. }) in self.0.iter().zip(layers).zip(LAYERS) {
                for &offset in &offsets[axis] {
                    if adds {
                        update(&mut sums, layer.shifted(offset), |sum, each| sum + each);
                    } else {
                        update(&mut sums, layer.shifted(offset), |sum, each| sum - each);
                    }
                }
            }
            *into = sums;
        }
    }
}

/// The working tables for one of the ships being counted.
#[derive(Clone, Copy)]
struct ShipTables<const N: usize> {
    kind: usize,
    placements: Lane,
    /// 1 at each placement that the ship may use, and 0 elsewhere.
    available: [Padded<N>; 2],
    /// How many of those placements cover each index of each layer.
    cover: Layers<N>,
    /// For each other ship, how many of its placements clash with each placement of this one.
    clashes: [ByPlacement<N>; MAX_SHIPS],
}

pub(super) struct ClosedForm<const N: usize> {
    stencils: Vec<Stencil>,
    tables: Vec<ShipTables<N>>,
    /// Scratch space for `drop_clashing_pairs`, as is `clashing`.
    weights: Box<[[Padded<N>; 2]; 2]>,
    clashing: Box<Layers<N>>,
    /// For each kind and placement, `SCALE` times the layouts counted so far that use it.
    pub totals: Vec<[[u64; N]; 2]>,
}

impl<const N: usize> ClosedForm<N> {
    pub fn new<const WORDS: usize>(placements: &Placements<WORDS>) -> Self {
        let blank = ShipTables {
            kind: 0,
            placements: Wrapping(0),
            available: [Padded::zeros(); 2],
            cover: [Padded::zeros(); 4],
            clashes: [[zeros(); 2]; MAX_SHIPS],
        };
        Self {
            stencils: (0..placements.kinds.len())
                .map(|kind| Stencil::new(placements, kind))
                .collect(),
            tables: vec![blank; MAX_SHIPS],
            weights: Box::new([[Padded::zeros(); 2]; 2]),
            clashing: Box::new([Padded::zeros(); 4]),
            totals: vec![[[0; N]; 2]; placements.kinds.len()],
        }
    }

    /// The steps of [`Work`](crate::inference::Work) that counting these kinds takes.
    pub fn steps(&self, kinds: &[u8]) -> u64 {
        let mut passes = 0;
        for &kind in kinds {
            let offsets = self.stencils[usize::from(kind)].0.iter().flatten().flatten().count();
            passes += 8 + offsets * (3 * kinds.len() - 2);
        }
        (passes * N / 64) as u64 + 8
    }

    /// Returns [`SCALE`] times `repeats` times the ways to place these ships, and adds each
    /// placement's share to `totals`.
    ///
    /// Each ship is given as its kind and the placements that it may use. Equal kinds must be next
    /// to each other.
    pub fn count<const WORDS: usize>(
        &mut self,
        ships: &[(usize, Starts<WORDS>)],
        repeats: u64,
    ) -> u64 {
        let orders = ships.chunk_by(|a, b| a.0 == b.0).map(|same| FACTORIALS[same.len()]);
        let factor = repeats * SCALE / orders.product::<u64>();
        if ships.is_empty() {
            return factor;
        }
        cpu::fastest(
            #[inline(always)]
            || {
                self.load(ships);
                let mut layouts = 0;
                for ship in 0..ships.len() {
                    layouts = self.add_completions(ship, ships.len(), factor as u32);
                }
                layouts
            },
        )
    }

    /// Fills `tables` for these ships.
    #[inline(always)]
    fn load<const WORDS: usize>(&mut self, ships: &[(usize, Starts<WORDS>)]) {
        for (ship, &(kind, starts)) in self.tables.iter_mut().zip(ships) {
            ship.kind = kind;
            ship.placements = Wrapping(starts.len() as i32);
            for (available, starts) in ship.available.iter_mut().zip(starts.by_direction()) {
                unpack(starts, available.lanes_mut());
            }
            if ships.len() == 1 {
                // One ship alone can clash with nothing.
                return;
            }
            let stencil = &self.stencils[kind];
            for layer in 0..stencil.0.len() {
                let mut cover = zeros();
                stencil.spread(layer, &ship.available, &mut cover);
                *ship.cover[layer].lanes_mut() = cover;
            }
        }
        for one in 0..ships.len() {
            for other in 0..ships.len() {
                if let Ok([ship, other_ship]) = self.tables.get_disjoint_mut([one, other]) {
                    self.stencils[ship.kind].gather(&other_ship.cover, &mut ship.clashes[other]);
                }
            }
        }
    }

    /// For each placement of ship `one`, counts the ways to place the others, and adds `factor`
    /// times that to `totals`. Returns the sum of what it added.
    #[inline(always)]
    fn add_completions(&mut self, one: usize, ships: usize, factor: u32) -> u64 {
        let mut completions = [[Wrapping(1); N]; 2];
        for other in (1..ships).map(|step| (one + step) % ships) {
            let placements = self.tables[other].placements;
            for (ways, clashes) in completions.iter_mut().zip(&self.tables[one].clashes[other]) {
                update(ways, clashes, |ways, clashes| ways * (placements - clashes));
            }
        }
        if ships == 3 {
            self.drop_clashing_pairs(one, &mut completions);
        }
        let ship = &self.tables[one];
        let mut layouts = 0;
        for (axis, ways) in completions.iter_mut().enumerate() {
            update(ways, ship.available[axis].lanes(), |ways, available| ways & -available);
            layouts += sum(ways).0 as u64;
            for (total, ways) in self.totals[ship.kind][axis].iter_mut().zip(ways) {
                *total = total.wrapping_add(u64::from(ways.0 as u32) * u64::from(factor));
            }
        }
        layouts * u64::from(factor)
    }

    /// Subtracts, for each placement of ship `one`, the ways in which the other two ships avoid it
    /// but clash with each other.
    #[inline(always)]
    fn drop_clashing_pairs(&mut self, one: usize, completions: &mut ByPlacement<N>) {
        let pair = [(one + 1) % 3, (one + 2) % 3];
        for (side, weights) in self.weights.iter_mut().enumerate() {
            let ship = &self.tables[pair[side]];
            for (axis, weights) in weights.iter_mut().enumerate() {
                *weights.lanes_mut() = ship.clashes[pair[1 - side]][axis];
                update(weights.lanes_mut(), ship.available[axis].lanes(), |clashes, available| {
                    clashes & -available
                });
            }
        }
        let [across, down] = &self.weights[0];
        let all_clashing = sum(across.lanes()) + sum(down.lanes());

        // Count the clashing pairs that also clash with the placement: those in which the first
        // ship does, plus those in which the second does, minus those in which both do.
        let first = &self.tables[pair[0]];
        let second = &self.tables[pair[1]];
        for layer in 0..self.stencils[0].0.len() {
            let mut pairs = *first.cover[layer].lanes();
            update(&mut pairs, second.cover[layer].lanes(), |first, second| -(first * second));
            self.stencils[first.kind].spread(layer, &self.weights[0], &mut pairs);
            self.stencils[second.kind].spread(layer, &self.weights[1], &mut pairs);
            *self.clashing[layer].lanes_mut() = pairs;
        }
        let mut blocked_pairs = [zeros(); 2];
        self.stencils[self.tables[one].kind].gather(&self.clashing, &mut blocked_pairs);
        for (ways, blocked_pairs) in completions.iter_mut().zip(&blocked_pairs) {
            update(ways, blocked_pairs, |ways, blocked_pairs| {
                ways - (all_clashing - blocked_pairs)
            });
        }
    }
}

/// One count. Three ships have under 2^21 completions for a placement, and under 2^31 for a
/// direction, so nothing really wraps. `Wrapping` only removes the overflow checks, which would
/// keep debug builds from using vectors.
type Lane = Wrapping<i32>;
/// A count for every index of the frame. The compiler turns plain loops over these into vector
/// code.
type Lanes<const N: usize> = [Lane; N];
type Padded<const N: usize> = inference::Padded<Lane, N>;

const fn zeros<const N: usize>() -> Lanes<N> {
    [Wrapping(0); N]
}

#[inline(always)]
fn sum<const N: usize>(lanes: &Lanes<N>) -> Lane {
    let mut total = Wrapping(0);
    for &lane in lanes {
        total += lane;
    }
    total
}

/// Writes 1 at the indices in `set` and 0 elsewhere.
#[inline(always)]
fn unpack<const WORDS: usize, const N: usize>(set: Bits<WORDS>, lanes: &mut Lanes<N>) {
    let bytes = set.0.map(u128::to_le_bytes);
    for (eight, &byte) in lanes.as_chunks_mut::<8>().0.iter_mut().zip(bytes.as_flattened()) {
        *eight = BYTE_LANES[usize::from(byte)];
    }
}

/// The eight bits of each byte, as lanes.
static BYTE_LANES: [Lanes<8>; 256] = {
    let mut table = [zeros(); 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = Wrapping((index as i32 / 8) >> (index % 8) & 1);
        index += 1;
    }
    table
};
