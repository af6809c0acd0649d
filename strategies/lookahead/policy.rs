//! The fitted policy: scores the likelier cells by the misses that a shot there should save.

use super::family::Family;
use super::features::{Candidate, POSITION_FEATURES, PositionFeatures, SHOT_FEATURES};
use super::hunt::greater;
use super::network::{Activations, Network};
use super::survey::Survey;
use crate::inference::{Bits, Estimate, Plane, update, with_board_size};
use crate::{Observation, Rules, cpu};

/// The most candidates in a position. If there are more, those of most merit are kept.
const MAX_CANDIDATES: usize = 80;
/// An output of 1 from the network is worth this many shots.
pub const SCORE_UNIT: f32 = 0.2;

/// How candidates are chosen, and what they score before the network's output is added.
#[derive(Clone, Copy)]
pub struct Style {
    /// A cell is a candidate if its [`merit`](Survey::merit) is above this share of the best.
    pub share: f32,
    /// The score, in shots, of the cell of most merit. Other cells get less in proportion to their
    /// merit, so an untrained network plays greedily.
    pub greed: f32,
    pub lattice: Option<Lattice>,
}

impl Style {
    /// The style that the networks were trained with.
    pub const USUAL: Self = Self { share: 0.55, greed: 0.6, lattice: None };
}

/// One of the shortest ship's [lattices](super::geometry::Geometry::lattices), to take candidates from.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub slant: usize,
    pub offset: usize,
    /// Any other cell competes to be a candidate with only this share of its merit.
    pub discount: f32,
}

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
    pub style: Style,
    /// If true, even a position with one candidate gets its features. Training needs them.
    pub describes_all: bool,
}

impl Policy {
    pub fn new(rules: &Rules, network: Network) -> Self {
        Self::with(rules, network, false)
    }

    /// The policy that ships for these rules. For a crowded fleet it goes by merit alone, because the
    /// estimates are so rough that a network learns their errors, and plays worse.
    pub fn of(rules: &Rules) -> Self {
        match Family::of(rules) {
            Some(family) => Self::new(rules, family.network()),
            None => Self::with(rules, Network::zeros(1, 1), true),
        }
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
            style: Style::USUAL,
            describes_all: false,
        }
    }

    /// Finds the candidates of a position, and scores them.
    pub fn score(&mut self, estimate: &Estimate, seen: &Observation) -> &Choices {
        let Self { survey, network, activations, choices, .. } = self;
        survey.describe(estimate, seen, self.style, self.describes_all, choices);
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
        style: Style,
        always: bool,
        choices: &mut Choices,
    );
}

impl<const WORDS: usize, const N: usize> Describer for Survey<WORDS, N> {
    fn describe(
        &mut self,
        estimate: &Estimate,
        seen: &Observation,
        style: Style,
        always: bool,
        choices: &mut Choices,
    ) {
        cpu::fastest_on(
            self,
            choices,
            #[inline(always)]
            |survey, choices| {
                survey.read_odds(estimate);
                survey.shortlist(style, &mut choices.candidates);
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
    fn shortlist(&self, style: Style, candidates: &mut Vec<Candidate>) {
        let merit = self.merit();
        let most_merit = merit.greatest();
        let mut cells = match style.lattice {
            Some(lattice) => {
                let discounted = self.discounted(&merit, lattice);
                discounted.above::<WORDS>(style.share * discounted.greatest())
            }
            None => merit.above::<WORDS>(style.share * most_merit),
        };
        if cells.len() > MAX_CANDIDATES {
            let mut best_first: Vec<usize> = cells.iter().collect();
            best_first.sort_by(|&a, &b| merit[b].total_cmp(&merit[a]));
            cells = Bits::of(best_first.into_iter().take(MAX_CANDIDATES));
        }
        candidates.clear();
        for index in cells.iter() {
            let chance = self.chance.lanes()[index];
            let score = style.greed * merit[index] / most_merit;
            candidates.push(Candidate { index, chance, score, features: [0.0; SHOT_FEATURES] });
        }
    }

    #[inline(always)]
    fn discounted(&self, merit: &Plane<N>, lattice: Lattice) -> Plane<N> {
        let lattices = &self.geometry.lattices[self.hunts.len() - 1];
        let mut discounted = Plane::ZERO;
        discounted.copy_where(merit, lattices[lattice.slant][lattice.offset]);
        update(&mut discounted, merit, |on, merit| greater(on, lattice.discount * merit));
        discounted
    }
}
