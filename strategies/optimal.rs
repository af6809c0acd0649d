//! The strategy `optimal`: plays for the least possible mean, in positions small enough to solve.

use std::sync::Arc;

use crate::board::Remedy;
use crate::inference::{Endgame, OutOfWork, Solution};
use crate::strategy::ByRules;
use crate::text::grouped;
use crate::{Cell, Entry, Observation, Rng, Strategy, StrategyError};

/// The solutions for empty boards, so that all threads share one search.
type OpeningSolutions = ByRules<Result<Arc<Solution>, OutOfWork>>;

pub fn entry() -> Entry {
    let openings = OpeningSolutions::default();
    Entry::new("optimal", "The provably least mean, on small boards", move |_| {
        Ok(Optimal { openings: openings.clone(), solution: None })
    })
    .deterministic()
    .costly_unless(|rules| rules.area() <= 9)
}

struct Optimal {
    openings: OpeningSolutions,
    /// The solution that this game is following.
    solution: Option<Arc<Solution>>,
}

impl Optimal {
    fn solve(&self, seen: &Observation) -> Result<Arc<Solution>, OutOfWork> {
        let solve =
            || Endgame::uniform(seen, Endgame::MAX_LAYOUTS)?.solve(max_states(seen)).map(Arc::new);
        if !seen.shots().is_empty() {
            return solve();
        }
        self.openings.get(seen.rules(), solve)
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
        let solution = self.solve(seen).map_err(|OutOfWork| too_large(seen))?;
        self.solution.insert(solution).shot(seen).ok_or_else(StrategyError::no_layout)
    }
}

/// The most states to search. A state takes time in proportion to the square of the unshot cells.
fn max_states(seen: &Observation) -> u64 {
    let cells = seen.unshot().count().clamp(16, Endgame::MAX_CELLS) as u64;
    600_000_000 / (cells * cells)
}

fn too_large(seen: &Observation) -> StrategyError {
    let message = format!(
        "this is beyond the limit of {} layouts over {} cells, and {} searched states",
        Endgame::MAX_LAYOUTS,
        Endgame::MAX_CELLS,
        grouped(max_states(seen))
    );
    StrategyError::refusal(message).with_remedy(Remedy::SmallerGame)
}
