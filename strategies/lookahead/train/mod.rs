//! Fits the policy's weights by self-play. The result does not depend on the number of threads.

mod descent;
mod episode;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::descent::Adam;
use self::episode::CRITIC_OUTPUTS;
use super::features::{FEATURES, Features};
use super::network::Network;
use super::policy::Policy;
use crate::fleet::Fleets;
use crate::rng::Purpose;
use crate::{Announce, Board, Placer, Rng, Rules, cpu};

/// No figure in the manual is measured on this seed.
const SEED: u64 = 0x7261_696e;
/// Each step of descent plays these, `GAMES_PER_LESSON` games of each.
const LESSONS: [(&str, Announce); 8] = [
    ("classic", Announce::Length),
    ("classic", Announce::Sunk),
    ("classic", Announce::Length),
    ("classic", Announce::Sunk),
    ("classic", Announce::Length),
    ("classic", Announce::Length),
    ("classic", Announce::Length),
    ("hackerrank", Announce::Cells),
];
const GAMES_PER_LESSON: u64 = 16;
const GAMES_PER_STEP: u64 = LESSONS.len() as u64 * GAMES_PER_LESSON;
const STEPS_PER_REPORT: u64 = 400;
/// Until then only the critic learns, since its errors are the policy's noise.
const WARM_UP_STEPS: u64 = 150;
/// The weights that are kept are an average over about this many steps, which cancels their jitter.
const AVERAGED_STEPS: f32 = 500.0;

#[derive(Clone)]
struct Model {
    policy: Network<1>,
    critic: Network<CRITIC_OUTPUTS>,
    /// A linear correction to the estimated chance of a hit.
    calibration: Features,
}

impl Model {
    fn parts(&mut self) -> [&mut [f32]; 3] {
        [&mut self.policy.weights, &mut self.critic.weights, &mut self.calibration]
    }
}

/// The latest games, which were played with exploration.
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
    let (policy, critic) = (Network::untrained(&mut rng), Network::untrained(&mut rng));
    let mut model = Model { policy, critic, calibration: [0.0; FEATURES] };
    let mut optimisers = model.parts().map(|part| Adam::new(part.len()));
    let mut average = model.policy.weights.clone();
    let mut lessons = LESSONS.map(|(preset, announce)| Lesson::new(preset, announce, &model));

    let steps = games.div_ceil(GAMES_PER_STEP);
    let (mut played, mut shots, mut squared_errors) = (0, 0, 0.0);
    for step in 0..steps {
        let left = 1.0 - step as f32 / steps as f32;
        let temperature = 0.008 + 0.016 * left;
        let first_game = |index: usize| step * GAMES_PER_STEP + index as u64 * GAMES_PER_LESSON;
        lessons
            .par_iter_mut()
            .enumerate()
            .for_each(|(i, each)| each.play(&model, first_game(i), temperature));

        let mut gradient = lessons[0].gradient.clone();
        for lesson in &mut lessons[1..] {
            for (sums, more) in gradient.parts().into_iter().zip(lesson.gradient.parts()) {
                sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += *more);
            }
        }
        let pace = 0.05 + 0.95 * left * left;
        let rates =
            [if step < WARM_UP_STEPS { 0.0 } else { 1e-3 }, 2e-3, 1e-4].map(|rate| rate * pace);
        for (part, (weights, slopes)) in model.parts().into_iter().zip(gradient.parts()).enumerate()
        {
            optimisers[part].step(weights, slopes, rates[part]);
        }
        let share = (1.0 / AVERAGED_STEPS).max(4.0 / (step + 4) as f32);
        average
            .iter_mut()
            .zip(&model.policy.weights)
            .for_each(|(mean, now)| *mean += share * (now - *mean));

        played += GAMES_PER_STEP;
        shots += lessons.iter().map(|lesson| lesson.shots).sum::<usize>();
        squared_errors +=
            lessons.iter().map(|lesson| f64::from(lesson.squared_errors)).sum::<f64>();
        if (step + 1) % STEPS_PER_REPORT == 0 || step + 1 == steps {
            report(Progress {
                games: (step + 1) * GAMES_PER_STEP,
                mean_shots: shots as f64 / played as f64,
                error: (squared_errors / shots as f64).sqrt(),
                weights: average.iter().flat_map(|weight| weight.to_le_bytes()).collect(),
            })?;
            (played, shots, squared_errors) = (0, 0, 0.0);
        }
    }
    Ok(())
}

/// One set of rules, and the outcome of its latest games.
struct Lesson {
    fleets: Fleets,
    board: Board,
    policy: Policy,
    gradient: Model,
    shots: usize,
    squared_errors: f32,
}

impl Lesson {
    fn new(preset: &str, announce: Announce, model: &Model) -> Self {
        let rules = Rules::preset(preset).expect("lessons name presets").with_announce(announce);
        Self {
            fleets: Fleets::drawn(&rules, Placer::Uniform).expect("presets fit"),
            board: Board::new(&rules),
            policy: Policy::new(&rules, model.policy.clone()),
            gradient: model.clone(),
            shots: 0,
            squared_errors: 0.0,
        }
    }

    fn play(&mut self, model: &Model, first_game: u64, temperature: f32) {
        self.policy.network.clone_from(&model.policy);
        self.gradient.parts().into_iter().for_each(|part| part.fill(0.0));
        (self.shots, self.squared_errors) = (0, 0.0);
        for game in first_game..first_game + GAMES_PER_LESSON {
            self.fleets.with(SEED, game, |ships| self.board.reset(ships));
            let rng = &mut Rng::stream(SEED, game, Purpose::Strategy);
            let Self { policy, board, gradient, .. } = self;
            self.squared_errors += cpu::fastest(
                #[inline(always)]
                || episode::learn(model, policy, board, temperature, rng, gradient),
            );
            self.shots += self.board.shots_used();
        }
    }
}
