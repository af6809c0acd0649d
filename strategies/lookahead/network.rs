//! A small fully connected network with two hidden layers.
//!
//! Sums run in a fixed order and use only + and ×, so every processor gets the same bits.

use wide::f32x8;

use super::features::{POSITION_FEATURES, PositionFeatures, SHOT_FEATURES, ShotFeatures};
use crate::inference::{Plane, update};

/// Hidden units come in blocks of this many, whose sums fit in the processor's registers.
pub const BLOCK: usize = 48;
pub type Block = Plane<BLOCK>;

/// The start of a file of weights: four letters, the format's version, and the number of inputs.
/// The number of blocks in a hidden layer follows.
const HEADER: [u8; 7] = [b'B', b'S', b'L', b'W', 2, POSITION_FEATURES as u8, SHOT_FEATURES as u8];

/// The weights of one layer, with a column for each hidden unit.
#[derive(Clone)]
pub struct Matrix {
    pub rows: usize,
    /// All the rows of the first block of columns, then all those of the second, and so on.
    pub blocks: Vec<Block>,
}

impl Matrix {
    fn zeros(rows: usize, width: usize) -> Self {
        Self { rows, blocks: vec![Block::ZERO; rows * width] }
    }

    /// Adds to `sums` each row of one block of columns, from `first_row` on, times its input.
    #[inline(always)]
    fn accumulate(&self, block: usize, first_row: usize, inputs: &[f32], sums: &mut [f32; BLOCK]) {
        let rows = &self.blocks[block * self.rows + first_row..][..inputs.len()];
        for row in nonzero(inputs) {
            let input = inputs[row];
            update(sums, &rows[row], |sum, weight| sum + weight * input);
        }
    }

    /// The dot product of one row with a value for each hidden unit.
    #[inline(always)]
    pub fn dot(&self, row: usize, units: &[Block]) -> f32 {
        let mut total = 0.0;
        for (block, units) in units.iter().enumerate() {
            let weights = &self.blocks[block * self.rows + row];
            total += Block::sum_of(|unit| weights[unit] * units[unit]);
        }
        total
    }
}

/// The indices of the values that are not 0, which are about half of a layer's inputs. There must be
/// at most 64 values, in whole eights.
#[inline(always)]
pub fn nonzero(values: &[f32]) -> impl Iterator<Item = usize> + use<> {
    let mut bits = 0u64;
    for (number, &eight) in values.as_chunks::<8>().0.iter().enumerate() {
        bits |= u64::from(f32x8::from(eight).simd_ne(f32x8::ZERO).to_bitmask()) << (8 * number);
    }
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let index = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(index)
    })
}

/// The network has no biases, since one feature of the position is always 1.
#[derive(Clone)]
pub struct Network {
    /// The first layer has a row for each feature of the position, and for each of the shot.
    pub position: Matrix,
    pub shot: Matrix,
    /// A row for each unit of the first layer.
    pub second: Matrix,
    /// A row for each output.
    pub output: Matrix,
}

/// The values of the network's units for one shot.
#[derive(Clone)]
pub struct Activations {
    /// The first layer's sums over the position's features, which all its shots share.
    position_sums: Vec<Block>,
    pub first: Vec<Block>,
    pub second: Vec<Block>,
}

impl Network {
    /// A network of zeros, with `width` blocks in each hidden layer.
    pub fn zeros(width: usize, outputs: usize) -> Self {
        Self {
            position: Matrix::zeros(POSITION_FEATURES, width),
            shot: Matrix::zeros(SHOT_FEATURES, width),
            second: Matrix::zeros(width * BLOCK, width),
            output: Matrix::zeros(outputs, width),
        }
    }

    pub fn width(&self) -> usize {
        self.second.rows / BLOCK
    }

