//! Fits the policy's weights by self-play. The result does not depend on the number of threads.
//!
//! No setting depends on the length of the run, so a longer run passes through the weights that a
//! shorter one ends with.

mod episode;
mod gradient;
mod lesson;
mod optimiser;

use rayon::prelude::*;

use self::episode::CRITIC_OUTPUTS;
use self::lesson::{Lesson, SEED};
use self::optimiser::Optimiser;
use super::family::Family;
use super::network::{Block, Network};
use crate::Rng;
use crate::inference::update;

/// The games played for each update of the weights, over all lessons.
const GAMES_PER_STEP: u64 = 64;
const STEPS_PER_REPORT: u64 = 500;
/// For this many steps only the critic learns, because its errors would be noise to the policy.
const WARM_UP_STEPS: u64 = 200;
/// After this many steps, the learning rates and the extra exploration have halved.
const SETTLING_STEPS: f32 = 2500.0;
/// No lesson counts for more than one with this mean squared error.
const LEAST_NOISE: f32 = 0.4;
/// The blocks in each hidden layer of the policy, and of the critic.
const POLICY_WIDTH: usize = 1;
const CRITIC_WIDTH: usize = 2;

/// A report on the games since the last report.
pub struct Progress {
    pub games: u64,
    pub mean_shots: f64,
    /// The root of the mean squared error of the critic, in shots, if there is a critic.
    pub error: Option<f64>,
    /// The weights so far, as their file holds them.
    pub weights: Vec<u8>,
}

/// Trains the network for a family of rules. Plays about this many games, and reports along the
/// way and at the end.
pub fn train<E>(
    family: Family,
    games: u64,
    mut report: impl FnMut(Progress) -> Result<(), E>,
) -> Result<(), E> {
    let mut rng = Rng::new(SEED);
    // The policy, and the critic.
    let mut networks = [
        Network::untrained(POLICY_WIDTH, 1, &mut rng),
        Network::untrained(CRITIC_WIDTH, CRITIC_OUTPUTS, &mut rng),
    ];
    let mut optimisers =
        networks.each_mut().map(|network| network.matrices().map(|matrix| Optimiser::new(matrix)));
    let mut average = networks[0].clone();
    let plans = lesson::plans(family);
    let mut lessons: Vec<Lesson> = plans.iter().map(|&plan| Lesson::new(plan, &networks)).collect();

    let steps = games.div_ceil(GAMES_PER_STEP);
    let mut played = 0;
    let mut shots = 0;
    let mut squared_errors = 0.0;
    for step in 0..steps {
        let pace = SETTLING_STEPS / (SETTLING_STEPS + step as f32);
        let temperature = 0.01 + 0.015 * pace;
        lessons.par_iter_mut().enumerate().for_each(|(index, lesson)| {
            let earlier: u64 = plans[..index].iter().map(|plan| plan.5).sum();
            lesson.play(&networks, step * GAMES_PER_STEP + earlier, temperature);
        });

        let rates = [if step < WARM_UP_STEPS { 0.0 } else { 4e-3 * pace }, 5e-3 * pace];
        for (part, network) in networks.iter_mut().enumerate() {
            let mut gradient = take_gradient(&mut lessons, part);
            let matrices = network.matrices().into_iter().zip(gradient.matrices());
            for (optimiser, (weights, slopes)) in optimisers[part].iter_mut().zip(matrices) {
                optimiser.step(weights, slopes, rates[part]);
            }
        }
        // The saved weights are an average over the latest steps, which cancels their noise.
        let share = 6.0 / (step + 6) as f32;
        for (mean, weight) in average.weights().zip(networks[0].weights()) {
            *mean += share * (*weight - *mean);
        }

        for lesson in &lessons {
            played += lesson.games;
            shots += lesson.shots;
            squared_errors += f64::from(lesson.squared_errors);
        }
        if (step + 1) % STEPS_PER_REPORT == 0 || step + 1 == steps {
            report(Progress {
                games: (step + 1) * GAMES_PER_STEP,
                mean_shots: shots as f64 / played as f64,
                error: Some((squared_errors / shots as f64).sqrt()),
                weights: average.to_bytes(),
            })?;
            played = 0;
            shots = 0;
            squared_errors = 0.0;
        }
    }
    Ok(())
}

/// Adds up the lessons' gradients for one of the two networks, and resets them to 0.
fn take_gradient(lessons: &mut [Lesson], part: usize) -> Network {
    let first = &lessons[0].learner.gradients[part].sums;
    let mut total = Network::zeros(first.width(), first.output.rows);
    for lesson in lessons {
        // Some lessons are far noisier than others, and would drown them out at equal weight.
        let weight = 1.0 / lesson.noise.max(LEAST_NOISE);
        let sums = &mut lesson.learner.gradients[part].sums;
        for (total, sums) in total.matrices().into_iter().zip(sums.matrices()) {
            for (total, sums) in total.blocks.iter_mut().zip(&mut sums.blocks) {
                update(total, sums, |total, sum| total + weight * sum);
                *sums = Block::ZERO;
            }
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    /// Trains for some steps, and returns the final weights and the last report's error.
    fn trained(steps: u64, threads: usize) -> (Vec<u8>, f64) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut last = None;
        let Ok(()) = pool.install(|| {
            train::<Infallible>(Family::Touching, steps * GAMES_PER_STEP, |progress| {
                last = Some((progress.weights, progress.error.unwrap()));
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
}
