//! Gradient descent: the network's gradients, and the optimiser that follows them.

use crate::Rng;
use crate::strategies::lookahead::features::{
    FEATURES, POSITION_FEATURES, PositionFeatures, ShotFeatures,
};
use crate::strategies::lookahead::network::{
    Activations, FIRST, HIDDEN, HiddenLayer, Network, dot,
};

impl<const OUTPUTS: usize> Network<OUTPUTS> {
    /// A network with random hidden layers and an output layer of zeros.
    pub(super) fn untrained(rng: &mut Rng) -> Self {
        let mut weights = vec![0.0; Self::WEIGHTS];
        for (start, inputs) in [(0, FEATURES), (FIRST, HIDDEN)] {
            let reach = (4.0 / inputs as f32).sqrt();
            weights[start..][..inputs * HIDDEN].fill_with(|| reach * (2.0 * uniform(rng) - 1.0));
        }
        Self { weights }
    }

    /// Backpropagates one shot. `slopes` are the derivatives of the loss by the outputs.
    ///
    /// The derivatives by the weights are added to `gradient`, except those for the position's
    /// features. That part is summed in `position_slopes`, for
    /// [`add_position_gradient`](Self::add_position_gradient).
    #[inline(always)]
    pub(super) fn add_gradient(
        &self,
        shot: &ShotFeatures,
        activations: &Activations<OUTPUTS>,
        slopes: [f32; OUTPUTS],
        gradient: &mut Self,
        position_slopes: &mut HiddenLayer,
    ) {
        const SECOND_ROW: usize = FEATURES + 1;
        const OUTPUT_ROW: usize = SECOND_ROW + HIDDEN + 1;
        let [first, second] = &activations.hidden;
        let (rows, biases) = gradient.weights.as_chunks_mut::<HIDDEN>();
        let mut second_slopes = [0.0; HIDDEN];
        for (output, slope) in slopes.into_iter().enumerate() {
            biases[output] += slope;
            add_scaled(&mut rows[OUTPUT_ROW + output], second, slope);
            add_scaled(&mut second_slopes, &self.rows()[OUTPUT_ROW + output], slope);
        }
        // A unit whose value is 0 passes no slope back.
        for (slope, &unit) in second_slopes.iter_mut().zip(second) {
            *slope = if unit > 0.0 { *slope } else { 0.0 };
        }
        add_scaled(&mut rows[SECOND_ROW + HIDDEN], &second_slopes, 1.0);
        let mut first_slopes = [0.0; HIDDEN];
        let active = first
            .iter()
            .enumerate()
            .fold(0u64, |bits, (unit, &it)| bits | u64::from(it > 0.0) << unit);
        for unit in crate::inference::Bits([active.into()]).iter() {
            add_scaled(&mut rows[SECOND_ROW + unit], &second_slopes, first[unit]);
            first_slopes[unit] = dot(&self.rows()[SECOND_ROW + unit], &second_slopes);
        }
        for (row, &input) in rows[POSITION_FEATURES..].iter_mut().zip(shot) {
            add_scaled(row, &first_slopes, input);
        }
        add_scaled(position_slopes, &first_slopes, 1.0);
    }

    /// Adds the derivatives for the position's features, once for all the shots of a position.
    #[inline(always)]
    pub(super) fn add_position_gradient(
        &mut self,
        position: &PositionFeatures,
        slopes: &HiddenLayer,
    ) {
        let rows = self.weights.as_chunks_mut::<HIDDEN>().0;
        for (row, &input) in rows.iter_mut().zip(position) {
            add_scaled(row, slopes, input);
        }
        add_scaled(&mut rows[FEATURES], slopes, 1.0);
    }
}

#[inline(always)]
fn add_scaled(sums: &mut HiddenLayer, values: &HiddenLayer, scale: f32) {
    let values = *values;
    for unit in 0..HIDDEN {
        sums[unit] += values[unit] * scale;
    }
}

