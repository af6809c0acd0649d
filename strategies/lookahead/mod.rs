//! The strategy `lookahead`: a fitted policy chooses the shots, until so few layouts fit that a
//! search can play the endgame.
//!
//! `docs/lookahead.md` explains the method.

mod features;
mod geometry;
mod network;
mod planner;
pub(super) mod policy;
mod survey;
#[cfg(feature = "train")]
pub mod train;

use self::planner::{Planner, Ranking};
use super::density::PlacementCounter;
use crate::inference::{Counter, Endgame, Estimate, Frame};
use crate::strategy::SharedOpenings;
use crate::{Cell, Entry, Observation, Rng, Rules, Setup, Strategy, StrategyError};

const MAX_EFFORT: usize = 100;

pub fn entry() -> Entry {
    let effort = "How early the endgame search begins; 0 turns it off, and 50 is high";
    Entry::new("lookahead", "Plans the hunt and searches the endgame; the strongest", |setup| {
        Ok(SharedOpenings::large(Lookahead::new(setup)?, setup))
    })
    .parameter("effort", 1, effort)
    .revision(2)
    .deterministic()
    .costly_unless(|rules| rules.area() <= 200)
}

struct Lookahead {
    /// Plays in place of the planner on small or packed boards.
    exact_play: Option<ExactPlay>,
    planner: Planner,
    endgame: EndgameSearch,
    /// Plays the positions whose hits have too many explanations for the planner.
    fallback: PlacementCounter,
}

impl Lookahead {
    fn new(setup: &Setup) -> Result<Self, StrategyError> {
        let rules = setup.rules();
        let effort = setup.whole_number("effort", 0..=MAX_EFFORT)?;
        let mut planner = Planner::new(rules);
        planner.forecaster.forecast(&Observation::new(rules));
        Ok(Self {
            exact_play: ExactPlay::new(rules, &planner.forecaster.estimate, effort),
            planner,
            endgame: EndgameSearch { layouts: 25 * effort, solvable: 8, candidates: 4 },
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
        if let Some(cell) = self.exact_play.as_mut().and_then(|play| play.shot(seen)) {
            return Ok(cell);
        }
        let Some(ranking) = self.planner.rank(seen) else {
            return self.fallback.shoot(seen, rng);
        };
        if ranking.layouts > self.endgame.layouts as f64 || ranking.cells.len() == 1 {
            return Ok(ranking.cells[0]);
        }
        let searched = self.endgame.shot(seen, Some((&ranking, &mut self.planner)));
        Ok(searched.unwrap_or(ranking.cells[0]))
    }
}

/// When the endgame search begins, and how wide it is.
struct EndgameSearch {
    /// The search begins once this few layouts fit.
    layouts: usize,
    /// With this few layouts, it first tries to solve the position.
    solvable: usize,
    /// Otherwise it plays the game out after this many of the best cells.
    candidates: usize,
}

impl EndgameSearch {
    /// The most states to search when trying to solve a position.
    const MAX_STATES: u64 = 2000;

    /// The best shot found, or `None` if the position is too large to search.
    ///
    /// `planned` is the planner with its ranking of this position. Without it, playouts are greedy.
    fn shot(&self, seen: &Observation, planned: Option<(&Ranking, &mut Planner)>) -> Option<Cell> {
        let endgame = Endgame::uniform(seen, self.layouts).ok()?;
        if endgame.layout_count() <= self.solvable
            && let Ok(solution) = endgame.solve(Self::MAX_STATES)
        {
            return solution.shot(seen);
        }
        match planned {
            Some((ranking, planner)) => {
                let mut policy = |later: &Observation| planner.cached_cells(later);
                endgame.best_by_playouts(&ranking.cells, self.candidates, Some(&mut policy))
            }
            None if endgame.is_small() => {
                endgame.best_by_playouts(&endgame.likeliest_cells(), self.candidates, None)
            }
            None => None,
        }
    }
}

/// Plays by exact counts, on boards so small or so packed that the estimate is a poor guide.
struct ExactPlay {
    counter: Counter,
    endgame: EndgameSearch,
}

impl ExactPlay {
    /// A game with at most this many layouts and cells is nearly all endgame.
    const SMALL_LAYOUTS: f64 = 2000.0;
    const SMALL_AREA: usize = 64;
    /// A board is packed if ships placed without regard to each other would clash with more than
    /// this chance, and it has few enough cells for a layout index to be quick.
    const PACKED_CLASH_CHANCE: f32 = 0.9;
    const PACKED_AREA_APART: usize = 100;
    const PACKED_AREA_TOUCHING: usize = 49;
    /// The most steps to spend counting by search, before counting with a layout index instead.
    const COUNTING_STEPS: u64 = 20_000;

    /// `None` unless the board is small or packed. `opening` is the estimate for the empty board.
    fn new(rules: &Rules, opening: &Estimate, effort: usize) -> Option<Self> {
        let layouts = |per_effort: usize| (per_effort * effort).min(Endgame::MAX_LAYOUTS);
        let packed_area =
            if rules.touch() { Self::PACKED_AREA_TOUCHING } else { Self::PACKED_AREA_APART };
        let is_small = opening.layouts <= Self::SMALL_LAYOUTS && rules.area() <= Self::SMALL_AREA;
        let is_packed = opening.clash_chance > Self::PACKED_CLASH_CHANCE
            && Frame::new(rules).area <= packed_area;
        let endgame = if is_small {
            EndgameSearch { layouts: layouts(500), solvable: 20, candidates: 12 }
        } else if is_packed {
            EndgameSearch { layouts: layouts(400), solvable: 0, candidates: 8 }
        } else {
            return None;
        };
        Some(Self { counter: Counter::new(rules, Counter::PER_SHOT), endgame })
    }

    /// `None` if the layouts that fit cannot be counted within the limits.
    fn shot(&mut self, seen: &Observation) -> Option<Cell> {
        let searched = self.counter.search(seen, Self::COUNTING_STEPS);
        let counts = searched.or_else(|| Counter::sweep(seen).ok())?;
        if (2..=self.endgame.layouts as u128).contains(&counts.layouts)
            && let Some(cell) = self.endgame.shot(seen, None)
        {
            return Some(cell);
        }
        counts.likeliest(seen)
    }
}
