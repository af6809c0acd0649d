//! Plays `lookahead`'s policy at random, on odds that lean toward wherever a hider would go.

use super::hazards::Hazards;
use crate::fleet::surroundings::Table;
use crate::inference::Weights;
use crate::strategies::density::PlacementCounter;
use crate::strategies::lookahead::mixture::Mixture;
use crate::strategies::lookahead::planner::{Planner, ScoredCell};
use crate::strategies::lookahead::weighing::Weighing;
use crate::{Cell, Observation, Placer, Rng, Rules, Strategy, StrategyError};

/// A cell whose score is lower by this many shots is e times less likely to be chosen.
const TEMPERATURE: f32 = 0.007;
/// A cell is never chosen if its score is this many temperatures below the best.
const HOPELESS: f32 = 6.0;
/// The odds here are flatter than those of `lookahead`, so its share would leave too many cells to score.
const CANDIDATE_SHARE: f32 = 0.78;

pub struct Hedger {
    planner: Planner,
    /// Plays the positions whose hits have too many explanations for the planner.
    fallback: PlacementCounter,
    pub weighing: Weighing,
    hazards: Hazards,
    weights: Weights,
    shots_read: usize,
    /// The cells from which the latest shot was drawn, each with its chance of being drawn.
    pub options: Vec<(ScoredCell, f32)>,
}

impl Hedger {
    pub fn new(rules: &Rules, table: Table) -> Self {
        let mut planner = Planner::new(rules, Mixture::new(rules, &[(Placer::Uniform, 1.0)]));
        planner.policy.candidate_share = CANDIDATE_SHARE;
        Self {
            planner,
            fallback: PlacementCounter::new(rules),
            weighing: Weighing::new(rules, table),
            hazards: Hazards::new(rules),
            weights: Weights::new(rules, |_| 1.0),
            shots_read: 0,
            options: Vec::new(),
        }
    }

    /// Brings the planner's weights up to date.
    fn read(&mut self, seen: &Observation) {
        for shot in seen.shots()[self.shots_read..].iter().filter(|shot| shot.is_hit()) {
            self.hazards.forget(seen.rules().index(shot.cell()));
        }
        self.shots_read = seen.shots().len();
        self.hazards.apply(self.weighing.weights(seen), &mut self.weights);
        self.planner.mixture.components[0].aim_by(&self.weights);
    }

    /// Sets `options`, by the softmax function of their scores.
    fn weigh_options(&mut self, seen: &Observation) {
        self.options.clear();
        self.options.extend(self.planner.choices(seen).map(|choice| (choice, 0.0)));
        let best = self.options.iter().map(|(choice, _)| choice.score).fold(f32::MIN, f32::max);
        self.options.retain(|(choice, _)| choice.score >= best - HOPELESS * TEMPERATURE);
        let mut total = 0.0;
        for (choice, weight) in &mut self.options {
            *weight = libm::expf((choice.score - best) / TEMPERATURE);
            total += *weight;
        }
        for (_, weight) in &mut self.options {
            *weight /= total;
        }
    }
}

impl Strategy for Hedger {
    fn start(&mut self) {
        self.fallback.start();
        self.hazards.clear();
        self.shots_read = 0;
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.read(seen);
        self.weigh_options(seen);
        if self.options.is_empty() {
            return self.fallback.shoot(seen, rng);
        }
        for &(choice, chance) in &self.options {
            self.hazards.add(seen.rules().index(choice.cell), chance);
        }
        let drawn = rng.weighted(self.options.iter().map(|&(_, chance)| chance.into()));
        Ok(self.options[drawn].0.cell)
    }
}
