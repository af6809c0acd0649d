//! Ranks the cells of a position: works out the odds under a prior, and asks the policy.

use rustc_hash::FxHashMap;

use super::features::Candidate;
use super::mixture::Mixture;
use super::policy::Policy;
use crate::{Cell, Observation, Rules, Shot};

/// The policy, together with the odds that it plays by.
pub struct Planner {
    pub mixture: Mixture,
    pub policy: Policy,
    /// The board's cells, in reading order.
    cells: Vec<Cell>,
    /// The ranked cells of the positions that this game's playouts have reached.
    cache: FxHashMap<CacheKey, Vec<Cell>>,
}

/// A cell that is worth a shot.
#[derive(Clone, Copy)]
pub struct ScoredCell {
    pub cell: Cell,
    /// The chance of a hit.
    pub chance: f32,
    /// How good a shot here is. Higher is better.
    pub score: f32,
}

impl Planner {
    pub fn new(rules: &Rules, mixture: Mixture) -> Self {
        let policy = Policy::of(rules);
        Self { mixture, policy, cells: rules.cells().collect(), cache: FxHashMap::default() }
    }

    /// The cells that are worth a shot, in reading order. There are none if the position cannot be
    /// estimated.
    fn choices(&mut self, seen: &Observation) -> impl Iterator<Item = ScoredCell> {
        let candidates = match self.mixture.forecast(seen) {
            Some(estimate) => self.policy.score(estimate, seen).candidates.as_slice(),
            None => &[],
        };
        candidates.iter().map(|&Candidate { index, chance, score, .. }| ScoredCell {
            cell: self.cells[index],
            chance,
            score,
        })
    }

    /// The cell with the highest score, once a `bonus` is added to each. Ties go to the first.
    pub fn best(
        &mut self,
        seen: &Observation,
        mut bonus: impl FnMut() -> f32,
    ) -> Option<ScoredCell> {
        let mut best = None;
        let mut best_score = f32::MIN;
        for choice in self.choices(seen) {
            let score = choice.score + bonus();
            if score > best_score {
                best_score = score;
                best = Some(choice);
            }
        }
        best
    }

    /// The cells of [`choices`](Self::choices), best first. It keeps them for playouts, which reach
    /// many positions more than once.
    pub fn ranking(&mut self, seen: &Observation) -> Vec<Cell> {
        let key = CacheKey::new(seen);
        if let Some(cells) = self.cache.get(&key) {
            return cells.clone();
        }
        let mut choices: Vec<ScoredCell> = self.choices(seen).collect();
        choices.sort_by(|a, b| b.score.total_cmp(&a.score));
        let cells: Vec<Cell> = choices.iter().map(|choice| choice.cell).collect();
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
