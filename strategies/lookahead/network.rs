//! A small fully connected network with two hidden layers.
//!
//! Sums run in a fixed order and use only + and ×, so every processor gets the same bits.

use bytemuck::cast;
use wide::f32x4;

use super::features::{FEATURES, Features};

pub const HIDDEN: usize = 32;

/// The weights in the first and second layers. Each has a row of weights for each input, and then a row of biases.
pub const FIRST: usize = (FEATURES + 1) * HIDDEN;
pub const SECOND: usize = (HIDDEN + 1) * HIDDEN;

#[derive(Clone)]
pub struct Network<const OUTPUTS: usize> {
    pub weights: Vec<f32>,
}

pub struct Activations<const OUTPUTS: usize> {
    #[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only training looks inside"))]
    pub hidden: [[f32; HIDDEN]; 2],
    pub outputs: [f32; OUTPUTS],
}

impl<const OUTPUTS: usize> Network<OUTPUTS> {
    pub const WEIGHTS: usize = FIRST + SECOND + (HIDDEN + 1) * OUTPUTS;

    /// Reads little-endian floats.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let weights: Vec<f32> =
            bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect();
        assert_eq!(weights.len(), Self::WEIGHTS, "the weights are for another shape of network");
        Self { weights }
    }

    #[inline(always)]
    pub fn run(&self, features: &Features) -> Activations<OUTPUTS> {
        let first = hidden_layer(&self.weights[..FIRST], features);
        let second = hidden_layer(&self.weights[FIRST..][..SECOND], &first);
        let rows = self.weights[FIRST + SECOND..].as_chunks::<OUTPUTS>().0;
        let mut outputs = rows[HIDDEN];
        for (row, input) in rows.iter().zip(second) {
            for (output, weight) in outputs.iter_mut().zip(row) {
                *output += weight * input;
            }
        }
        Activations { hidden: [first, second], outputs }
    }
}

/// A number for each hidden unit, four to a register.
pub type HiddenVector = [f32x4; HIDDEN / 4];

#[inline(always)]
fn hidden_layer<const INPUTS: usize>(weights: &[f32], inputs: &[f32; INPUTS]) -> [f32; HIDDEN] {
    let rows = weights.as_chunks::<HIDDEN>().0;
    let mut sums: HiddenVector = cast(rows[INPUTS]);
    for (&row, &input) in rows.iter().zip(inputs) {
        let row: HiddenVector = cast(row);
        let input = f32x4::splat(input);
        for (sum, weights) in sums.iter_mut().zip(row) {
            *sum += weights * input;
        }
    }
    // Negative sums become zero.
    for sum in &mut sums {
        *sum &= sum.simd_gt(f32x4::ZERO);
    }
    cast(sums)
}
