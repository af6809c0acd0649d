//! The strongest strategy: a fitted policy plans the hunt, and a search plays the endgame.
//!
//! `docs/lookahead.md` explains the method.

mod cover;
mod estimate;
mod features;
mod neighbourhood;
mod network;
mod playout;
mod policy;
#[cfg(feature = "train")]
pub mod train;

use self::network::Network;
use self::playout::{Memo, Playout};
use self::policy::Policy;
use super::density::PlacementCounter;
use crate::inference::optimal::Solution;
use crate::inference::{Counter, list_layouts};
use crate::strategy::SharedOpenings;
use crate::{Answer, Cell, Entry, Observation, Rng, Setup, Shot, Strategy, StrategyError};

/// `battleship train` remakes these; see the manual.
const WEIGHTS: &[u8] = include_bytes!("weights.bin");
const MAX_EFFORT: usize = 100;
const FEW_AFLOAT: usize = 3;
const SOLVER_STATES: u64 = 2000;

pub fn entry() -> Entry {
    let effort = "How early the endgame search begins; 0 turns it off, and 50 is high";
    Entry::new("lookahead", "Plans the hunt and searches the endgame; the strongest", |setup| {
        Ok(SharedOpenings::large(Lookahead::new(setup)?, setup))
    })
    .parameter("effort", 1, effort)
    .deterministic()
    .costly_unless(Counter::is_quick)
}

/// Cells worth a shot, best first.
#[derive(Default)]
struct Ranking {
    cells: Vec<Cell>,
    /// How many layouts fit, exactly or nearly.
    layouts: f64,
}

/// How much the endgame search may do.
struct EndgameLimits {
    /// It begins once this few layouts fit.
    layouts: usize,
    /// The best-ranked cells that it plays out.
    candidates: usize,
    /// With this few layouts it first tries to solve the position outright.
    solvable: usize,
}

struct Lookahead {
    policy: Option<Policy>,
    counter: Counter,
    is_countable: Option<bool>,
    /// For positions that are too hard to count.
    fallback: PlacementCounter,
    limits: EndgameLimits,
    memo: Memo,
}

impl Lookahead {
    fn new(setup: &Setup) -> Result<Self, StrategyError> {
        let (rules, effort) = (setup.rules(), setup.whole_number("effort", 0..=MAX_EFFORT)?);
        let policy = Policy::suits(rules).then(|| Policy::new(rules, Network::from_bytes(WEIGHTS)));
        // Playing out the likeliest cell costs far less than playing out the policy.
        let limits = match policy {
            Some(_) => EndgameLimits { layouts: 25 * effort, candidates: 4, solvable: 8 },
            None => EndgameLimits { layouts: 500 * effort, candidates: 12, solvable: 20 },
        };
        Ok(Self {
            policy,
            counter: Counter::new(rules, Counter::PER_SHOT),
            is_countable: None,
            fallback: PlacementCounter::new(rules),
            limits,
            memo: Memo::default(),
        })
    }

    fn rank(&mut self, seen: &Observation) -> Option<Ranking> {
        if let Some(ranking) = self.policy.as_mut().and_then(|policy| policy.ranking(seen)) {
            return Some(ranking);
        }
        if !self.is_worth_counting(seen) {
            return None;
        }
        let counts = self.counter.count(seen).ok()?;
        Some(Ranking { cells: counts.ranking(seen), layouts: counts.layouts as f64 })
    }

    /// Giving up on a count takes a second or two. So under rules whose opening is too hard to
    /// count, it waits until the ships that may be afloat are few.
    fn is_worth_counting(&mut self, seen: &Observation) -> bool {
        let (rules, fleet) = (seen.rules(), seen.rules().fleet());
        let sunk = seen.shots().iter().filter(|shot| shot.is_sunk()).count();
        let mut can_count_opening = || {
            // The empty board would be easier, for its symmetry.
            let mut opening = Observation::new(rules);
            opening.push(Shot::new(rules.last_cell(), Answer::Miss));
            self.counter.count(&opening).is_ok()
        };
        Counter::is_quick(rules)
            || fleet.len().saturating_sub(sunk) <= FEW_AFLOAT
            || *self.is_countable.get_or_insert_with(&mut can_count_opening)
    }

    /// `None` if too many layouts fit.
    fn search(&mut self, seen: &Observation, ranking: &Ranking) -> Option<Cell> {
        let EndgameLimits { layouts: most, candidates, solvable } = self.limits;
        if ranking.layouts > most as f64 || ranking.layouts == 1.0 && self.policy.is_none() {
            return None;
        }
        let layouts = list_layouts(seen, most).ok()?;
        if layouts.len() <= solvable
            && let Ok(solution) = Solution::new(seen, &layouts, SOLVER_STATES)
        {
            return solution.shot(seen);
        }
        let layouts: Vec<_> = layouts.iter().map(Vec::as_slice).collect();
        let (cover, likeliest) = playout::cover(seen, &layouts);
        let mut playout =
            Playout { seen: seen.clone(), policy: self.policy.as_mut(), memo: &mut self.memo };
        let shortlist =
            ranking.cells.iter().copied().filter(|&cell| cover[cell] > 0).take(candidates);
        shortlist.min_by_key(|&cell| playout.misses_after(cell, &layouts)).or(likeliest)
    }
}

impl Strategy for Lookahead {
    fn start(&mut self) {
        self.fallback.start();
        self.memo = Memo::default();
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let ranking = self.rank(seen);
        match ranking
            .and_then(|ranking| self.search(seen, &ranking).or(ranking.cells.first().copied()))
        {
            Some(cell) => Ok(cell),
            None => self.fallback.shoot(seen, rng),
        }
    }
}