/// A random number from 0 up to 1.
pub(super) fn uniform(rng: &mut Rng) -> f32 {
    rng.below(1 << 24) as f32 / (1 << 24) as f32
}

/// Running means of a weight's slope, and of its square.
#[derive(Clone, Copy)]
struct AdamMoments {
    mean: f32,
    square: f32,
}

/// The Adam optimiser (Kingma and Ba).
pub(super) struct Adam {
    by_weight: Vec<AdamMoments>,
    /// The share of each running mean that still comes from its starting value of 0.
    unfilled: AdamMoments,
}

impl Adam {
    const DECAY: AdamMoments = AdamMoments { mean: 0.9, square: 0.995 };

    pub fn new(weights: usize) -> Self {
        Self {
            by_weight: vec![AdamMoments { mean: 0.0, square: 0.0 }; weights],
            unfilled: AdamMoments { mean: 1.0, square: 1.0 },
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strategies::lookahead::train::episode::CRITIC_OUTPUTS;

    /// A random number from -1 up to 1.
    fn signed(rng: &mut Rng) -> f32 {
        2.0 * uniform(rng) - 1.0
    }

    fn check_gradient<const OUTPUTS: usize>(rng: &mut Rng) {
        const NUDGE: f32 = 1e-3;
        let weights = (0..Network::<OUTPUTS>::WEIGHTS).map(|_| 0.3 * signed(rng)).collect();
        let mut network = Network::<OUTPUTS> { weights };
        let position: PositionFeatures = std::array::from_fn(|_| signed(rng));
        let shot: ShotFeatures = std::array::from_fn(|_| signed(rng));
        let run =
            |network: &Network<OUTPUTS>| network.run(&network.position_sums(&position), &shot);
        let slopes: [f32; OUTPUTS] = std::array::from_fn(|_| signed(rng));
        let loss = |network: &Network<OUTPUTS>| -> f32 {
            let outputs = run(network).outputs;
            outputs.iter().zip(slopes).map(|(output, slope)| output * slope).sum()
        };

        let active_units = |network: &Network<OUTPUTS>| {
            run(network).hidden.map(|layer| layer.map(|unit| unit > 0.0))
        };

        let mut gradient = Network { weights: vec![0.0; network.weights.len()] };
        let mut position_slopes = [0.0; HIDDEN];
        network.add_gradient(&shot, &run(&network), slopes, &mut gradient, &mut position_slopes);
        gradient.add_position_gradient(&position, &position_slopes);
        let gradient = gradient.weights;
        // Gradients near 0 would always pass the check below, so many must be larger.
        assert!(gradient.iter().filter(|slope| slope.abs() > 0.01).count() > 300);

        let mut kinks = 0;
        for (index, slope) in gradient.into_iter().enumerate() {
            let weight = network.weights[index];
            network.weights[index] = weight + NUDGE;
            let above = loss(&network);
            let active_above = active_units(&network);
            network.weights[index] = weight - NUDGE;
            let below = loss(&network);
            let active_below = active_units(&network);
            network.weights[index] = weight;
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
        assert!(kinks < network.weights.len() / 20, "{kinks} weights went unchecked");
    }

    #[test]
    fn every_weights_gradient_matches_a_finite_difference() {
        let mut rng = Rng::new(1);
        check_gradient::<1>(&mut rng);
        check_gradient::<CRITIC_OUTPUTS>(&mut rng);
    }

    #[test]
    fn adam_moves_against_a_steady_slope_by_the_rate_whatever_its_size() {
        let mut weights = [0.0; 2];
        let mut adam = Adam::new(weights.len());
        for _ in 0..10 {
            adam.step(&mut weights, &[200.0, -0.5], 0.1);
        }
        assert!((weights[0] + 1.0).abs() < 1e-3, "{weights:?}");
        assert!((weights[1] - 1.0).abs() < 1e-3, "{weights:?}");
    }
}
