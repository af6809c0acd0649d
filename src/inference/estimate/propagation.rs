//! Estimates how unhit ships block each other, by belief propagation between pairs of them.
//!
//! Each ship sends every other a message: for each placement of the receiver, the chance that the
//! sender does not clash with it. For two ships, one round of messages is exact. For more, the
//! result is close unless the board is nearly full.
//!
//! A footprint is a row of *slices*, one for each step along the ship. A sender that clashes with
//! it has a first slice that it overlaps. So the chance of a clash is a sum over the slices, which
//! is worked out for all placements at once.

use crate::inference::{Padded, Placements, Plane, update};

/// The floor on a message. It keeps every placement possible, since the estimate may be wrong.
const MIN_CLEAR_CHANCE: f32 = 1e-4;
/// A product of more messages than this could underflow.
const SAFE_FACTORS: usize = 5;

/// A number for each placement of one kind, by direction and start.
pub(super) type ByPlacement<const N: usize> = [Plane<N>; 2];

pub(super) struct Propagation<const N: usize> {
    /// The distance between neighbouring indices, across and down.
    steps: [isize; 2],
    margin: usize,
    /// By kind, the slices in a footprint.
    slices: Vec<usize>,
    /// Input: by kind, each placement's chance if there were no other ships. They must sum to 1.
    pub priors: Vec<ByPlacement<N>>,
    /// Output: by kind, each placement's chance given the other ships. They sum to 1.
    pub marginals: Vec<ByPlacement<N>>,
    /// Input: `other_ships[k][j]` is the expected number of other unhit ships of kind j, given that
    /// a ship of kind k is unhit.
    pub other_ships: Vec<Vec<f32>>,
    /// The messages: `clear[k][j]` has, for each placement of kind k, the chance that a ship of
    /// kind j does not clash with it.
    clear: Vec<Vec<ByPlacement<N>>>,
    /// The messages for the next round.
    next_clear: Vec<Vec<ByPlacement<N>>>,
    /// Output: `apart[k][j]` is the chance that a ship of kind k and one of kind j do not clash.
    pub apart: Vec<Vec<f32>>,
    sender: Box<Sender<N>>,
}

/// Where the sender of a message lies.
struct Sender<const N: usize> {
    /// The weight of each placement.
    weights: [Padded<f32, N>; 2],
    /// 1 divided by the sum of `weights`.
    scale: f32,
    /// By the receiver's direction, the weight that overlaps the slice at each index.
    overlapping: ByPlacement<N>,
    /// The part of `overlapping` that does not overlap the slice before.
    entering: [Padded<f32, N>; 2],
    /// The parts of `entering` from placements that are parallel to the receiver, and that cross it.
    parallel: Padded<f32, N>,
    crossing: Padded<f32, N>,
}

impl<const N: usize> Propagation<N> {
    pub fn new<const WORDS: usize>(placements: &Placements<WORDS>) -> Self {
        let frame = placements.frame;
        let kinds = placements.kinds.len();
        let by_kind = vec![[Plane::ZERO; 2]; kinds];
        Self {
            steps: [1, frame.stride as isize],
            margin: frame.margin,
            slices: placements.kinds.iter().map(|kind| kind.length + frame.margin).collect(),
            other_ships: vec![vec![0.0; kinds]; kinds],
            clear: vec![by_kind.clone(); kinds],
            next_clear: vec![by_kind.clone(); kinds],
            apart: vec![vec![1.0; kinds]; kinds],
            priors: by_kind.clone(),
            marginals: by_kind,
            sender: Box::new(Sender {
                weights: [Padded::zeros(); 2],
                scale: 0.0,
                overlapping: [Plane::ZERO; 2],
                entering: [Padded::zeros(); 2],
                parallel: Padded::zeros(),
                crossing: Padded::zeros(),
            }),
        }
    }

    /// Computes `marginals` and `apart` for these kinds, from `priors` and `other_ships`.
    #[inline(always)]
    pub fn run(&mut self, kinds: &[usize], rounds: usize) {
        for &kind in kinds {
            self.apart[kind].fill(1.0);
        }
        for round in 0..rounds {
            for &sender in kinds {
                let mut is_spread = false;
                for &receiver in kinds {
                    if self.other_ships[receiver][sender] == 0.0 {
                        continue;
                    }
                    // In the first round, a sender tells every receiver the same.
                    if round > 0 || !is_spread {
                        self.load_sender(sender, (round > 0).then_some(receiver));
                        self.spread(sender);
                        is_spread = true;
                    }
                    self.gather(sender, receiver);
                    if round + 1 == rounds {
                        let chances = if round == 0 { &self.priors } else { &self.marginals };
                        self.apart[receiver][sender] =
                            dot(&self.next_clear[receiver][sender], &chances[receiver]);
                    }
                }
            }
            std::mem::swap(&mut self.clear, &mut self.next_clear);
            for &kind in kinds {
                self.update_marginals(kind, kinds);
            }
        }
    }

