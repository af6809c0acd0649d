//! Placement counting: fires where the most placements of the ships afloat lie.

use crate::inference::{Density, Reader};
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
    reader: Reader,
    density: Density,
}

impl PlacementCounter {
    pub fn new(rules: &Rules) -> Self {
        Self { reader: Reader::new(rules), density: Density::new(rules) }
    }
}

impl Strategy for PlacementCounter {
    fn start(&mut self) {
        self.reader.restart();
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        self.reader.choose(
            seen,
            #[inline(always)]
            |chart, missed| self.density.densest(chart, missed),
        )
    }
}
