//! Searches the positions that few layouts fit.

use super::planner::Planner;
use crate::inference::{Crowding, Endgame};
use crate::{Cell, Observation, Rules};

/// When the endgame search begins, and how wide it is.
pub struct EndgameSearch {
    /// The search begins once this few layouts fit.
    layouts: usize,
    /// With this few layouts, it first tries to solve the position.
    solvable: usize,
    /// Otherwise it plays the game out after this many of the best cells.
    candidates: usize,
    /// True if playouts take the likeliest cell, and do not ask the policy.
    is_greedy: bool,
}

impl EndgameSearch {
    /// The most states to search when trying to solve a position.
    const MAX_STATES: u64 = 2000;
    /// A game with this few layouts and cells is searched from its first shot. Its games soon repeat,
    /// so that costs little.
    const FEW_LAYOUTS: f64 = 400.0;
    const FEW_CELLS: usize = 256;

    pub fn new(rules: &Rules, effort: usize) -> Self {
        let crowding = Crowding::of(rules);
        let greedy = |per_effort: usize, solvable, candidates| {
            let layouts = (per_effort * effort).min(Endgame::MAX_LAYOUTS);
            Self { layouts, solvable, candidates, is_greedy: true }
        };
        let longest = rules.fleet()[0];
        // The hunt for a shorter ship is too long to play out, and the policy does as well.
        let is_short_hunt = rules.area() <= Self::FEW_CELLS && longest > 2;
        if longest == 1 && rules.touch() {
            // Every order of shots is as good as any other.
            greedy(0, 0, 0)
        } else if crowding.is_small {
            greedy(500, 20, 12)
        } else if crowding.is_packed {
            greedy(400, 0, 8)
        } else if crowding.layouts <= Self::FEW_LAYOUTS && is_short_hunt {
            Self { layouts: 500 * effort, solvable: 20, candidates: 12, is_greedy: false }
        } else {
            // A short search saves nothing that can be measured, so the default effort has none.
            let layouts = if effort > 1 { 25 * effort } else { 0 };
            Self { layouts, solvable: 8, candidates: 4, is_greedy: false }
        }
    }

    /// The best shot found, or `None` if the position is not searched. `planner` must have just
    /// worked out its odds.
    pub fn shot(&self, seen: &Observation, planner: &mut Planner) -> Option<Cell> {
        if !(1.5..=self.layouts as f64).contains(&planner.mixture.layouts()) {
            return None;
        }
        let ranking = if self.is_greedy { Vec::new() } else { planner.ranking(seen) };
        if ranking.len() == 1 {
            return None;
        }
        let endgame = Endgame::uniform(seen, self.layouts).ok()?;
        if endgame.layout_count() <= self.solvable
            && let Ok(solution) = endgame.solve(Self::MAX_STATES)
        {
            return solution.shot(seen);
        }
        if self.is_greedy {
            return endgame.best_by_playouts(&endgame.likeliest_cells(), self.candidates, None);
        }
        let mut policy = |later: &Observation| planner.ranking(later);
        endgame.best_by_playouts(&ranking, self.candidates, Some(&mut policy))
    }
}
