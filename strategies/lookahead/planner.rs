//! Ranks the cells of a position: works out the odds for uniform fleets, and asks the policy.

use rustc_hash::FxHashMap;

use super::policy::{CROWDED_ROUNDS, Policy};
use crate::inference::{Counter, Estimate, Estimator, LayoutCounts, Spacing, estimator};
use crate::{Cell, Observation, Rules, Shot};

/// An exact count is tried above this chance that ships clash. Below it, the estimate is as good.
const WORTH_COUNTING: f32 = 0.5;
/// The most steps that one exact count may take during a game.
const COUNTING_STEPS: u64 = 20_000;

/// Works out the odds for uniform fleets: an estimate, and an exact count where that is unreliable.
pub struct Forecaster {
    estimator: Box<dyn Estimator>,
    counter: Counter,
    /// The most steps that an exact count may take. With 0, none is tried.
    steps: u64,
    pub estimate: Estimate,
    pub exact: Option<LayoutCounts>,
}

impl Forecaster {
    pub fn new(rules: &Rules, steps: u64) -> Self {
        Self {
            estimator: estimator(rules, Spacing::Indifferent),
            counter: Counter::new(rules, steps),
            steps,
            estimate: Estimate::new(rules),
            exact: None,
        }
    }

    /// Works out `estimate` and `exact`. Returns false if the hits have too many explanations, or
    /// none.
    pub fn forecast(&mut self, seen: &Observation) -> bool {
        self.exact = None;
        if !self.estimator.estimate(seen, &mut self.estimate) {
            return false;
        }
        if self.estimate.clash_chance > WORTH_COUNTING && self.steps > 0 {
            self.exact = self.counter.search(seen, self.steps).filter(|counts| counts.layouts > 0);
        }
        true
    }
}

/// The cells that are worth a shot, best first.
pub struct Ranking {
    pub cells: Vec<Cell>,
    /// How many layouts fit, exactly or nearly.
    pub layouts: f64,
}

/// The policy, together with the odds that it plays by.
pub struct Planner {
    pub forecaster: Forecaster,
    policy: Policy,
    /// The ranked cells of the positions that this game's playouts have reached.
    cache: FxHashMap<CacheKey, Vec<Cell>>,
}

impl Planner {
    pub fn new(rules: &Rules) -> Self {
        let policy = Policy::fitted(rules);
        let mut forecaster =
            Forecaster::new(rules, if policy.is_crowded { 0 } else { COUNTING_STEPS });
        if policy.is_crowded {
            forecaster.estimator.set_rounds(CROWDED_ROUNDS);
        }
        Self { forecaster, policy, cache: FxHashMap::default() }
    }

    /// Ranks the cells, or returns `None` if the position cannot be estimated.
    pub fn rank(&mut self, seen: &Observation) -> Option<Ranking> {
        if !self.forecaster.forecast(seen) {
            return None;
        }
        let Forecaster { estimate, exact, .. } = &self.forecaster;
        let mut choices = self.policy.choices(estimate, exact.as_ref(), seen);
        choices.sort_by(|a, b| b.score.total_cmp(&a.score));
        let cells: Vec<Cell> = choices.iter().map(|choice| choice.cell).collect();
        let layouts = exact.as_ref().map_or(estimate.layouts, |counts| counts.layouts as f64);
        (!cells.is_empty()).then_some(Ranking { cells, layouts })
    }

    /// The cells of [`rank`](Self::rank), for playouts, which reach many positions more than once.
    pub fn cached_cells(&mut self, seen: &Observation) -> Vec<Cell> {
        let key = CacheKey::new(seen);
        if let Some(cells) = self.cache.get(&key) {
            return cells.clone();
        }
        let cells = self.rank(seen).map(|ranking| ranking.cells).unwrap_or_default();
        self.cache.insert(key, cells.clone());
        cells
    }

    pub fn clear_cache(&mut self) {
        self.cache = FxHashMap::default();
    }
}

/// A position with its misses sorted, because their order says nothing about the fleet.
#[derive(PartialEq, Eq, Hash)]
struct CacheKey {
    sorted_misses: Vec<Cell>,
    hits: Vec<Shot>,
}

impl CacheKey {
    fn new(seen: &Observation) -> Self {
        let mut sorted_misses = Vec::new();
        let mut hits = Vec::new();
        for &shot in seen.shots() {
            if shot.is_hit() {
                hits.push(shot);
            } else {
                sorted_misses.push(shot.cell());
            }
        }
        sorted_misses.sort_unstable();
        Self { sorted_misses, hits }
    }
}
