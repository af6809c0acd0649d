//! The strongest strategy: a fitted policy plans the hunt, and a search plays the endgame.
//!
//! `docs/lookahead.md` explains the method.

mod counting;
mod cover;
mod crowded;
mod features;
mod geometry;
mod network;
mod planner;
mod playout;
pub(super) mod policy;
mod survey;
#[cfg(feature = "train")]
pub mod train;

use self::counting::Counting;
use self::planner::{Planner, Ranking};
use self::playout::{Memo, Playout};
use super::density::PlacementCounter;
use crate::inference::list_layouts;
use crate::inference::optimal::Solution;
use crate::strategy::SharedOpenings;
use crate::{Cell, Entry, Observation, Rng, Setup, Strategy, StrategyError};

const MAX_EFFORT: usize = 100;
const SOLVER_STATES: u64 = 2000;
/// For each step of effort, the endgame begins at this many layouts.
const ENDGAME_LAYOUTS: usize = 25;
/// The best-ranked cells that it plays out.
const CANDIDATES: usize = 4;
/// With this few layouts it first tries to solve the position outright.
const SOLVABLE: usize = 8;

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
    /// Takes the planner's place under some rules.
    counting: Option<Counting>,
    planner: Planner,
    /// For positions whose hits have too many explanations.
    fallback: PlacementCounter,
    /// The endgame begins once this few layouts fit.
    endgame: usize,
    memo: Memo,
}

impl Lookahead {
    fn new(setup: &Setup) -> Result<Self, StrategyError> {
        let rules = setup.rules();
        let effort = setup.whole_number("effort", 0..=MAX_EFFORT)?;
        let mut planner = Planner::new(rules);
        planner.forecaster.forecast(&Observation::new(rules));
        Ok(Self {
            counting: Counting::new(rules, &planner.forecaster.estimate, effort),
            planner,
            fallback: PlacementCounter::new(rules),
            endgame: ENDGAME_LAYOUTS * effort,
            memo: Memo::default(),
        })
    }

    /// `None` if too many layouts fit.
    fn search(&mut self, seen: &Observation, ranking: &Ranking) -> Option<Cell> {
        if ranking.layouts > self.endgame as f64 || ranking.cells.len() == 1 {
            return None;
        }
        let layouts = list_layouts(seen, self.endgame).ok()?;
        if layouts.len() <= SOLVABLE
            && let Ok(solution) = Solution::new(seen, &layouts, SOLVER_STATES)
        {
            return solution.shot(seen);
        }
        let layouts: Vec<_> = layouts.iter().map(Vec::as_slice).collect();
        let (cover, likeliest) = playout::cover(seen, &layouts);
        let mut playout =
            Playout { seen: seen.clone(), planner: &mut self.planner, memo: &mut self.memo };
        let shortlist =
            ranking.cells.iter().copied().filter(|&cell| cover[cell] > 0).take(CANDIDATES);
        shortlist.min_by_key(|&cell| playout.misses_after(cell, &layouts)).or(likeliest)
    }
}

impl Strategy for Lookahead {
    fn start(&mut self) {
        self.fallback.start();
        self.memo = Memo::default();
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        if let Some(cell) = self.counting.as_mut().and_then(|counting| counting.shot(seen)) {
            return Ok(cell);
        }
        match self.planner.rank(seen) {
            Some(ranking) => Ok(self.search(seen, &ranking).unwrap_or(ranking.cells[0])),
            None => self.fallback.shoot(seen, rng),
        }
    }
}
