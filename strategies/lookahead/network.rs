//! A small fully connected network with two hidden layers.
//!
//! Sums run in a fixed order and use only + and ×, so every processor gets the same bits.

use super::features::{FEATURES, POSITION_FEATURES, PositionFeatures, ShotFeatures};

pub const HIDDEN: usize = 48;

/// The number of weights in the first layer: a row for each input, then a row of biases.
pub const FIRST: usize = (FEATURES + 1) * HIDDEN;
/// The number of weights in the second layer.
pub const SECOND: usize = (HIDDEN + 1) * HIDDEN;

/// The start of a file of weights: four letters, the format's version, and the network's shape.
const HEADER: [u8; 8] = [b'B', b'S', b'L', b'W', 1, FEATURES as u8, HIDDEN as u8, HIDDEN as u8];

/// A number for each hidden unit.
pub type HiddenLayer = [f32; HIDDEN];

/// The weights of all three layers. The last layer has a row for each output, then their biases.
#[derive(Clone)]
pub struct Network<const OUTPUTS: usize> {
    pub weights: Vec<f32>,
}

/// The values of the network's units for one input.
#[derive(Clone)]
pub struct Activations<const OUTPUTS: usize> {
    #[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only training looks inside"))]
    pub hidden: [HiddenLayer; 2],
    pub outputs: [f32; OUTPUTS],
}

impl<const OUTPUTS: usize> Network<OUTPUTS> {
    pub const WEIGHTS: usize = FIRST + SECOND + (HIDDEN + 1) * OUTPUTS;

    /// Reads a file of weights: the header, and then little-endian floats.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let floats =
            bytes.strip_prefix(&HEADER).expect("the weights are for this shape of network");
        let weights: Vec<f32> =
            floats.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect();
        assert_eq!(weights.len(), Self::WEIGHTS, "the weights are whole");
        Self { weights }
    }

    #[cfg(feature = "train")]
    pub fn to_bytes(&self) -> Vec<u8> {
        HEADER
            .into_iter()
            .chain(self.weights.iter().flat_map(|weight| weight.to_le_bytes()))
            .collect()
    }

    #[inline(always)]
    pub fn rows(&self) -> &[HiddenLayer] {
        self.weights.as_chunks().0
    }

    /// The first layer's sums over the position's features. All shots in a position share them.
    #[inline(always)]
    pub fn position_sums(&self, position: &PositionFeatures) -> HiddenLayer {
        accumulate(self.rows()[FEATURES], self.rows(), position)
    }

    /// Runs the network on one shot, given the [`position_sums`](Self::position_sums).
    #[inline(always)]
    pub fn run(&self, position_sums: &HiddenLayer, shot: &ShotFeatures) -> Activations<OUTPUTS> {
        let rows = self.rows();
        let first = rectify(accumulate(*position_sums, &rows[POSITION_FEATURES..], shot));
        let rows = &rows[FEATURES + 1..];
        let second = rectify(accumulate(rows[HIDDEN], rows, &first));
        let biases = &self.weights[Self::WEIGHTS - OUTPUTS..];
        let outputs =
            std::array::from_fn(|output| biases[output] + dot(&rows[HIDDEN + 1 + output], &second));
        Activations { hidden: [first, second], outputs }
    }
}

/// Adds each row, multiplied by its input, to `sums`.
#[inline(always)]
fn accumulate(mut sums: HiddenLayer, rows: &[HiddenLayer], inputs: &[f32]) -> HiddenLayer {
    for (row, &input) in rows.iter().zip(inputs) {
        for unit in 0..HIDDEN {
            sums[unit] += row[unit] * input;
        }
    }
    sums
}

/// Replaces negative values with 0 (the ReLU function).
#[inline(always)]
fn rectify(mut sums: HiddenLayer) -> HiddenLayer {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    sums
}

/// The dot product, summed in eight lanes so that it can use vector instructions.
#[inline(always)]
pub fn dot(one: &HiddenLayer, other: &HiddenLayer) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += one[lane] * other[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}
