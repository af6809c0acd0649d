//! The fitted policy: scores the likelier cells by the misses that a shot there should save.

use super::features::{POSITION_FEATURES, PositionFeatures, ShotFeatures};
use super::network::{Activations, Network};
use super::survey::Survey;
use crate::inference::{Estimate, LayoutCounts, Spacing, estimator, with_board_size};
use crate::{Cell, Observation, Rules, cpu};

/// The network's weights. `docs/lookahead.md` says how `battleship train` remakes them.
const WEIGHTS: &[u8] = include_bytes!("weights.bin");
/// A cell is a candidate if its chance of a hit is at least this share of the best.
const CANDIDATE_SHARE: f32 = 0.55;
/// The most candidates in a position. If there are more, the likeliest are kept.
const MAX_CANDIDATES: usize = 80;
/// An output of 1 from the network is worth this many shots.
pub const SCORE_UNIT: f32 = 0.2;
/// The score, in shots, of the likeliest cell before the network's output is added. Other cells get
/// less in proportion to their chance, so an untrained network plays greedily.
const GREED: f32 = 0.6;

/// A fleet is crowded if its ships, placed independently, would clash with more than this chance.
const CROWDED_CLASH_CHANCE: f32 = 0.99;
/// The rounds of belief propagation that the estimate needs for a crowded fleet.
pub const CROWDED_ROUNDS: usize = 6;
/// For a crowded fleet, the score for hitting a wounded ship. An unhit ship scores 2 / length.
const WOUNDED_SCORE: f32 = 1.2;

/// A cell that the network has scored, with the details that training needs.
#[derive(Clone)]
#[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only training looks inside"))]
pub struct Candidate {
    pub cell: Cell,
    /// The chance of a hit.
    pub chance: f32,
    /// The misses that a shot here saves. Only differences between candidates have a meaning.
    pub score: f32,
    pub features: ShotFeatures,
    pub activations: Activations<1>,
}

/// A cell that is worth a shot.
pub struct ScoredCell {
    pub cell: Cell,
    /// The chance of a hit.
    pub chance: f32,
    /// How good a shot here is. Higher is better.
    pub score: f32,
}

/// The features of a position, and its candidates in reading order.
pub struct CandidateScores {
    pub position: PositionFeatures,
    pub candidates: Vec<Candidate>,
}

pub struct Policy {
    survey: Box<dyn CandidateScorer>,
    pub network: Network<1>,
    scores: CandidateScores,
    /// True if a simple rule replaces the network, because it plays better on so crowded a board.
    pub is_crowded: bool,
}

impl Policy {
    /// The policy with the weights that ship with the program.
    pub fn fitted(rules: &Rules) -> Self {
        Self { is_crowded: is_crowded(rules), ..Self::new(rules, Network::from_bytes(WEIGHTS)) }
    }

    pub fn new(rules: &Rules, network: Network<1>) -> Self {
        let touching = rules.clone().with_touch(true);
        let survey: Box<dyn CandidateScorer> =
            with_board_size!(&touching, WORDS => Box::new(Survey::<WORDS>::new(rules)));
        Self {
            survey,
            network,
            is_crowded: false,
            scores: CandidateScores { position: [0.0; POSITION_FEATURES], candidates: Vec::new() },
        }
    }

    /// Runs the network on the candidates of a position.
    pub fn score(
        &mut self,
        estimate: &Estimate,
        exact: Option<&LayoutCounts>,
        seen: &Observation,
    ) -> &CandidateScores {
        self.survey.score(&self.network, estimate, exact, seen, &mut self.scores);
        &self.scores
    }

    /// The cells that are worth a shot, with their scores, in reading order.
    pub fn choices(
        &mut self,
        estimate: &Estimate,
        exact: Option<&LayoutCounts>,
        seen: &Observation,
    ) -> Vec<ScoredCell> {
        if self.is_crowded {
            return crowded_choices(estimate, seen.rules());
        }
        let candidates = self.score(estimate, exact, seen).candidates.iter();
        candidates
            .map(|it| ScoredCell { cell: it.cell, chance: it.chance, score: it.score })
            .collect()
    }
}

/// A [`Survey`] for any size of board.
trait CandidateScorer: Send {
    fn score(
        &mut self,
        network: &Network<1>,
        estimate: &Estimate,
        exact: Option<&LayoutCounts>,
        seen: &Observation,
        scores: &mut CandidateScores,
    );
}

impl<const WORDS: usize> CandidateScorer for Survey<WORDS> {
    fn score(
        &mut self,
        network: &Network<1>,
        estimate: &Estimate,
        exact: Option<&LayoutCounts>,
        seen: &Observation,
        scores: &mut CandidateScores,
    ) {
        scores.candidates.clear();
        cpu::fastest(
            #[inline(always)]
            || {
                self.read_odds(estimate, exact);
                self.plan();
                scores.position = self.position_features(estimate, seen);
                let position_sums = network.position_sums(&scores.position);
                for index in shortlist(&self.chance, self.best_chance) {
                    let chance = self.chance[index];
                    let features = self.shot_features(estimate, index);
                    let activations = network.run(&position_sums, &features);
                    let score =
                        GREED * chance / self.best_chance + SCORE_UNIT * activations.outputs[0];
                    let cell = self.geometry.cells[index];
                    scores.candidates.push(Candidate {
                        cell,
                        chance,
                        score,
                        features,
                        activations,
                    });
                }
            },
        );
    }
}

/// The indices of the candidates, in reading order. `best` is the greatest of the chances.
#[inline(always)]
fn shortlist(chances: &[f32], best: f32) -> Vec<usize> {
    let least = (CANDIDATE_SHARE * best).max(f32::MIN_POSITIVE);
    let mut cells = Vec::with_capacity(chances.len());
    cells.extend((0..chances.len()).filter(|&index| chances[index] >= least));
    if cells.len() > MAX_CANDIDATES {
        cells.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
        cells.truncate(MAX_CANDIDATES);
        cells.sort_unstable();
    }
    cells
}

fn is_crowded(rules: &Rules) -> bool {
    let mut opening = Estimate::new(rules);
    estimator(rules, Spacing::Indifferent).estimate(&Observation::new(rules), &mut opening);
    opening.clash_chance > CROWDED_CLASH_CHANCE
}

/// Scores the cells for a crowded fleet. Short ships count more, since the search for them tends to
/// find the long ones too.
fn crowded_choices(estimate: &Estimate, rules: &Rules) -> Vec<ScoredCell> {
    let mut choices: Vec<ScoredCell> =
        rules.cells().map(|cell| ScoredCell { cell, chance: 0.0, score: 0.0 }).collect();
    let mut unhit = vec![0.0; rules.area()];
    for kind in &estimate.kinds {
        kind.unhit_over(rules.width(), &mut unhit);
        let worth = 2.0 / kind.length as f32;
        for ((choice, unhit), wounded) in choices.iter_mut().zip(&unhit).zip(&kind.wounded_over) {
            choice.chance += unhit + wounded;
            choice.score += worth * unhit + WOUNDED_SCORE * wounded;
        }
    }
    choices.retain(|choice| choice.chance > 0.0);
    choices
}
