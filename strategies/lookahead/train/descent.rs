//! Gradients of the network, and the steps taken down them.

use bytemuck::cast;
use wide::f32x4;

use crate::Rng;
use crate::strategies::lookahead::features::{FEATURES, Features};
use crate::strategies::lookahead::network::{
    Activations, FIRST, HIDDEN, HiddenVector, Network, SECOND,
};

impl<const OUTPUTS: usize> Network<OUTPUTS> {
    /// Random hidden layers under an output layer of zeros.
    pub(super) fn untrained(rng: &mut Rng) -> Self {
        let mut weights = vec![0.0; Self::WEIGHTS];
        for (start, inputs) in [(0, FEATURES), (FIRST, HIDDEN)] {
            let reach = (4.0 / inputs as f32).sqrt();
            weights[start..][..inputs * HIDDEN].fill_with(|| reach * (2.0 * uniform(rng) - 1.0));
        }
        Self { weights }
    }

    /// Adds to `gradient` that of the outputs' sum, weighted by `slopes`.
    #[inline(always)]
    pub(super) fn add_gradient(
        &self,
        (features, activations): &(Features, Activations<OUTPUTS>),
        slopes: [f32; OUTPUTS],
        gradient: &mut [f32],
    ) {
        let [first, second] = &activations.hidden;
        let last_rows = gradient[FIRST + SECOND..].as_chunks_mut::<OUTPUTS>().0;
        for (row, input) in last_rows.iter_mut().zip(second.iter().chain(&[1.0])) {
            for (sum, slope) in row.iter_mut().zip(slopes) {
                *sum += slope * input;
            }
        }
        let from_outputs = |row: &[f32; OUTPUTS]| {
            row.iter().zip(slopes).map(|(weight, slope)| weight * slope).sum()
        };
        let second_slopes = pass_back(&self.weights[FIRST + SECOND..], second, from_outputs);
        add_layer(&mut gradient[FIRST..], first, second_slopes);

        let from_second = |&row: &[f32; HIDDEN]| dot(cast(row), second_slopes);
        let first_slopes = pass_back(&self.weights[FIRST..], first, from_second);
        add_layer(gradient, features, first_slopes);
    }
}

#[inline(always)]
fn dot(weights: HiddenVector, slopes: HiddenVector) -> f32 {
    let mut sums = f32x4::ZERO;
    for (weights, slopes) in weights.into_iter().zip(slopes) {
        sums += weights * slopes;
    }
    sums.to_array().into_iter().sum()
}

/// Adds one hidden layer's share. Its biases count as weights on a last input of 1.
#[inline(always)]
fn add_layer(gradient: &mut [f32], inputs: &[f32], slopes: HiddenVector) {
    let rows = gradient.as_chunks_mut::<HIDDEN>().0;
    for (row, &input) in rows.iter_mut().zip(inputs.iter().chain(&[1.0])) {
        for (four, slopes) in row.as_chunks_mut::<4>().0.iter_mut().zip(slopes) {
            *four = (f32x4::from(*four) + slopes * f32x4::splat(input)).to_array();
        }
    }
}

/// The slope at each hidden unit, from its row of outgoing weights. An idle unit has none.
#[inline(always)]
fn pass_back<const OUTPUTS: usize>(
    weights: &[f32],
    units: &[f32; HIDDEN],
    slope: impl Fn(&[f32; OUTPUTS]) -> f32,
) -> HiddenVector {
    let mut slopes = [0.0; HIDDEN];
    for ((each, row), &unit) in slopes.iter_mut().zip(weights.as_chunks().0).zip(units) {
        *each = slope(row) * f32::from(unit > 0.0);
    }
    cast(slopes)
}

/// From 0 up to 1.
pub(super) fn uniform(rng: &mut Rng) -> f32 {
    rng.below(1 << 24) as f32 / (1 << 24) as f32
}

/// Running means of a weight's slope, and of its square.
#[derive(Clone, Copy)]
struct Moments {
    mean: f32,
    square: f32,
}

/// Kingma and Ba's Adam.
pub(super) struct Adam {
    by_weight: Vec<Moments>,
    /// How much of each running mean is still the zero that it began with.
    unfilled: Moments,
}

impl Adam {
    const DECAY: Moments = Moments { mean: 0.9, square: 0.995 };

    pub fn new(weights: usize) -> Self {
        Self {
            by_weight: vec![Moments { mean: 0.0, square: 0.0 }; weights],
            unfilled: Moments { mean: 1.0, square: 1.0 },
        }
    }

    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        self.unfilled.mean *= Self::DECAY.mean;
        self.unfilled.square *= Self::DECAY.square;
        for ((weight, moments), &slope) in weights.iter_mut().zip(&mut self.by_weight).zip(gradient)
        {
            moments.mean += (1.0 - Self::DECAY.mean) * (slope - moments.mean);
            moments.square += (1.0 - Self::DECAY.square) * (slope * slope - moments.square);
            let mean = moments.mean / (1.0 - self.unfilled.mean);
            let square = moments.square / (1.0 - self.unfilled.square);
            *weight -= rate * mean / (square.sqrt() + 1e-6);
        }
    }
}
