//! The strategy `lookahead`: a fitted policy chooses the shots, and a search may take over once few
//! layouts fit.
//!
//! `docs/lookahead.md` explains the method.

pub(super) mod endgame;
pub mod family;
pub(super) mod features;
mod geometry;
pub(super) mod hunt;
pub(super) mod mixture;
mod network;
pub(super) mod planner;
pub(super) mod policy;
mod survey;
#[cfg(feature = "train")]
pub mod train;
pub(super) mod weighing;

use self::endgame::EndgameSearch;
use self::mixture::Mixture;
use self::planner::Planner;
use super::density::PlacementCounter;
use crate::strategy::SharedOpenings;
use crate::{Cell, Entry, Observation, Placer, Rng, Setup, Strategy, StrategyError};

const MAX_EFFORT: usize = 100;

pub fn entry() -> Entry {
    let effort = "Above 1, closer odds and an ever earlier endgame search; 10 is high";
    Entry::new("lookahead", "Plans the hunt and searches the endgame; the strongest", |setup| {
        Ok(SharedOpenings::large(Lookahead::new(setup)?, setup))
    })
    .parameter("effort", 1, effort)
    .revision(3)
    .deterministic()
    .costly_unless(|rules| rules.area() <= 200)
}

struct Lookahead {
    planner: Planner,
    endgame: EndgameSearch,
    /// Plays the positions whose hits have too many explanations for the planner.
    fallback: PlacementCounter,
}

impl Lookahead {
    fn new(setup: &Setup) -> Result<Self, StrategyError> {
        let rules = setup.rules();
        let effort = setup.whole_number("effort", 0..=MAX_EFFORT)?;
        let mut mixture = Mixture::new(rules, &[(Placer::Uniform, 1.0)]);
        if effort > 1 {
            mixture.refine(rules);
        }
        Ok(Self {
            planner: Planner::new(rules, mixture),
            endgame: EndgameSearch::new(rules, effort),
            fallback: PlacementCounter::new(rules),
        })
    }
}

impl Strategy for Lookahead {
    fn start(&mut self) {
        self.fallback.start();
        self.planner.clear_cache();
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let Some(best) = self.planner.best(seen, || 0.0) else {
            return self.fallback.shoot(seen, rng);
        };
        Ok(self.endgame.shot(seen, &mut self.planner).unwrap_or(best.cell))
    }
}
