//! The network's gradients, by backpropagation.

use crate::Rng;
use crate::inference::update;
use crate::strategies::lookahead::features::{PositionFeatures, ShotFeatures};
use crate::strategies::lookahead::network::{Activations, BLOCK, Block, Matrix, Network, nonzero};

impl Network {
    /// A network with random hidden layers and an output layer of zeros.
    pub(super) fn untrained(width: usize, outputs: usize, rng: &mut Rng) -> Self {
        let mut network = Self::zeros(width, outputs);
        let features = network.position.rows + network.shot.rows;
        let [position, shot, second, _] = network.matrices();
        for (matrix, inputs) in [(position, features), (shot, features), (second, width * BLOCK)] {
            let reach = (4.0 / inputs as f32).sqrt();
            for block in &mut matrix.blocks {
                block.fill_with(|| reach * (2.0 * uniform(rng) - 1.0));
            }
        }
        network
    }
}

/// The derivatives of a loss by a network's weights, summed over shots.
#[derive(Clone)]
pub(super) struct Gradient {
    pub sums: Network,
    /// The derivatives by each hidden layer's sums, for the latest shot.
    slopes: Activations,
    /// Those of the first layer, summed over the shots of the current position.
    position_slopes: Vec<Block>,
}

impl Gradient {
    pub fn new(network: &Network) -> Self {
        Self {
            sums: Network::zeros(network.width(), network.output.rows),
            slopes: network.activations(),
            position_slopes: vec![Block::ZERO; network.width()],
        }
    }

    /// Adds one shot's part, except for the weights of the position's features.
    /// `output_slopes` are the derivatives of the loss by the outputs.
    #[inline(always)]
    pub fn add_shot(
        &mut self,
        network: &Network,
        shot: &ShotFeatures,
        activations: &Activations,
        output_slopes: &[f32],
    ) {
        let Activations { first: first_slopes, second: second_slopes, .. } = &mut self.slopes;
        for (block, slopes) in second_slopes.iter_mut().enumerate() {
            *slopes = Block::ZERO;
            for (output, &slope) in output_slopes.iter().enumerate() {
                let row = block * network.output.rows + output;
                add_scaled(&mut self.sums.output.blocks[row], &activations.second[block], slope);
                add_scaled(slopes, &network.output.blocks[row], slope);
            }
            // A unit whose value is 0 passes no slope back.
            update(
                slopes,
                &activations.second[block],
                |slope, unit| {
                    if unit > 0.0 { slope } else { 0.0 }
                },
            );
        }
        for (block, units) in activations.first.iter().enumerate() {
            add_product(&mut self.sums.second, block * BLOCK, &units.0, second_slopes);
            first_slopes[block] = Block::ZERO;
            for unit in nonzero(&units.0) {
                first_slopes[block][unit] = network.second.dot(block * BLOCK + unit, second_slopes);
            }
            add_scaled(&mut self.position_slopes[block], &first_slopes[block], 1.0);
        }
        add_product(&mut self.sums.shot, 0, shot, first_slopes);
    }

    /// Adds the part for the position's features, once all its shots have been added.
    #[inline(always)]
    pub fn end_position(&mut self, position: &PositionFeatures) {
        add_product(&mut self.sums.position, 0, position, &self.position_slopes);
        self.position_slopes.fill(Block::ZERO);
    }
}

/// Adds `slopes`, times each input, to that input's row. The inputs' rows begin at `first_row`.
#[inline(always)]
fn add_product(matrix: &mut Matrix, first_row: usize, inputs: &[f32], slopes: &[Block]) {
    for (block, &slopes) in slopes.iter().enumerate() {
        let rows = &mut matrix.blocks[block * matrix.rows + first_row..];
        for row in nonzero(inputs) {
            add_scaled(&mut rows[row], &slopes, inputs[row]);
        }
    }
}

#[inline(always)]
fn add_scaled(sums: &mut Block, values: &Block, scale: f32) {
    let values = *values;
    update(sums, &values, |sum, value| sum + value * scale);
}

/// A random number from 0 up to 1.
pub(super) fn uniform(rng: &mut Rng) -> f32 {
    rng.below(1 << 24) as f32 / (1 << 24) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A random number from -1 up to 1.
    fn signed(rng: &mut Rng) -> f32 {
        2.0 * uniform(rng) - 1.0
    }

    fn check_gradient(width: usize, outputs: usize, rng: &mut Rng) {
        const NUDGE: f32 = 1e-3;
        let mut network = Network::zeros(width, outputs);
        for weight in network.weights() {
            *weight = 0.3 * signed(rng) / width as f32;
        }
        let position: PositionFeatures = std::array::from_fn(|_| signed(rng));
        let shot: ShotFeatures = std::array::from_fn(|_| signed(rng));
        let run = |network: &Network| {
            let mut activations = network.activations();
            network.set_position(&position, &mut activations);
            network.set_shot(&shot, &mut activations);
            activations
        };
        let slopes: Vec<f32> = (0..outputs).map(|_| signed(rng)).collect();
        let loss_and_active_units = |network: &Network| {
            let units = run(network);
            let loss: f32 = (0..outputs).map(|at| network.output(at, &units) * slopes[at]).sum();
            let blocks = units.first.iter().chain(&units.second);
            (loss, Vec::from_iter(blocks.map(|block| block.map(|unit| unit > 0.0))))
        };

        let mut gradient = Gradient::new(&network);
        gradient.add_shot(&network, &shot, &run(&network), &slopes);
        gradient.end_position(&position);
        let gradient: Vec<f32> = gradient.sums.weights().map(|slope| *slope).collect();
        // Gradients near 0 would always pass the check below, so many must be larger.
        assert!(gradient.iter().filter(|slope| slope.abs() > 0.01).count() > 300);

        let mut kinks = 0;
        for (index, &slope) in gradient.iter().enumerate() {
            let [(above, active_above), (below, active_below)] = [NUDGE, -NUDGE].map(|nudge| {
                let mut nudged = network.clone();
                *nudged.weights().nth(index).unwrap() += nudge;
                loss_and_active_units(&nudged)
            });
            // Where a unit switches on, the loss has a kink and so no single slope.
            if active_above != active_below {
                kinks += 1;
                continue;
            }
            let measured = (above - below) / (2.0 * NUDGE);
            assert!(
                (measured - slope).abs() < 1e-3,
                "weight {index}: {slope}, but measured {measured}"
            );
        }
        assert!(kinks < gradient.len() / 20, "{kinks} weights went unchecked");
    }

    #[test]
    fn every_weights_gradient_matches_a_finite_difference() {
        let mut rng = Rng::new(1);
        check_gradient(1, 4, &mut rng);
        check_gradient(2, 1, &mut rng);
    }
}
