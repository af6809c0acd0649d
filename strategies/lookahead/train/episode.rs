//! One exploring game, and what it teaches.
//!
//! The misses still to come after a shot are fitted, by least squares, as three parts: the
//! position's value, less the shot's score above the average candidate's, plus luck. Luck is how far
//! the answer differed from its odds, times what that is worth. Taking it out, here and from the
//! rest of the game, leaves far less noise than the count of misses has.

use super::Model;
use super::descent::uniform;
use crate::strategies::lookahead::features::{FEATURES, Features};
use crate::strategies::lookahead::network::Activations;
use crate::strategies::lookahead::policy::{Candidate, Policy, SCORE_UNIT, cell_at};
use crate::{Board, Rng};

/// How far the actual rest of the game is trusted over the value of the next position.
const LAMBDA: f32 = 0.95;
/// The critic's units, in shots.
const VALUE_UNIT: f32 = 10.0;
const LUCK_UNIT: f32 = 4.0;
/// Candidates less likely than this to be played are left out of the gradient.
const UNPLAYED: f32 = 0.003;

/// A position's value, and the worth of a hit and of a sinking.
pub(super) const CRITIC_OUTPUTS: usize = 3;
type CriticRun = (Features, Activations<CRITIC_OUTPUTS>);

struct Step {
    /// Each candidate, with 1 if it was played, less its chance of being played.
    surprises: Vec<(Candidate, f32)>,
    /// The critic on the likeliest cell, so as not to depend on the shot, and on the shot.
    before: CriticRun,
    played: CriticRun,
    is_hit: bool,
    /// Whether it hit, and whether it sank, each less its chance.
    luck: [f32; 2],
}

/// Plays the board out, adds to `gradient`, and returns the sum of squared errors.
#[inline(always)]
pub(super) fn learn(
    model: &Model,
    policy: &mut Policy,
    board: &mut Board,
    temperature: f32,
    rng: &mut Rng,
    gradient: &mut Model,
) -> f32 {
    let mut steps = Vec::new();
    while !board.all_sunk() {
        let Some(step) = explore(model, policy, board, temperature, rng) else { return 0.0 };
        steps.push(step);
    }
    let (mut to_come, mut squared_errors) = (0.0, 0.0);
    for step in steps.iter().rev() {
        let value = VALUE_UNIT * step.before.1.outputs[0];
        let [_, hit_worth, sinking_worth] = step.played.1.outputs;
        let luck = LUCK_UNIT * (hit_worth * step.luck[0] + sinking_worth * step.luck[1]);
        let saved: f32 =
            step.surprises.iter().map(|(candidate, surprise)| candidate.score * surprise).sum();
        let error = (value - saved + luck) - (f32::from(!step.is_hit) + to_come);

        model.critic.add_gradient(
            &step.before,
            [error * VALUE_UNIT, 0.0, 0.0],
            &mut gradient.critic.weights,
        );
        let [hit, sinking] = step.luck.map(|luck| error * LUCK_UNIT * luck);
        model.critic.add_gradient(&step.played, [0.0, hit, sinking], &mut gradient.critic.weights);
        for (candidate, surprise) in &step.surprises {
            let slope = -error * SCORE_UNIT * surprise;
            model.policy.add_gradient(&candidate.workings, [slope], &mut gradient.policy.weights);
        }
        to_come = value - LAMBDA * error;
        squared_errors += error * error;
    }
    for step in &steps {
        let slopes = gradient.calibration.iter_mut().zip(step.played.0);
        slopes.for_each(|(slope, feature)| *slope -= step.luck[0] * feature);
    }
    squared_errors
}

/// Fires at a candidate drawn by its score.
#[inline(always)]
fn explore(
    model: &Model,
    policy: &mut Policy,
    board: &mut Board,
    temperature: f32,
    rng: &mut Rng,
) -> Option<Step> {
    let survey = policy.score(board.observation()).ok()?;
    let candidates = &mut policy.candidates;
    let best = candidates.iter().map(|candidate| candidate.score).reduce(f32::max)?;
    let likeliest =
        candidates.iter().find(|c| survey.chance[c.index] == survey.best_chance)?.workings.0;
    let weight = |candidate: &Candidate| ((candidate.score - best) / temperature).exp();
    candidates.retain(|candidate| (candidate.score - best) / temperature > UNPLAYED.ln());
    let total: f32 = candidates.iter().map(weight).sum();
    let mut ticket = total * uniform(rng);
    let drawn = candidates.iter().position(|candidate| {
        ticket -= weight(candidate);
        ticket < 0.0
    });
    let chosen = &candidates[drawn.unwrap_or(0)];
    let (index, features) = (chosen.index, chosen.workings.0);
    let shot = board.fire(cell_at(index)).ok()?;

    // The estimate ignores how unhit ships crowd each other; the calibration makes up for that.
    let correction: f32 = (0..FEATURES).map(|each| model.calibration[each] * features[each]).sum();
    let luck = [
        f32::from(shot.is_hit()) - survey.chance[index] - correction,
        f32::from(shot.is_sunk()) - survey.estimate.sinking[index],
    ];
    let is_choice = candidates.len() > 1;
    let surprise = |candidate: Candidate| {
        let surprise = f32::from(candidate.index == index) - weight(&candidate) / total;
        (candidate, surprise)
    };
    Some(Step {
        surprises: candidates.drain(..).filter(|_| is_choice).map(surprise).collect(),
        before: (likeliest, model.critic.run(&likeliest)),
        played: (features, model.critic.run(&features)),
        is_hit: shot.is_hit(),
        luck,
    })
}
