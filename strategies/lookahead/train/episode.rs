//! Plays one training game, and works out the gradient from it.
//!
//! The misses still to come after a shot are fitted, by least squares, as three parts: the
//! position's value, minus the shot's score above the average candidate's, plus luck. Luck is how
//! far the answer differed from its odds, times what that difference is worth. Taking luck out,
//! here and from the rest of the game, leaves far less noise than the count of misses has.
//!
//! The policy gives the scores. A second network, the *critic*, gives the other two parts.

use super::descent::uniform;
use crate::inference::Estimate;
use crate::strategies::adaptive::mixture::Mixture;
use crate::strategies::lookahead::features::{PositionFeatures, ShotFeatures};
use crate::strategies::lookahead::network::{Activations, HIDDEN, Network};
use crate::strategies::lookahead::planner::Forecaster;
use crate::strategies::lookahead::policy::{Candidate, CandidateScores, Policy, SCORE_UNIT};
use crate::{Board, Observation, Rng};

/// The weight of the rest of the game as it was played, against the critic's value of the next
/// position. This is the λ of TD(λ).
const LAMBDA: f32 = 0.9;
/// A value of 1 from the critic stands for this many shots.
const VALUE_UNIT: f32 = 10.0;
/// A worth of 1 from the critic, for a hit or a sinking, stands for this many shots.
const LUCK_UNIT: f32 = 4.0;
/// A correction of 1 from the critic changes the chance of a hit by this much.
const CHANCE_UNIT: f32 = 0.05;
/// A candidate is left out if its chance of being played is below this share of the best one's.
const UNPLAYED: f32 = 0.02;

/// The critic's outputs: the position's value, the worth of a hit, the worth of a sinking, and a
/// correction to the chance of a hit.
pub(super) const CRITIC_OUTPUTS: usize = 4;

/// The two networks that are trained. The same type holds their gradients.
#[derive(Clone)]
pub(super) struct Networks {
    pub policy: Network<1>,
    pub critic: Network<CRITIC_OUTPUTS>,
}

impl Networks {
    pub fn parts(&mut self) -> [&mut [f32]; 2] {
        [&mut self.policy.weights, &mut self.critic.weights]
    }
}

/// The policy, with its way of working out the odds.
pub(super) struct Learner {
    pub odds: OddsSource,
    pub policy: Policy,
}

pub(super) enum OddsSource {
    Uniform(Forecaster),
    Mixed(Mixture),
}

impl Learner {
    /// Works out the odds and scores the candidates. Returns `None` if there is no estimate.
    fn consider(&mut self, seen: &Observation) -> Option<(&Estimate, &CandidateScores)> {
        let (estimate, exact) = match &mut self.odds {
            OddsSource::Uniform(forecaster) => forecaster
                .forecast(seen)
                .then_some((&forecaster.estimate, forecaster.exact.as_ref()))?,
            OddsSource::Mixed(mixture) => {
                (mixture.forecast(seen) > 0.0).then_some((&mixture.estimate, None))?
            }
        };
        Some((estimate, self.policy.score(estimate, exact, seen)))
    }
}

/// The critic's input and activations for one shot.
struct CriticRun {
    features: ShotFeatures,
    activations: Activations<CRITIC_OUTPUTS>,
}

/// What training needs to remember about one shot of the game.
struct PlayedShot {
    position: PositionFeatures,
    /// Each candidate with its *surprise*: 1 if it was played and 0 if not, minus its chance of
    /// being played.
    surprises: Vec<(Candidate, f32)>,
    /// The critic's run on the best candidate. It gives the position's value, which must not depend
    /// on which candidate was drawn.
    before: CriticRun,
    /// The critic's run on the shot that was played.
    played: CriticRun,
    is_hit: bool,
    /// For a hit and for a sinking: 1 if it happened and 0 if not, minus its chance.
    luck: [f32; 2],
}

