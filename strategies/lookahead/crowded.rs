//! A rule of thumb for fleets so crowded that the network plays them worse than greed does.

use super::policy::Choice;
use crate::inference::{Estimate, Spacing, estimator};
use crate::{Observation, Rules};

/// Ships that were placed blindly would clash this surely.
const CROWDING: f32 = 0.99;
/// The rounds of belief propagation that such a fleet needs.
pub const ROUNDS: usize = 6;
/// What a hit on a wounded ship is worth, beside 2 / length for one on an unhit ship.
const WOUNDED_WORTH: f32 = 1.2;

pub fn is_crowded(rules: &Rules) -> bool {
    let mut opening = Estimate::new(rules);
    estimator(rules, Spacing::Indifferent).estimate(&Observation::new(rules), &mut opening);
    opening.clash_chance > CROWDING
}

/// Favours short ships, since the long ones turn up on the way.
pub fn choices(estimate: &Estimate, rules: &Rules) -> Vec<Choice> {
    let mut choices: Vec<Choice> =
        rules.cells().map(|cell| Choice { cell, chance: 0.0, score: 0.0 }).collect();
    let mut unhit = vec![0.0; rules.area()];
    for kind in &estimate.kinds {
        kind.unhit_over(rules.width(), &mut unhit);
        let worth = 2.0 / kind.length as f32;
        for ((choice, unhit), wounded) in choices.iter_mut().zip(&unhit).zip(&kind.wounded_over) {
            choice.chance += unhit + wounded;
            choice.score += worth * unhit + WOUNDED_WORTH * wounded;
        }
    }
    choices.retain(|choice| choice.chance > 0.0);
    choices
}
