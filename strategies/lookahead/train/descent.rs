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
            row.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope * input);
        }
        let back = |row: &[f32; OUTPUTS]| {
            row.iter().zip(slopes).map(|(weight, slope)| weight * slope).sum()
        };
        let slopes = pass_back(&self.weights[FIRST + SECOND..], second, back);
        add_layer(&mut gradient[FIRST..], first, slopes);
        let back = |&row: &[f32; HIDDEN]| {
            let products = cast::<_, HiddenVector>(row).into_iter().zip(slopes);
            let sums =
                products.fold(f32x4::ZERO, |sums, (weights, slopes)| sums + weights * slopes);
            sums.to_array().into_iter().sum()
        };
        add_layer(gradient, features, pass_back(&self.weights[FIRST..], first, back));
    }
}

#[inline(always)]
fn add_layer(gradient: &mut [f32], inputs: &[f32], slopes: HiddenVector) {
    for (row, &input) in
        gradient.as_chunks_mut::<HIDDEN>().0.iter_mut().zip(inputs.iter().chain(&[1.0]))
    {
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

/// Kingma and Ba's Adam.
pub(super) struct Adam {
    /// For each weight, running means of its gradient and of the square.
    moments: Vec<[f32; 2]>,
    /// How much of each mean is still the zero that it began with.
    unfilled: [f32; 2],
}

impl Adam {
    const DECAY: [f32; 2] = [0.9, 0.995];

    pub fn new(weights: usize) -> Self {
        Self { moments: vec![[0.0; 2]; weights], unfilled: [1.0; 2] }
    }

    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        self.unfilled = [0, 1].map(|order| self.unfilled[order] * Self::DECAY[order]);
        for ((weight, moments), &slope) in weights.iter_mut().zip(&mut self.moments).zip(gradient) {
            for (order, sample) in [slope, slope * slope].into_iter().enumerate() {
                moments[order] += (1.0 - Self::DECAY[order]) * (sample - moments[order]);
            }
            let [mean, square] = [0, 1].map(|order| moments[order] / (1.0 - self.unfilled[order]));
            *weight -= rate * mean / (square.sqrt() + 1e-6);
        }
    }
}
