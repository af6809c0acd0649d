//! Plays one training game, and works out the gradient from it.
//!
//! The misses still to come after a shot are fitted, by least squares, as three parts: the
//! position's value, minus the shot's score above the average candidate's, plus luck. Luck is how
//! far the answer differed from its odds, times what that difference is worth. Taking luck out,
//! here and from the rest of the game, leaves far less noise than the count of misses has.
//!
//! The policy gives the scores. A second network, the *critic*, gives the other two parts.

use std::ops::Range;

use super::gradient::{Gradient, uniform};
use crate::strategies::lookahead::features::{PositionFeatures, ShotFeatures};
use crate::strategies::lookahead::mixture::Mixture;
use crate::strategies::lookahead::network::{Activations, Network};
use crate::strategies::lookahead::policy::{Policy, SCORE_UNIT};
use crate::{Board, Cell, Rng};

/// The weight of the rest of the game as it was played, against the critic's value of the next
/// position. This is the λ of TD(λ).
const LAMBDA: f32 = 0.93;
/// A value of 1 from the critic stands for this many shots.
const VALUE_UNIT: f32 = 10.0;
/// A worth of 1 from the critic, for a hit or a sinking, stands for this many shots.
const LUCK_UNIT: f32 = 4.0;
/// A correction of 1 from the critic changes a chance by this much.
const CHANCE_UNIT: f32 = 0.05;
/// The weight of the corrections in the critic's loss. It is high because an error in a chance passes
/// for luck, and the policy learns to exploit it.
const CHANCE_WEIGHT: f32 = 10.0;
/// A candidate is left out if its chance of being played is below this share of the best one's.
const UNPLAYED: f32 = 0.02;

/// The critic's outputs: the position's value, the worth of a hit, the worth of a sinking, and
/// corrections to the chances of those two.
pub(super) const CRITIC_OUTPUTS: usize = 5;

/// The two networks, with all that they need to play games and learn from them.
pub(super) struct Learner {
    pub mixture: Mixture,
    pub policy: Policy,
    pub critic: Network,
    /// For the policy, and for the critic.
    pub gradients: [Gradient; 2],
    activations: [Activations; 2],
    shots: Vec<PlayedShot>,
    /// The candidates that had a chance of being played, for all of `shots`.
    rivals: Vec<Rival>,
}

struct Rival {
    features: ShotFeatures,
    score: f32,
    /// 1 if it was played and 0 if not, minus its chance of being played.
    surprise: f32,
}

/// What training needs to remember about one shot of the game.
struct PlayedShot {
    position: PositionFeatures,
    /// A range of [`Learner::rivals`].
    rivals: Range<usize>,
    /// The rival with the best score. The critic's run on it gives the position's value, which must
    /// not depend on which rival was drawn.
    best: usize,
    played: usize,
    is_hit: bool,
    /// For a hit and for a sinking: 1 if it happened and 0 if not, minus its chance.
    luck: [f32; 2],
}

impl Learner {
    pub fn new(mixture: Mixture, mut policy: Policy, critic: Network) -> Self {
        policy.describes_all = true;
        Self {
            gradients: [&policy.network, &critic].map(Gradient::new),
            activations: [&policy.network, &critic].map(Network::activations),
            mixture,
            policy,
            critic,
            shots: Vec::new(),
            rivals: Vec::new(),
        }
    }

    /// Plays the game to its end, adds to `gradients`, and returns the sum of the squared errors.
    #[inline(always)]
    pub fn learn(&mut self, board: &mut Board, temperature: f32, rng: &mut Rng) -> f32 {
        self.shots.clear();
        self.rivals.clear();
        while !board.all_sunk() {
            let Some(shot) = self.explore(board, temperature, rng) else { return 0.0 };
            self.shots.push(shot);
        }
        let mut to_come = 0.0;
        let mut squared_errors = 0.0;
        while let Some(shot) = self.shots.pop() {
            let (value, error) = self.teach_critic(&shot, to_come);
            self.teach_policy(&shot, error);
            to_come = value - LAMBDA * error;
            squared_errors += error * error;
        }
        squared_errors
    }

