//! The strategy `exact`: counts the layouts that fit, and fires at the cell that the most cover.

use crate::inference::Counter;
use crate::strategy::SharedOpenings;
use crate::{Cell, Entry, Observation, OddsError, Rng, Strategy, StrategyError};

pub fn entry() -> Entry {
    Entry::new("exact", "Fires at the likeliest cell, by an exact count of layouts", |setup| {
        Ok(SharedOpenings::large(Exact(Counter::new(setup.rules(), Counter::PER_SHOT)), setup))
    })
    .deterministic()
    .costly_unless(Counter::is_quick)
}

struct Exact(Counter);

impl Strategy for Exact {
    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        let counts = self.0.count(seen).map_err(|refusal| {
            let cause = OddsError::from(refusal);
            StrategyError::refusal(format!("{cause}; use lookahead or density instead"))
        })?;
        counts.likeliest(seen).ok_or_else(StrategyError::no_layout)
    }
}
