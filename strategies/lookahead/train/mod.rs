//! Fits the policy's weights by self-play. The result does not depend on the number of threads.
//!
//! No setting depends on the length of the run, so a longer run passes through the weights that a
//! shorter one ends with.

mod descent;
mod episode;
mod lesson;

use rayon::prelude::*;

use self::descent::Adam;
use self::episode::Networks;
use self::lesson::{LESSONS, Lesson, SEED};
use super::network::Network;
use crate::Rng;

/// The games played for each update of the weights, over all lessons.
const GAMES_PER_STEP: u64 = 64;
const STEPS_PER_REPORT: u64 = 500;
/// For this many steps only the critic learns, because its errors would be noise to the policy.
const WARM_UP_STEPS: u64 = 200;
/// After this many steps, the learning rates and the extra exploration have halved.
const SETTLING_STEPS: f32 = 5000.0;

/// A report on the games since the last report. They were played with exploration.
pub struct Progress {
    pub games: u64,
    pub mean_shots: f64,
    /// The root of the mean squared error of the fit, in shots.
    pub error: f64,
    /// The weights so far, as `weights.bin` holds them.
    pub weights: Vec<u8>,
}

/// Plays about this many games, and reports along the way and at the end.
pub fn train<E>(games: u64, mut report: impl FnMut(Progress) -> Result<(), E>) -> Result<(), E> {
    let mut rng = Rng::new(SEED);
    let mut networks =
        Networks { policy: Network::untrained(&mut rng), critic: Network::untrained(&mut rng) };
    let mut optimisers = networks.parts().map(|part| Adam::new(part.len()));
    let mut average = networks.policy.clone();
    let mut lessons: Vec<Lesson> =
        LESSONS.into_iter().map(|each| Lesson::new(each, &networks)).collect();

    let steps = games.div_ceil(GAMES_PER_STEP);
    let mut played = 0;
    let mut shots = 0;
    let mut squared_errors = 0.0;
    for step in 0..steps {
        let pace = SETTLING_STEPS / (SETTLING_STEPS + step as f32);
        let temperature = 0.01 + 0.015 * pace;
        lessons.par_iter_mut().enumerate().for_each(|(index, lesson)| {
            let earlier: u64 = LESSONS[..index].iter().map(|each| each.5).sum();
            lesson.play(&networks, step * GAMES_PER_STEP + earlier, temperature);
        });

        let rates = [if step < WARM_UP_STEPS { 0.0 } else { 1e-3 * pace }, 2e-3 * pace];
        let mut gradient = total_gradient(&mut lessons);
        for (part, (weights, slopes)) in
            networks.parts().into_iter().zip(gradient.parts()).enumerate()
        {
            optimisers[part].step(weights, slopes, rates[part]);
        }
        // The saved weights are an average over the latest steps, which cancels their noise.
        let share = 6.0 / (step + 6) as f32;
        for (mean, weight) in average.weights.iter_mut().zip(&networks.policy.weights) {
            *mean += share * (weight - *mean);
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
                error: (squared_errors / shots as f64).sqrt(),
                weights: average.to_bytes(),
            })?;
            played = 0;
            shots = 0;
            squared_errors = 0.0;
        }
    }
    Ok(())
}

fn total_gradient(lessons: &mut [Lesson]) -> Networks {
    let mut total = lessons[0].gradient.clone();
    for lesson in &mut lessons[1..] {
        for (sums, more) in total.parts().into_iter().zip(lesson.gradient.parts()) {
            for (sum, more) in sums.iter_mut().zip(more) {
                *sum += *more;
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
}