    pub fn matrices(&mut self) -> [&mut Matrix; 4] {
        [&mut self.position, &mut self.shot, &mut self.second, &mut self.output]
    }

    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        let blocks = self.matrices().into_iter().flat_map(|matrix| &mut matrix.blocks);
        blocks.flat_map(|block| &mut block.0)
    }

    /// Reads a file of weights for one output: the header, and then little-endian floats.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let rest = bytes.strip_prefix(&HEADER).expect("the weights are for these features");
        let mut network = Self::zeros(rest[0].into(), 1);
        let floats = rest[1..].as_chunks().0;
        assert_eq!(floats.len(), network.weights().count(), "the weights are whole");
        for (weight, &four) in network.weights().zip(floats) {
            *weight = f32::from_le_bytes(four);
        }
        network
    }

    #[cfg(feature = "train")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = HEADER.to_vec();
        bytes.push(self.width() as u8);
        bytes.extend(self.clone().weights().flat_map(|weight| weight.to_le_bytes()));
        bytes
    }

    pub fn activations(&self) -> Activations {
        let zeros = || vec![Block::ZERO; self.width()];
        Activations { position_sums: zeros(), first: zeros(), second: zeros() }
    }

    /// Prepares `activations` for the shots of a position.
    #[inline(always)]
    pub fn set_position(&self, position: &PositionFeatures, activations: &mut Activations) {
        for (block, position_sums) in activations.position_sums.iter_mut().enumerate() {
            let mut sums = [0.0; BLOCK];
            self.position.accumulate(block, 0, position, &mut sums);
            position_sums.0 = sums;
        }
    }

    /// Works out the hidden layers for one shot, after [`set_position`](Self::set_position).
    #[inline(always)]
    pub fn set_shot(&self, shot: &ShotFeatures, activations: &mut Activations) {
        let Activations { position_sums, first, second } = activations;
        for (block, units) in first.iter_mut().enumerate() {
            let mut sums = position_sums[block].0;
            self.shot.accumulate(block, 0, shot, &mut sums);
            update(units, &sums, |_, sum| rectify(sum));
        }
        for (block, units) in second.iter_mut().enumerate() {
            let mut sums = [0.0; BLOCK];
            for (number, inputs) in first.iter().enumerate() {
                self.second.accumulate(block, number * BLOCK, &inputs.0, &mut sums);
            }
            update(units, &sums, |_, sum| rectify(sum));
        }
    }

    /// One output, after [`set_shot`](Self::set_shot).
    #[inline(always)]
    pub fn output(&self, output: usize, activations: &Activations) -> f32 {
        self.output.dot(output, &activations.second)
    }
}

/// The ReLU function.
#[inline(always)]
fn rectify(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    /// The slow twin of one layer, before it is rectified.
    fn plain_sums(matrix: &Matrix, inputs: &[f32]) -> Vec<f32> {
        let units = matrix.blocks.len() / matrix.rows * BLOCK;
        let weight =
            |row: usize, unit: usize| matrix.blocks[unit / BLOCK * matrix.rows + row][unit % BLOCK];
        let sum = |unit| (0..matrix.rows).map(|row| inputs[row] * weight(row, unit)).sum();
        (0..units).map(sum).collect()
    }

    #[test]
    fn it_matches_plain_matrix_products() {
        let mut rng = Rng::new(1);
        // A third of these are 0, which the fast code skips.
        let mut draw = || (rng.below(3) as f32 - 1.0) * (1 + rng.below(4)) as f32 / 4.0;
        for width in [1, 2] {
            let mut network = Network::zeros(width, 1);
            for weight in network.weights() {
                *weight = draw();
            }
            let position = std::array::from_fn(|_| draw());
            let shot = std::array::from_fn(|_| draw());
            let mut activations = network.activations();
            network.set_position(&position, &mut activations);
            network.set_shot(&shot, &mut activations);

            let shared = plain_sums(&network.position, &position);
            let own = plain_sums(&network.shot, &shot);
            let first: Vec<f32> = shared.iter().zip(own).map(|(a, b)| (a + b).max(0.0)).collect();
            let second = plain_sums(&network.second, &first);
            let weights = network.output.blocks.iter().flat_map(|block| block.0);
            let output: f32 = second.iter().zip(weights).map(|(a, b)| a.max(0.0) * b).sum();
            assert_ne!(output, 0.0);
            assert_eq!(network.output(0, &activations), output);
        }
    }
}