    /// Adds one shot's part to the critic's gradient. Returns the position's value, and the error of
    /// the fit if this many misses are `to_come` after the shot.
    #[inline(always)]
    fn teach_critic(&mut self, shot: &PlayedShot, to_come: f32) -> (f32, f32) {
        let critic = &self.critic;
        let activations = &mut self.activations[1];
        let gradient = &mut self.gradients[1];
        let best = &self.rivals[shot.best].features;
        let played = &self.rivals[shot.played].features;
        critic.set_position(&shot.position, activations);
        critic.set_shot(best, activations);
        let value = VALUE_UNIT * critic.output(0, activations);
        if shot.played != shot.best {
            critic.set_shot(played, activations);
        }
        let hit = shot.luck[0] - CHANCE_UNIT * critic.output(3, activations);
        let sinking = shot.luck[1] - CHANCE_UNIT * critic.output(4, activations);
        let luck = hit * critic.output(1, activations) + sinking * critic.output(2, activations);
        let rivals = self.rivals[shot.rivals.clone()].iter();
        let saved: f32 = rivals.map(|rival| rival.score * rival.surprise).sum();
        let error = (value - saved + LUCK_UNIT * luck) - (f32::from(!shot.is_hit) + to_come);

        let mut slopes = [
            error * VALUE_UNIT,
            error * LUCK_UNIT * hit,
            error * LUCK_UNIT * sinking,
            -CHANCE_WEIGHT * hit,
            -CHANCE_WEIGHT * sinking,
        ];
        if shot.played != shot.best {
            let mut luck_slopes = slopes;
            luck_slopes[0] = 0.0;
            gradient.add_shot(critic, played, activations, &luck_slopes);
            critic.set_shot(best, activations);
            slopes[1..].fill(0.0);
        }
        gradient.add_shot(critic, best, activations, &slopes);
        gradient.end_position(&shot.position);
        (value, error)
    }

    /// Adds one shot's part to the policy's gradient.
    #[inline(always)]
    fn teach_policy(&mut self, shot: &PlayedShot, error: f32) {
        if shot.rivals.len() == 1 {
            return;
        }
        let network = &self.policy.network;
        let activations = &mut self.activations[0];
        network.set_position(&shot.position, activations);
        for rival in &self.rivals[shot.rivals.clone()] {
            network.set_shot(&rival.features, activations);
            let slope = -error * SCORE_UNIT * rival.surprise;
            self.gradients[0].add_shot(network, &rival.features, activations, &[slope]);
        }
        self.gradients[0].end_position(&shot.position);
    }

    /// Fires at a random candidate. Higher scores are likelier, the more so at a low `temperature`.
    /// Returns `None` if the position has no estimate.
    #[inline(always)]
    fn explore(
        &mut self,
        board: &mut Board,
        temperature: f32,
        rng: &mut Rng,
    ) -> Option<PlayedShot> {
        let seen = board.observation();
        let estimate = self.mixture.forecast(seen)?;
        let choices = self.policy.score(estimate, seen);
        let best_score = choices.candidates.iter().map(|it| it.score).reduce(f32::max)?;
        let first = self.rivals.len();
        let mut best = first;
        let mut drawn = (first, &choices.candidates[0]);
        let mut total = 0.0;
        for candidate in &choices.candidates {
            let weight = decay((best_score - candidate.score) / temperature);
            if weight <= UNPLAYED {
                continue;
            }
            total += weight;
            if total * uniform(rng) < weight {
                drawn = (self.rivals.len(), candidate);
            }
            if candidate.score == best_score {
                best = self.rivals.len();
            }
            let features = candidate.features;
            self.rivals.push(Rival { features, score: candidate.score, surprise: -weight });
        }
        let (played, chosen) = drawn;
        for rival in &mut self.rivals[first..] {
            rival.surprise /= total;
        }
        self.rivals[played].surprise += 1.0;

        let width = seen.rules().width();
        let cell = Cell::at(chosen.index / width, chosen.index % width);
        let is_hit = board.shoot(cell).ok()?.is_hit();
        let is_shot = |cell| !board.observation().is_unshot(cell);
        let is_finished = board.ship_at(cell).is_some_and(|ship| ship.cells().all(is_shot));
        let mut sinking = estimate.sinking[chosen.index];
        if let Some(singles) = estimate.kinds.last().filter(|kind| kind.length == 1) {
            sinking += singles.starts[0][chosen.index];
        }
        let luck = [f32::from(is_hit) - chosen.chance, f32::from(is_finished) - sinking];
        let rivals = first..self.rivals.len();
        Some(PlayedShot { position: choices.position, rivals, best, played, is_hit, luck })
    }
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
