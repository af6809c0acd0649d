//! The SOAP optimiser (Vyas and others, 2024).
//!
//! Many features rise and fall together, and Adam is slow to learn from their differences. SOAP runs
//! Adam in axes along which the gradient's rows, and its columns, are uncorrelated.

use crate::cpu;
use crate::inference::update;
use crate::strategies::lookahead::network::{BLOCK, Matrix};

/// The weight of the past in the running means of the gradient, and of its squares and products.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.99;
const STEPS_PER_TURN: u64 = 20;

/// A matrix as a list of rows.
type Table = Vec<Vec<f32>>;

/// The optimiser for one matrix of weights.
pub(super) struct Optimiser {
    rows: Axes,
    columns: Axes,
    /// The running mean of the gradient.
    mean: Table,
    /// The running mean of the gradient's squares, in the turned axes.
    squares: Table,
    steps: u64,
    /// The shares of `mean` and `squares` that still come from their starting values of 0.
    unfilled: [f32; 2],
}

/// The axes for the rows of a matrix, or for its columns.
struct Axes {
    /// The running mean of the products of each two rows of the gradient.
    products: Table,
    /// Nearly the eigenvectors of `products`.
    axes: Table,
}

impl Optimiser {
    pub fn new(weights: &Matrix) -> Self {
        let columns = weights.blocks.len() / weights.rows * BLOCK;
        let zeros = vec![vec![0.0; columns]; weights.rows];
        Self {
            rows: Axes::new(weights.rows),
            columns: Axes::new(columns),
            mean: zeros.clone(),
            squares: zeros,
            steps: 0,
            unfilled: [1.0; 2],
        }
    }

    pub fn step(&mut self, weights: &mut Matrix, gradient: &Matrix, rate: f32) {
        let row = |row| gradient.blocks[row..].iter().step_by(gradient.rows).flat_map(|it| it.0);
        let gradient: Table = (0..gradient.rows).map(|number| row(number).collect()).collect();
        let transposed = transpose(&gradient);
        blend(&mut self.rows.products, &product(&gradient, &transposed), SQUARE_DECAY);
        blend(&mut self.columns.products, &product(&transposed, &gradient), SQUARE_DECAY);
        if self.steps.is_multiple_of(STEPS_PER_TURN) {
            self.rows.turn();
            self.columns.turn();
        }
        self.steps += 1;
        self.unfilled = [self.unfilled[0] * MEAN_DECAY, self.unfilled[1] * SQUARE_DECAY];
        // A share that goes on shrinking would become subnormal, and slow.
        self.unfilled = self.unfilled.map(|share| share.max(1e-9));

        let column_axes = transpose(&self.columns.axes);
        let turned = |table: &Table| product(&product(&self.rows.axes, table), &column_axes);
        let mut squares = turned(&gradient);
        for slope in squares.iter_mut().flatten() {
            *slope *= *slope;
        }
        blend(&mut self.squares, &squares, SQUARE_DECAY);
        blend(&mut self.mean, &gradient, MEAN_DECAY);
        let mut moves = turned(&self.mean);
        for (moves, squares) in moves.iter_mut().zip(&self.squares) {
            for (mean, square) in moves.iter_mut().zip(squares) {
                let spread = (square / (1.0 - self.unfilled[1])).sqrt() + 1e-4;
                *mean *= rate / (1.0 - self.unfilled[0]) / spread;
            }
        }

        let moves = product(&product(&transpose(&self.rows.axes), &moves), &self.columns.axes);
        for (row, moves) in moves.iter().enumerate() {
            let blocks = weights.blocks[row..].iter_mut().step_by(weights.rows);
            for (weight, change) in blocks.flat_map(|block| &mut block.0).zip(moves) {
                *weight -= change;
            }
        }
    }
}

impl Axes {
    fn new(size: usize) -> Self {
        let unit = |axis| (0..size).map(|other| f32::from(other == axis)).collect();
        Self { products: vec![vec![0.0; size]; size], axes: (0..size).map(unit).collect() }
    }

    /// Moves the axes toward the eigenvectors, by one round of orthogonal iteration.
    fn turn(&mut self) {
        let mut axes = product(&self.axes, &self.products);
        let trace: f32 = (0..axes.len()).map(|axis| self.products[axis][axis]).sum();
        for number in 0..axes.len() {
            let (earlier, rest) = axes.split_at_mut(number);
            let axis = &mut rest[0];
            // A little of the old axis keeps it defined where the gradient is always 0.
            for (new, old) in axis.iter_mut().zip(&self.axes[number]) {
                *new = *new / (trace + 1e-20) + 1e-6 * old;
            }
            // Rounding leaves a trace of the earlier axes, which a second pass removes.
            for other in earlier.iter().chain(earlier.iter()) {
                let along = dot(axis, other);
                for (value, other) in axis.iter_mut().zip(other) {
                    *value -= along * other;
                }
            }
            let length = dot(axis, axis).sqrt().max(1e-18);
            for value in axis {
                *value = flushed(*value / length);
            }
        }
        self.axes = axes;
    }
}

/// Rounds a tiny value to 0, since subnormal floats are slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-12 { 0.0 } else { value }
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

fn blend(means: &mut Table, latest: &Table, decay: f32) {
    for (means, latest) in means.iter_mut().zip(latest) {
        for (mean, latest) in means.iter_mut().zip(latest) {
            *mean = flushed(decay * *mean + (1.0 - decay) * latest);
        }
    }
}

fn transpose(table: &Table) -> Table {
    (0..table[0].len()).map(|column| table.iter().map(|row| row[column]).collect()).collect()
}

fn product(left: &Table, right: &Table) -> Table {
    let mut product = vec![vec![0.0; right[0].len()]; left.len()];
    cpu::fastest(
        #[inline(always)]
        || {
            for (sums, factors) in product.iter_mut().zip(left) {
                let (sixteens, rest) = sums.as_chunks_mut::<16>();
                for (chunk, sixteen) in sixteens.iter_mut().enumerate() {
                    let mut sums = [0.0; 16];
                    for (row, factor) in right.iter().zip(factors) {
                        let values = &row.as_chunks::<16>().0[chunk];
                        update(&mut sums, values, |sum, it| sum + factor * it);
                    }
                    *sixteen = sums;
                }
                for (row, factor) in right.iter().zip(factors) {
                    for (sum, value) in rest.iter_mut().zip(row.as_chunks::<16>().1) {
                        *sum += factor * value;
                    }
                }
            }
        },
    );
    product
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strategies::lookahead::network::Block;

    #[test]
    fn it_finds_the_weights_of_two_features_that_nearly_agree() {
        let samples = [([1.0, 1.0], 1.0), ([1.0, 1.1], 0.8)];
        let mut weights = Matrix { rows: 2, blocks: vec![Block::ZERO; 2] };
        let mut optimiser = Optimiser::new(&weights);
        for step in 0..1000 {
            let mut gradient = Matrix { rows: 2, blocks: vec![Block::ZERO; 2] };
            for ([first, second], wanted) in samples {
                let error = first * weights.blocks[0][0] + second * weights.blocks[1][0] - wanted;
                gradient.blocks[0][0] += error * first;
                gradient.blocks[1][0] += error * second;
            }
            optimiser.step(&mut weights, &gradient, 0.02 * (1.0 - step as f32 / 1000.0));
        }
        let found = [weights.blocks[0][0], weights.blocks[1][0]];
        assert!((found[0] - 3.0).abs() < 0.02 && (found[1] + 2.0).abs() < 0.02, "{found:?}");
    }
}
