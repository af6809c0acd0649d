//! Estimates how unhit ships block each other, by belief propagation between pairs of them.
//!
//! Each ship sends every other a message: for each placement of the receiver, the chance that the
//! sender does not clash with it. For two ships, one round of messages is exact. For more, the
//! result is close unless the board is nearly full.

use crate::inference::Placements;
use crate::inference::stencil::{LAYERS, Stencil};

/// Floats are added this many at a time, in a fixed order, so every processor gets the same sums.
const LANES: usize = 16;
/// The floor on a message. It keeps every placement possible, since the estimate may be wrong.
const MIN_CLEAR_CHANCE: f32 = 1e-4;

/// A number for each placement of one kind: first those across, by start, and then those down.
pub(super) type PlacementWeights = Vec<f32>;

pub(super) struct Propagation {
    /// The frame's area, rounded up to a multiple of [`LANES`].
    pub area: usize,
    stencils: Vec<Stencil>,
    /// Input: by kind, each placement's chance if there were no other ships. They must sum to 1.
    pub priors: Vec<PlacementWeights>,
    /// Output: by kind, each placement's chance given the other ships. They sum to 1.
    pub marginals: Vec<PlacementWeights>,
    /// Input: `other_ships[k][j]` is the expected number of other unhit ships of kind j, given that
    /// a ship of kind k is unhit.
    pub other_ships: Vec<Vec<f32>>,
    /// The messages: `clear[k][j]` has, for each placement of kind k, the chance that a ship of
    /// kind j does not clash with it.
    clear: Vec<Vec<PlacementWeights>>,
    /// The messages for the next round.
    next_clear: Vec<Vec<PlacementWeights>>,
    /// Output: `apart[k][j]` is the chance that a ship of kind k and one of kind j do not clash.
    pub apart: Vec<Vec<f32>>,
    /// The sender's chances in each direction. Each direction follows an `area` of zeros, so that
    /// it can be read at an offset.
    sender: Vec<f32>,
    /// The sender's cover of each layer, with an `area` of zeros after each for the same reason.
    layers: Vec<f32>,
}

impl Propagation {
    pub fn new<const WORDS: usize>(placements: &Placements<WORDS>) -> Self {
        let area = placements.frame.area.next_multiple_of(LANES);
        let kinds = placements.kinds.len();
        let by_kind = vec![vec![0.0; 2 * area]; kinds];
        Self {
            area,
            stencils: (0..kinds).map(|kind| Stencil::new(placements, kind)).collect(),
            other_ships: vec![vec![0.0; kinds]; kinds],
            clear: vec![by_kind.clone(); kinds],
            next_clear: vec![by_kind.clone(); kinds],
            apart: vec![vec![1.0; kinds]; kinds],
            priors: by_kind.clone(),
            marginals: by_kind,
            sender: vec![0.0; 4 * area],
            layers: vec![0.0; 2 * LAYERS.len() * area],
        }
    }

    /// Computes `marginals` and `apart` for these kinds, from `priors` and `other_ships`.
    #[inline(always)]
    pub fn run(&mut self, kinds: &[usize], rounds: usize) {
        for &kind in kinds {
            self.marginals[kind].copy_from_slice(&self.priors[kind]);
            self.apart[kind].fill(1.0);
        }
        for round in 0..rounds {
            for &sender in kinds {
                let mut is_spread = false;
                for &receiver in kinds {
                    if self.other_ships[receiver][sender] == 0.0 {
                        continue;
                    }
                    // In the first round, a sender's layers are the same for every receiver.
                    if round > 0 || !is_spread {
                        self.spread(sender, (round > 0).then_some(receiver));
                        is_spread = true;
                    }
                    self.gather(sender, receiver);
                }
            }
            std::mem::swap(&mut self.clear, &mut self.next_clear);
            for &kind in kinds {
                self.update_marginals(kind, kinds);
            }
        }
    }

