//! The fitted policy: scores the likelier cells by the misses that a shot there should save.

use super::features::{Candidate, POSITION_FEATURES, PositionFeatures, SHOT_FEATURES};
use super::network::{Activations, Network};
use super::survey::Survey;
use crate::inference::{Bits, Estimate, with_board_size};
use crate::{Observation, Rules, cpu};

/// The usual [`Policy::candidate_share`].
const CANDIDATE_SHARE: f32 = 0.55;
/// The most candidates in a position. If there are more, those of most merit are kept.
const MAX_CANDIDATES: usize = 80;
/// An output of 1 from the network is worth this many shots.
pub const SCORE_UNIT: f32 = 0.2;
/// The score, in shots, of the cell of most merit before the network's output is added. Other cells
/// get less in proportion to their merit, so an untrained network plays greedily.
const GREED: f32 = 0.6;

/// The features of a position, and its candidates in reading order.
pub struct Choices {
    pub position: PositionFeatures,
    pub candidates: Vec<Candidate>,
}

pub struct Policy {
    survey: Box<dyn Describer>,
    pub network: Network,
    activations: Activations,
    choices: Choices,
    is_crowded: bool,
    /// A cell is a candidate if its [`merit`](Survey::merit) is above this share of the best.
    pub candidate_share: f32,
    /// If true, even a position with one candidate gets its features. Training needs them.
    pub describes_all: bool,
}

impl Policy {
    pub fn new(rules: &Rules, network: Network) -> Self {
        Self::with(rules, network, false)
    }

    /// Goes by merit alone. The estimates for a crowded fleet are so rough that a network learns
    /// their errors, and plays worse.
    pub fn crowded(rules: &Rules) -> Self {
        Self::with(rules, Network::zeros(1, 1), true)
    }

    fn with(rules: &Rules, network: Network, is_crowded: bool) -> Self {
        let touching = rules.clone().with_touch(true);
        let survey: Box<dyn Describer> = with_board_size!(&touching, WORDS, N => Box::new(Survey::<WORDS, N>::new(rules, is_crowded)));
        Self {
            survey,
            activations: network.activations(),
            network,
            choices: Choices { position: [0.0; POSITION_FEATURES], candidates: Vec::new() },
            is_crowded,
            candidate_share: CANDIDATE_SHARE,
            describes_all: false,
        }
    }

    /// Finds the candidates of a position, and scores them.
    pub fn score(&mut self, estimate: &Estimate, seen: &Observation) -> &Choices {
        let Self { survey, network, activations, choices, .. } = self;
        survey.describe(estimate, seen, self.candidate_share, self.describes_all, choices);
        if choices.candidates.len() > 1 && !self.is_crowded {
            cpu::fastest_on(
                activations,
                choices,
                #[inline(always)]
                |activations, choices| {
                    network.set_position(&choices.position, activations);
                    for candidate in &mut choices.candidates {
                        network.set_shot(&candidate.features, activations);
                        candidate.score += SCORE_UNIT * network.output(0, activations);
                    }
                },
            );
        }
        choices
    }
}

/// A [`Survey`] for any size of board.
trait Describer: Send {
    /// Lists the candidates with their greedy scores. Works out the features if there is a choice
    /// to make, or `always`.
    fn describe(
        &mut self,
        estimate: &Estimate,
        seen: &Observation,
        share: f32,
        always: bool,
        choices: &mut Choices,
    );
}

impl<const WORDS: usize, const N: usize> Describer for Survey<WORDS, N> {
    fn describe(
        &mut self,
        estimate: &Estimate,
        seen: &Observation,
        share: f32,
        always: bool,
        choices: &mut Choices,
    ) {
        cpu::fastest_on(
            self,
            choices,
            #[inline(always)]
            |survey, choices| {
                survey.read_odds(estimate);
                survey.shortlist(share, &mut choices.candidates);
                if choices.candidates.len() > usize::from(!always) && !survey.is_crowded {
                    survey.plan();
                    choices.position = survey.position_features(estimate, seen);
                    survey.add_shot_features(estimate, &mut choices.candidates);
                }
            },
        );
    }
}

impl<const WORDS: usize, const N: usize> Survey<WORDS, N> {
    /// Lists the candidates in reading order, with no features yet.
    #[inline(always)]
    fn shortlist(&self, share: f32, candidates: &mut Vec<Candidate>) {
        let merit = self.merit();
        let most_merit = merit.greatest();
        let mut cells = merit.above::<WORDS>(share * most_merit);
        if cells.len() > MAX_CANDIDATES {
            let mut best_first: Vec<usize> = cells.iter().collect();
            best_first.sort_by(|&a, &b| merit[b].total_cmp(&merit[a]));
            cells = Bits::of(best_first.into_iter().take(MAX_CANDIDATES));
        }
        candidates.clear();
        for index in cells.iter() {
            let chance = self.chance.lanes()[index];
            let score = GREED * merit[index] / most_merit;
            candidates.push(Candidate { index, chance, score, features: [0.0; SHOT_FEATURES] });
        }
    }
}
