//! Play on exact counts, for boards so small or so packed that the estimate is no guide.

use crate::inference::optimal::{MAX_LAYOUTS, Solution, best_by_greedy_play};
use crate::inference::{Counter, Estimate, Frame, list_layouts};
use crate::{Cell, Observation, Rules};

/// A game with at most this many layouts and cells is little but an endgame.
const SMALL_LAYOUTS: f64 = 2000.0;
const SMALL_AREA: usize = 64;
/// A board is packed if its ships, placed blindly, would clash this surely, and it is small enough
/// for a census to be quick.
const PACKED_CROWDING: f32 = 0.9;
const PACKED_AREA_APART: usize = 100;
const PACKED_AREA_TOUCHING: usize = 49;
/// What the search may take before the census gets its turn.
const SEARCH_STEPS: u64 = 20_000;

pub struct Counting {
    counter: Counter,
    /// The endgame begins once this few layouts fit.
    endgame: usize,
    /// The likeliest cells that it plays out.
    candidates: usize,
    /// With this few layouts it first tries to solve the position outright.
    solvable: usize,
}

impl Counting {
    /// `None` unless the rules call for it. `opening` is the estimate for the empty board.
    pub fn new(rules: &Rules, opening: &Estimate, effort: usize) -> Option<Self> {
        let is_small = opening.layouts <= SMALL_LAYOUTS && rules.area() <= SMALL_AREA;
        let most_area = if rules.touch() { PACKED_AREA_TOUCHING } else { PACKED_AREA_APART };
        let is_packed =
            opening.clash_chance > PACKED_CROWDING && Frame::new(rules).area <= most_area;
        let (endgame, candidates, solvable) = if is_small { (500, 12, 20) } else { (400, 8, 0) };
        (is_small || is_packed).then(|| Self {
            counter: Counter::new(rules, Counter::PER_SHOT),
            endgame: (endgame * effort).min(MAX_LAYOUTS),
            candidates,
            solvable,
        })
    }

    /// `None` if the position is beyond counting.
    pub fn shot(&mut self, seen: &Observation) -> Option<Cell> {
        let counts =
            self.counter.search(seen, SEARCH_STEPS).or_else(|| Counter::sweep(seen).ok())?;
        if (2..=self.endgame as u128).contains(&counts.layouts)
            && let Some(cell) = self.search(seen)
        {
            return Some(cell);
        }
        counts.likeliest(seen)
    }

    fn search(&self, seen: &Observation) -> Option<Cell> {
        let layouts = list_layouts(seen, self.endgame).ok()?;
        if layouts.len() <= self.solvable
            && let Ok(solution) = Solution::new(seen, &layouts, super::SOLVER_STATES)
        {
            return solution.shot(seen);
        }
        best_by_greedy_play(seen, &layouts, self.candidates)
    }
}
