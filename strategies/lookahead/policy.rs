//! The fitted policy: scores the likelier cells by the misses that each is expected to save.

use super::Ranking;
use super::estimate::{CELLS, Estimator, SIDE};
use super::features::{Features, Survey};
use super::network::{Activations, Network};
use crate::inference::OutOfWork;
use crate::{Announce, Cell, Observation, Rules, cpu};

/// A cell is a candidate if its chance of a hit is at least this share of the best.
const CANDIDATE_SHARE: f32 = 0.55;
/// The network's unit, in shots.
pub const SCORE_UNIT: f32 = 0.2;
/// Before any fitting, the shots lost by a cell with no chance against the likeliest.
const GREED: f32 = 0.6;

pub struct Candidate {
    /// Its cell's index in reading order.
    pub index: usize,
    /// Misses saved, against some other candidate.
    pub score: f32,
    #[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only training looks inside"))]
    pub workings: (Features, Activations<1>),
}

pub struct Policy {
    estimator: Estimator,
    pub network: Network<1>,
    pub candidates: Vec<Candidate>,
}

impl Policy {
    /// Whether the weights were fitted for these rules.
    pub fn suits(rules: &Rules) -> bool {
        let is_preset = |name| {
            Rules::preset(name)
                .is_some_and(|preset| preset.with_announce(rules.announce()) == *rules)
        };
        rules.announce() != Announce::None && (is_preset("classic") || is_preset("hackerrank"))
    }

    pub fn new(rules: &Rules, network: Network<1>) -> Self {
        Self { estimator: Estimator::new(rules), network, candidates: Vec::new() }
    }

    /// Fills `candidates`, in reading order.
    pub fn score(&mut self, seen: &Observation) -> Result<Survey, OutOfWork> {
        self.candidates.clear();
        cpu::fastest(
            #[inline(always)]
            || {
                let survey = Survey::new(self.estimator.estimate(seen)?, seen);
                let least = (CANDIDATE_SHARE * survey.best_chance).max(f32::MIN_POSITIVE);
                for index in (0..CELLS).filter(|&index| survey.chance[index] >= least) {
                    let features = survey.features(index);
                    let activations = self.network.run(&features);
                    let greed = GREED * survey.chance[index] / survey.best_chance;
                    let score = greed + SCORE_UNIT * activations.outputs[0];
                    self.candidates.push(Candidate {
                        index,
                        score,
                        workings: (features, activations),
                    });
                }
                Ok(survey)
            },
        )
    }

    /// `None` if the hits have too many explanations, or none.
    pub(super) fn ranking(&mut self, seen: &Observation) -> Option<Ranking> {
        let layouts = self.score(seen).ok()?.estimate.layouts.into();
        let mut scored: Vec<_> =
            self.candidates.iter().map(|each| (each.score, each.index)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let cells: Vec<_> = scored.into_iter().map(|(_, index)| cell_at(index)).collect();
        (!cells.is_empty()).then_some(Ranking { cells, layouts })
    }
}

pub fn cell_at(index: usize) -> Cell {
    Cell::at(index / SIDE, index % SIDE)
}
