//! Checks the gradients against finite differences, and that threads do not change training.

use std::convert::Infallible;

use super::descent::{Adam, uniform};
use super::episode::CRITIC_OUTPUTS;
use super::{GAMES_PER_STEP, train};
use crate::Rng;
use crate::strategies::lookahead::features::{AboutPosition, AboutShot};
use crate::strategies::lookahead::network::{HIDDEN, Network};

/// From -1 up to 1.
fn signed(rng: &mut Rng) -> f32 {
    2.0 * uniform(rng) - 1.0
}

fn check_gradient<const OUTPUTS: usize>(rng: &mut Rng) {
    const NUDGE: f32 = 1e-3;
    let weights = (0..Network::<OUTPUTS>::WEIGHTS).map(|_| 0.3 * signed(rng)).collect();
    let mut network = Network::<OUTPUTS> { weights };
    let position: AboutPosition = std::array::from_fn(|_| signed(rng));
    let shot: AboutShot = std::array::from_fn(|_| signed(rng));
    let run = |network: &Network<OUTPUTS>| network.run(&network.prime(&position), &shot);
    let slopes: [f32; OUTPUTS] = std::array::from_fn(|_| signed(rng));
    let loss = |network: &Network<OUTPUTS>| -> f32 {
        let outputs = run(network).outputs;
        outputs.iter().zip(slopes).map(|(output, slope)| output * slope).sum()
    };

    let active_units =
        |network: &Network<OUTPUTS>| run(network).hidden.map(|layer| layer.map(|unit| unit > 0.0));

    let mut gradient = Network { weights: vec![0.0; network.weights.len()] };
    let mut primed = [0.0; HIDDEN];
    network.add_gradient(&shot, &run(&network), slopes, &mut gradient, &mut primed);
    gradient.add_primed(&position, &primed);
    let gradient = gradient.weights;
    // Gradients of nearly nothing would agree with anything.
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
        // Where a unit switches on, the loss has a kink and no one slope.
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

/// The final weights, and the last report's error.
fn trained(steps: u64, threads: usize) -> (Vec<u8>, f64) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut last = None;
    let Ok(()) = pool.install(|| {
        train::<Infallible>(steps * GAMES_PER_STEP, |progress| {
            last = Some((progress.weights, progress.error));
            Ok(())
        })
    });
    last.unwrap()
}

#[test]
fn threads_do_not_change_training() {
    // The last step's error depends on every gradient of the critic before it.
    let (weights, error) = trained(4, 1);
    let (threaded_weights, threaded_error) = trained(4, 3);
    assert!(error > 0.0);
    assert_eq!(error, threaded_error);
    assert!(weights == threaded_weights);
}
