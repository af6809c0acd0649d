//! How unhit ships push each other aside, by belief propagation between pairs of them.
//!
//! One ship tells another, for each of the other's placements, its chance of staying clear of it.
//! For two ships one round of that is exact. For more it is close, until the board is nearly full.

use crate::inference::Placements;
use crate::inference::stencil::{LAYERS, Stencil};

const LANES: usize = 16;
/// No placement is ever quite ruled out, since the estimate might be wrong.
const MIN_CLEAR_CHANCE: f32 = 1e-4;

/// A number for each placement of one kind: those across by start, and then those down.
pub(super) type PlacementWeights = Vec<f32>;

pub(super) struct Propagation {
    /// The frame's area, rounded up to whole vectors.
    pub area: usize,
    stencils: Vec<Stencil>,
    /// By kind, the weights before crowding. They must sum to 1.
    pub priors: Vec<PlacementWeights>,
    /// By kind, the chances with crowding. They sum to 1.
    pub marginals: Vec<PlacementWeights>,
    /// `company[k][j]`: how many other ships of kind j are unhit, given that one of kind k is.
    pub other_ships: Vec<Vec<f32>>,
    /// `clear[k][j]`: a ship of kind j's chance of staying clear of each placement of kind k.
    clear: Vec<Vec<PlacementWeights>>,
    next_clear: Vec<Vec<PlacementWeights>>,
    /// `apart[k][j]`: the chance that two such ships do not clash.
    pub apart: Vec<Vec<f32>>,
    /// Both directions, and the layers, with an `area` of zeros around each.
    sender: Vec<f32>,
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

    /// Works out `beliefs` and `apart` for these kinds, from `base` and `company`.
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
                    // In the first round a ship tells every other the same.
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

    /// Lays out where the sender would be, were it not for the receiver.
    #[inline(always)]
    fn spread(&mut self, kind: usize, receiver: Option<usize>) {
        let area = self.area;
        let mut total = 0.0;
        for way in 0..2 {
            let weights = &mut self.sender[(2 * way + 1) * area..][..area];
            weights.copy_from_slice(&self.marginals[kind][way * area..][..area]);
            if let Some(receiver) = receiver {
                let presence = self.other_ships[kind][receiver].min(1.0);
                for (weight, clear) in
                    weights.iter_mut().zip(&self.clear[kind][receiver][way * area..])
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
                for (way, offsets) in offsets.iter().enumerate() {
                    let start = (2 * way + 1) * area + chunk * LANES;
                    for &offset in offsets {
                        add(&mut cover, &self.sender[start - offset as usize..]);
                    }
                }
                let scale = if LAYERS[layer].adds { scale } else { -scale };
                *sums = cover.map(|lane| scale * lane);
            }
        }
    }

    #[inline(always)]
    fn gather(&mut self, sender: usize, receiver: usize) {
        let area = self.area;
        let clear = &mut self.next_clear[receiver][sender];
        for (way, clear) in clear.chunks_exact_mut(area).enumerate() {
            for (chunk, clear) in clear.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let mut clash = [0.0; LANES];
                for (layer, offsets) in self.stencils[receiver].0.iter().enumerate() {
                    let start = 2 * layer * area + chunk * LANES;
                    for &offset in &offsets[way] {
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

    #[inline(always)]
    fn update_marginals(&mut self, kind: usize, kinds: &[usize]) {
        let marginals = &mut self.marginals[kind];
        marginals.copy_from_slice(&self.priors[kind]);
        for &other in kinds {
            // A ship that may be there or not counts in part.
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

/// Scales the weights to sum to 1, and returns their sum before.
#[inline(always)]
pub(super) fn normalise(weights: &mut [f32]) -> f32 {
    let total = sum(weights);
    let scale = 1.0 / total.max(f32::MIN_POSITIVE);
    for weight in weights {
        *weight *= scale;
    }
    total
}