    /// Fills `layers` with where a ship of this kind lies. The effect of the receiver's last
    /// message is divided out, so that it is not sent back to the receiver.
    #[inline(always)]
    fn spread(&mut self, kind: usize, receiver: Option<usize>) {
        let area = self.area;
        let mut total = 0.0;
        for axis in 0..2 {
            let weights = &mut self.sender[(2 * axis + 1) * area..][..area];
            weights.copy_from_slice(&self.marginals[kind][axis * area..][..area]);
            if let Some(receiver) = receiver {
                let presence = self.other_ships[kind][receiver].min(1.0);
                for (weight, clear) in
                    weights.iter_mut().zip(&self.clear[kind][receiver][axis * area..])
                {
                    *weight /= 1.0 - presence * (1.0 - clear);
                }
            }
            total += sum(weights);
        }
        let scale = 1.0 / total.max(f32::MIN_POSITIVE);
        for (layer, offsets) in self.stencils[kind].0.iter().enumerate() {
            let chunks = self.layers[2 * layer * area..][..area].as_chunks_mut::<LANES>().0;
            for (chunk, sums) in chunks.iter_mut().enumerate() {
                let mut cover = [0.0; LANES];
                for (axis, offsets) in offsets.iter().enumerate() {
                    let start = (2 * axis + 1) * area + chunk * LANES;
                    for &offset in offsets {
                        add(&mut cover, &self.sender[start - offset as usize..]);
                    }
                }
                let scale = if LAYERS[layer].adds { scale } else { -scale };
                *sums = cover.map(|lane| scale * lane);
            }
        }
    }

    /// Computes a message from `layers`, which [`spread`](Self::spread) has filled for the sender.
    #[inline(always)]
    fn gather(&mut self, sender: usize, receiver: usize) {
        let area = self.area;
        let clear = &mut self.next_clear[receiver][sender];
        for (axis, clear) in clear.chunks_exact_mut(area).enumerate() {
            for (chunk, clear) in clear.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let mut clash = [0.0; LANES];
                for (layer, offsets) in self.stencils[receiver].0.iter().enumerate() {
                    let start = 2 * layer * area + chunk * LANES;
                    for &offset in &offsets[axis] {
                        add(&mut clash, &self.layers[start + offset as usize..]);
                    }
                }
                *clear = clash.map(|lane| {
                    if lane < 1.0 - MIN_CLEAR_CHANCE { 1.0 - lane } else { MIN_CLEAR_CHANCE }
                });
            }
        }
        self.apart[receiver][sender] = dot(clear, &self.marginals[receiver]);
    }

    /// Multiplies a kind's prior by the message from each other ship.
    #[inline(always)]
    fn update_marginals(&mut self, kind: usize, kinds: &[usize]) {
        let marginals = &mut self.marginals[kind];
        marginals.copy_from_slice(&self.priors[kind]);
        for &other in kinds {
            // The number of ships is an expectation, so the last one may count only in part.
            let mut ships = self.other_ships[kind][other];
            while ships > 0.0 {
                let presence = ships.min(1.0);
                for (marginal, clear) in marginals.iter_mut().zip(&self.clear[kind][other]) {
                    *marginal *= 1.0 - presence * (1.0 - clear);
                }
                ships -= 1.0;
            }
            normalise(marginals);
        }
    }
}

#[inline(always)]
fn add(sums: &mut [f32; LANES], more: &[f32]) {
    let more = &more[..LANES];
    for lane in 0..LANES {
        sums[lane] += more[lane];
    }
}

#[inline(always)]
fn sum(values: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for chunk in values.as_chunks::<LANES>().0 {
        add(&mut sums, chunk);
    }
    sums.iter().sum()
}

#[inline(always)]
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (one, other) in one.as_chunks::<LANES>().0.iter().zip(other.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += one[lane] * other[lane];
        }
    }
    sums.iter().sum()
}

/// Scales the weights so that they sum to 1. Returns their sum before scaling.
#[inline(always)]
pub(super) fn normalise(weights: &mut [f32]) -> f32 {
    let total = sum(weights);
    let scale = 1.0 / total.max(f32::MIN_POSITIVE);
    for weight in weights {
        *weight *= scale;
    }
    total
}
