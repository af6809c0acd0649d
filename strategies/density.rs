//! Placement counting: fires where the most placements of the ships afloat lie.

use crate::inference::{PlacementCounts, Tracker};
use crate::strategy::SharedOpenings;
use crate::{Cell, Entry, Observation, Rng, Rules, Strategy, StrategyError};

pub fn entry() -> Entry {
    let about = "Counts the placements of the ships afloat over each cell";
    Entry::new("density", about, |setup| {
        Ok(SharedOpenings::small(PlacementCounter::new(setup.rules()), setup))
    })
    .deterministic()
}

pub struct PlacementCounter {
    tracker: Tracker,
    density: PlacementCounts,
}

impl PlacementCounter {
    pub fn new(rules: &Rules) -> Self {
        Self { tracker: Tracker::new(rules), density: PlacementCounts::new(rules) }
    }
}

impl Strategy for PlacementCounter {
    fn start(&mut self) {
        self.tracker.restart();
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        self.tracker.choose(
            seen,
            #[inline(always)]
            |belief, missed| self.density.densest(belief, missed),
        )
    }
}