    /// Sets the sender's weights. The effect of the receiver's last message is divided out, so that
    /// it is not sent back to the receiver. With no receiver, there has been no message yet.
    #[inline(always)]
    fn load_sender(&mut self, kind: usize, receiver: Option<usize>) {
        let sender = &mut *self.sender;
        let Some(receiver) = receiver else {
            for (weights, priors) in sender.weights.iter_mut().zip(&self.priors[kind]) {
                *weights.lanes_mut() = priors.0;
            }
            sender.scale = 1.0;
            return;
        };
        let presence = self.other_ships[kind][receiver].min(1.0);
        for (axis, weights) in sender.weights.iter_mut().enumerate() {
            let mut lanes = self.marginals[kind][axis].0;
            update(&mut lanes, &self.clear[kind][receiver][axis], |marginal, clear| {
                marginal / (1.0 - presence * (1.0 - clear))
            });
            *weights.lanes_mut() = lanes;
        }
        let [across, down] = &sender.weights;
        let total = Plane::<N>::sum_of(|index| across.lanes()[index] + down.lanes()[index]);
        sender.scale = 1.0 / total.max(f32::MIN_POSITIVE);
    }

    /// Works out which slices the sender overlaps, if it is of this kind.
    #[inline(always)]
    fn spread(&mut self, kind: usize) {
        let sender = &mut *self.sender;
        let slices = self.slices[kind];
        let margin = self.margin;
        for axis in 0..2 {
            let along = self.steps[axis];
            let side = self.steps[1 - axis];
            let far_side = margin as isize * side;
            let mut sums = [0.0; N];
            sender.weights[axis].add_window(&mut sums, far_side, -side, 1 + 2 * margin);
            *sender.parallel.lanes_mut() = sums;
            let mut sums = [0.0; N];
            sender.weights[1 - axis].add_window(&mut sums, far_side, -side, slices + margin);
            *sender.crossing.lanes_mut() = sums;
            update(&mut sums, sender.parallel.lanes(), |sum, more| sum + more);
            *sender.entering[axis].lanes_mut() = sums;
            sender.parallel.add_window(&mut sums, -along, -along, slices - 1);
            sender.crossing.add_window(&mut sums, -along, -along, margin);
            sender.overlapping[axis].0 = sums;
        }
    }

    /// Computes a message, once [`spread`](Self::spread) has run for its sender.
    #[inline(always)]
    fn gather(&mut self, sender: usize, receiver: usize) {
        let scale = self.sender.scale;
        for (axis, clear) in self.next_clear[receiver][sender].iter_mut().enumerate() {
            let along = self.steps[axis];
            let later_slices = self.slices[receiver] - 1;
            let mut clashing = self.sender.overlapping[axis].0;
            self.sender.entering[axis].add_window(&mut clashing, along, along, later_slices);
            update(clear, &clashing, |_, clashing| {
                let chance = 1.0 - scale * clashing;
                if chance > MIN_CLEAR_CHANCE { chance } else { MIN_CLEAR_CHANCE }
            });
        }
    }

    /// Multiplies a kind's prior by the message from each other ship.
    #[inline(always)]
    fn update_marginals(&mut self, kind: usize, kinds: &[usize]) {
        let marginals = &mut self.marginals[kind];
        *marginals = self.priors[kind];
        let mut factors = 0;
        for &other in kinds {
            // The number of ships is an expectation, so the last one may count only in part.
            let mut ships = self.other_ships[kind][other];
            while ships > 0.0 {
                let presence = ships.min(1.0);
                let absence = 1.0 - presence;
                for (marginals, clear) in marginals.iter_mut().zip(&self.clear[kind][other]) {
                    update(marginals, clear, |marginal, clear| {
                        marginal * (absence + presence * clear)
                    });
                }
                ships -= 1.0;
                factors += 1;
                if factors % SAFE_FACTORS == 0 {
                    normalise(marginals);
                }
            }
        }
        if factors % SAFE_FACTORS != 0 {
            normalise(marginals);
        }
    }
}

#[inline(always)]
fn dot<const N: usize>(one: &ByPlacement<N>, other: &ByPlacement<N>) -> f32 {
    Plane::<N>::sum_of(|index| one[0][index] * other[0][index] + one[1][index] * other[1][index])
}

/// Scales the weights so that they sum to 1. Returns their sum before scaling.
#[inline(always)]
pub(super) fn normalise<const N: usize>([across, down]: &mut ByPlacement<N>) -> f32 {
    let total = Plane::<N>::sum_of(|index| across[index] + down[index]);
    let scale = 1.0 / total.max(f32::MIN_POSITIVE);
    across.scale(scale);
    down.scale(scale);
    total
}
