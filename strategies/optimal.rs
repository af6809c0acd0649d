//! The least possible mean, for boards or endgames small enough to solve.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::board::Remedy;
use crate::inference::optimal::{MAX_CELLS, MAX_LAYOUTS, Solution};
use crate::inference::{OutOfWork, list_layouts};
use crate::text::grouped;
use crate::{Cell, Entry, Observation, Rng, Rules, Strategy, StrategyError};

/// The states that a search may look at. Each takes time with the square of the cells in play.
fn max_states(seen: &Observation) -> u64 {
    let cells = seen.unshot().count().clamp(16, MAX_CELLS) as u64;
    600_000_000 / (cells * cells)
}

/// Solved empty boards, so that all threads share one search.
type Openings = Mutex<HashMap<Rules, Result<Arc<Solution>, OutOfWork>>>;

pub fn entry() -> Entry {
    let openings = Arc::new(Openings::default());
    Entry::new("optimal", "The provably least mean, on small boards", move |_| {
        Ok(Optimal { openings: Arc::clone(&openings), solution: None })
    })
    .deterministic()
    .costly_unless(|rules| rules.area() <= 9)
}

struct Optimal {
    openings: Arc<Openings>,
    solution: Option<Arc<Solution>>,
}

impl Optimal {
    fn solve(&self, seen: &Observation) -> Result<Arc<Solution>, OutOfWork> {
        let solve = || {
            Solution::new(seen, &list_layouts(seen, MAX_LAYOUTS)?, max_states(seen)).map(Arc::new)
        };
        if !seen.shots().is_empty() {
            return solve();
        }
        let mut openings = self.openings.lock().unwrap_or_else(PoisonError::into_inner);
        openings.entry(seen.rules().clone()).or_insert_with(solve).clone()
    }
}

impl Strategy for Optimal {
    fn start(&mut self) {
        self.solution = None;
    }

    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        if let Some(cell) = self.solution.as_ref().and_then(|solution| solution.shot(seen)) {
            return Ok(cell);
        }
        let solution =
            self.solution.insert(self.solve(seen).map_err(|OutOfWork| {
                StrategyError::refusal(format!(
                "this is beyond the limit of {MAX_LAYOUTS} layouts over {MAX_CELLS} cells, and {} \
                 searched states", grouped(max_states(seen)))).with_remedy(Remedy::SmallerGame)
            })?);
        solution.shot(seen).ok_or_else(StrategyError::no_layout)
    }
}
