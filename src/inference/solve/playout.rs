//! Judges a shot of an [`Endgame`] by letting a policy finish the game on every layout.

use rustc_hash::FxHashMap;

use super::{Endgame, State, likeliest};
use crate::board::{Cell, Observation, Shot};

/// With this few layouts, a playout fires at the likeliest cell. That is as good as asking the
/// policy, and far cheaper.
pub(super) const FEW_LAYOUTS: usize = 4;

/// A policy for playouts. It lists the cells of a position that are worth a shot, best first.
type RankCells<'a> = &'a mut dyn FnMut(&Observation) -> Vec<Cell>;

impl Endgame<'_> {
    /// Plays the game out after each of the first `candidates` cells of `ranking` that may be hits,
    /// and returns the cell of least cost.
    ///
    /// `policy` ranks the cells for the later shots. Without one, play is *greedy*: it takes the
    /// likeliest cell. That cell is also taken wherever a ranking has no cell that may be a hit.
    pub fn best_by_playouts(
        &self,
        ranking: &[Cell],
        candidates: usize,
        policy: Option<RankCells<'_>>,
    ) -> Option<Cell> {
        let root = self.root();
        let mut playout = Playout {
            endgame: self,
            seen: self.seen.clone(),
            policy,
            greedy_costs: FxHashMap::default(),
        };
        let shortlist = ranking.iter().filter_map(|&cell| self.target_at(cell)).take(candidates);
        let best = shortlist.min_by_key(|&target| playout.cost_after(&root, target));
        let best = best.or_else(|| likeliest(&self.hit_weights(&root)))?;
        Some(self.targets[best].cell)
    }

    fn target_at(&self, cell: Cell) -> Option<usize> {
        self.targets.binary_search_by_key(&cell, |target| target.cell).ok()
    }

    /// The weight of the layouts in which a shot at this target would miss.
    fn miss_weight(&self, state: &State, target: usize) -> u64 {
        let mut weight = 0;
        for &index in &state.layouts {
            if self.targets[target].ship_by_layout[usize::from(index)].is_none() {
                weight += self.layouts[usize::from(index)].weight;
            }
        }
        weight
    }

    /// The target that a playout takes next, or `None` if the game is over.
    ///
    /// Never inlined: a playout recurses once for each shot, so its stack frame must stay small.
    #[inline(never)]
    fn follow_policy(&self, state: &State, seen: &Observation, policy: RankCells) -> Option<usize> {
        let hit_weights = self.hit_weights(state);
        let likeliest = likeliest(&hit_weights)?;
        if hit_weights[likeliest] == self.weight(state) {
            return Some(likeliest);
        }
        let mut targets = policy(seen).into_iter().filter_map(|cell| self.target_at(cell));
        Some(targets.find(|&target| hit_weights[target] > 0).unwrap_or(likeliest))
    }

    /// Plays greedily up to the first shot that can rule out a layout, and returns its target.
    /// Returns `None` if the game ends first.
    ///
    /// The shots before it cost nothing and leave the other weights as they are. Most shots are
    /// like that, so this saves building a state for each.
    fn skip_free_hits(&self, state: &mut State) -> Option<usize> {
        let certain = self.weight(state);
        let mut hit_weights = self.hit_weights(state);
        for (target, weight) in hit_weights.iter_mut().enumerate() {
            if *weight == certain {
                if !self.targets[target].has_one_answer(state) {
                    return Some(target);
                }
                state.hits = state.hits.with(target);
                *weight = 0;
            }
        }
        likeliest(&hit_weights)
    }
}

/// Follows a policy to the end of the game, for all the layouts at once.
struct Playout<'a, 'b> {
    endgame: &'a Endgame<'a>,
    /// The position that the policy is shown. Greedy play does not need it.
    seen: Observation,
    policy: Option<RankCells<'b>>,
    /// The costs found by greedy play. Only those can be kept by state, because a policy also sees
    /// where the misses were.
    greedy_costs: FxHashMap<State, u64>,
}

impl Playout<'_, '_> {
    /// The cost of firing at this target and then following the policy.
    fn cost_after(&mut self, state: &State, target: usize) -> u64 {
        let mut cost = 0;
        for (answer, next) in self.endgame.outcomes(state, target) {
            if !answer.is_hit() {
                cost += self.endgame.weight(&next);
            }
            // Once a single layout fits, no shot misses.
            if next.layouts.len() == 1 {
                continue;
            }
            if let Some(policy) = &mut self.policy
                && next.layouts.len() > FEW_LAYOUTS
            {
                self.seen.push(Shot::new(self.endgame.targets[target].cell, answer));
                let chosen = self.endgame.follow_policy(&next, &self.seen, policy);
                cost += chosen.map_or(0, |target| self.cost_after(&next, target));
                self.seen.pop();
            } else {
                cost += self.greedy_cost(next);
            }
        }
        cost
    }

    /// The cost of always firing at the likeliest cell.
    fn greedy_cost(&mut self, mut state: State) -> u64 {
        let Some(target) = self.endgame.skip_free_hits(&mut state) else { return 0 };
        // Most states have two layouts. This shot tells them apart, so no later one misses.
        if state.layouts.len() == 2 {
            return self.endgame.miss_weight(&state, target);
        }
        if let Some(&cost) = self.greedy_costs.get(&state) {
            return cost;
        }
        let cost = self.cost_after(&state, target);
        self.greedy_costs.insert(state, cost);
        cost
    }
}