/// Plays the game to its end, adds to `gradient`, and returns the sum of the squared errors.
#[inline(always)]
pub(super) fn learn(
    networks: &Networks,
    learner: &mut Learner,
    board: &mut Board,
    temperature: f32,
    rng: &mut Rng,
    gradient: &mut Networks,
) -> f32 {
    let mut steps = Vec::with_capacity(64);
    while !board.all_sunk() {
        let Some(step) = explore(networks, learner, board, temperature, rng) else { return 0.0 };
        steps.push(step);
    }
    let mut to_come = 0.0;
    let mut squared_errors = 0.0;
    for step in steps.iter().rev() {
        let value = VALUE_UNIT * step.before.activations.outputs[0];
        let [_, hit_worth, sinking_worth, _] = step.played.activations.outputs;
        let luck = LUCK_UNIT * (hit_worth * step.luck[0] + sinking_worth * step.luck[1]);
        let saved: f32 =
            step.surprises.iter().map(|(candidate, surprise)| candidate.score * surprise).sum();
        let error = (value - saved + luck) - (f32::from(!step.is_hit) + to_come);
        descend(networks, step, error, gradient);
        to_come = value - LAMBDA * error;
        squared_errors += error * error;
    }
    squared_errors
}

/// Adds one shot's part to the gradient of both networks.
#[inline(always)]
fn descend(networks: &Networks, step: &PlayedShot, error: f32, gradient: &mut Networks) {
    let [hit, sinking] = step.luck.map(|luck| error * LUCK_UNIT * luck);
    let mut position_slopes = [0.0; HIDDEN];
    for (run, slopes) in [
        (&step.before, [error * VALUE_UNIT, 0.0, 0.0, 0.0]),
        (&step.played, [0.0, hit, sinking, -step.luck[0]]),
    ] {
        networks.critic.add_gradient(
            &run.features,
            &run.activations,
            slopes,
            &mut gradient.critic,
            &mut position_slopes,
        );
    }
    gradient.critic.add_position_gradient(&step.position, &position_slopes);
    if step.surprises.is_empty() {
        return;
    }
    let mut position_slopes = [0.0; HIDDEN];
    for (candidate, surprise) in &step.surprises {
        let slopes = [-error * SCORE_UNIT * surprise];
        networks.policy.add_gradient(
            &candidate.features,
            &candidate.activations,
            slopes,
            &mut gradient.policy,
            &mut position_slopes,
        );
    }
    gradient.policy.add_position_gradient(&step.position, &position_slopes);
}

/// Fires at a random candidate. Higher scores are likelier, the more so at a low `temperature`.
#[inline(always)]
fn explore(
    networks: &Networks,
    learner: &mut Learner,
    board: &mut Board,
    temperature: f32,
    rng: &mut Rng,
) -> Option<PlayedShot> {
    let (estimate, scores) = learner.consider(board.observation())?;
    let best = scores.candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score))?;
    let mut surprises = Vec::new();
    let mut total = 0.0;
    for candidate in &scores.candidates {
        let weight = decay((best.score - candidate.score) / temperature);
        if weight > UNPLAYED {
            total += weight;
            surprises.push((candidate.clone(), weight));
        }
    }
    let mut ticket = total * uniform(rng);
    let mut drawn = 0;
    while drawn + 1 < surprises.len() && ticket >= surprises[drawn].1 {
        ticket -= surprises[drawn].1;
        drawn += 1;
    }
    for (index, (_, weight)) in surprises.iter_mut().enumerate() {
        *weight = f32::from(index == drawn) - *weight / total;
    }

    let chosen = &surprises[drawn].0;
    let position_sums = networks.critic.position_sums(&scores.position);
    let before = CriticRun {
        features: best.features,
        activations: networks.critic.run(&position_sums, &best.features),
    };
    let activations = if chosen.cell == best.cell {
        before.activations.clone()
    } else {
        networks.critic.run(&position_sums, &chosen.features)
    };
    let played = CriticRun { features: chosen.features, activations };
    let sinking = estimate.sinking[board.observation().rules().index(chosen.cell)];
    let is_hit = board.shoot(chosen.cell).ok()?.is_hit();
    let is_finished = board.ship_at(chosen.cell).is_some_and(|ship| {
        ship.length() > 1 && ship.cells().all(|cell| !board.observation().is_unshot(cell))
    });
    let correction = CHANCE_UNIT * played.activations.outputs[3];
    let luck = [f32::from(is_hit) - chosen.chance - correction, f32::from(is_finished) - sinking];
    if surprises.len() == 1 {
        surprises.clear();
    }
    Some(PlayedShot { position: scores.position, surprises, before, played, is_hit, luck })
}

/// About e to the power of `-amount`, with the same bits on every platform.
#[inline(always)]
fn decay(amount: f32) -> f32 {
    let mut power = (1.0 - amount / 32.0).max(0.5);
    for _ in 0..5 {
        power *= power;
    }
    power
}
