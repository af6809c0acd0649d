//! The exact search of an [`Endgame`], by branch and bound.

use rustc_hash::FxHashMap;

use super::{Endgame, State, likeliest};
use crate::board::{Answer, Cell, Observation, Shot};
use crate::inference::{OutOfWork, Work};

impl Endgame<'_> {
    /// Finds the play of least cost. Fails if that takes more than `max_states` states.
    pub fn solve(&self, max_states: u64) -> Result<Solution, OutOfWork> {
        if !self.is_small() {
            return Err(OutOfWork);
        }
        let root = self.root();
        let mut search =
            BranchAndBound { endgame: self, known: FxHashMap::default(), work: Work(max_states) };
        search.least_cost(&root, u64::MAX)?;
        Ok(Solution { earlier_shots: self.seen.shots().to_vec(), first: search.best_play(&root) })
    }

    /// Returns true if the layouts and their cells are few enough for [`solve`](Self::solve).
    fn is_small(&self) -> bool {
        self.layouts.len() <= Self::MAX_LAYOUTS && self.targets.len() <= Self::MAX_CELLS
    }
}

/// The best shot for a position, and for every position that best play can lead to.
pub(crate) struct Solution {
    /// The shots that led to the solved position.
    earlier_shots: Vec<Shot>,
    first: Option<PlannedShot>,
}

struct PlannedShot {
    cell: Cell,
    /// The next shot after each answer that does not end the game.
    next: Vec<(Answer, PlannedShot)>,
}

impl Solution {
    /// The best shot, if `seen` came from the solved position by following this solution.
    pub fn shot(&self, seen: &Observation) -> Option<Cell> {
        let mut planned = self.first.as_ref()?;
        for shot in seen.shots().strip_prefix(self.earlier_shots.as_slice())? {
            if shot.cell() != planned.cell {
                return None;
            }
            let branch = planned.next.iter().find(|(answer, _)| *answer == shot.answer())?;
            planned = &branch.1;
        }
        Some(planned.cell)
    }
}

/// Searches the whole game tree, except where a lower bound shows that a shot cannot be the best.
///
/// Even a certain hit is not always best fired at once, because the order of the hits decides which
/// of them is answered with the sinking.
struct BranchAndBound<'a> {
    endgame: &'a Endgame<'a>,
    known: FxHashMap<StateKey, Evaluation>,
    /// The states that may still be searched.
    work: Work,
}

/// A [`State`] of a small endgame, packed into bits. The search spends much of its time waiting for
/// its table, and a key that points to no other memory is quicker to compare.
#[derive(PartialEq, Eq, Hash)]
struct StateKey {
    layouts: [u64; Endgame::MAX_LAYOUTS / 64],
    /// Wide enough for [`Endgame::MAX_CELLS`] targets.
    hits: u64,
}

impl StateKey {
    fn of(state: &State) -> Self {
        let mut layouts = [0; Endgame::MAX_LAYOUTS / 64];
        for &layout in &state.layouts {
            layouts[usize::from(layout / 64)] |= 1 << (layout % 64);
        }
        Self { layouts, hits: state.hits.0[0] as u64 }
    }
}

/// What the search has learnt about a state.
#[derive(Clone, Copy)]
struct Evaluation {
    /// The least cost if `best_target` is known, or else a lower bound on it.
    cost: u64,
    best_target: Option<u16>,
}

impl BranchAndBound<'_> {
    /// The least cost from `state` if that is below `limit`, or else a lower bound of at least
    /// `limit`.
    fn least_cost(&mut self, state: &State, mut limit: u64) -> Result<u64, OutOfWork> {
        if state.layouts.len() <= 1 {
            return Ok(0);
        }
        let key = StateKey::of(state);
        let lower_bound = match self.known.get(&key) {
            Some(known) if known.best_target.is_some() => return Ok(known.cost),
            Some(known) => known.cost,
            None => self.lower_bound(state),
        };
        if lower_bound >= limit {
            return Ok(lower_bound);
        }
        self.work.spend(1)?;
        let shots = self.endgame.likeliest_first(state);
        if shots.is_empty() {
            // The fleet is sunk, though its cells split into ships in more than one way.
            return Ok(0);
        }
        let weight = self.endgame.weight(state);
        let mut found = Evaluation { cost: u64::MAX, best_target: None };
        for (target, hit_weight) in shots {
            let cost = self.least_cost_after(state, target, weight - hit_weight, limit)?;
            found.cost = found.cost.min(cost);
            if cost < limit {
                limit = cost;
                found.best_target = Some(target as u16);
            }
            if limit <= lower_bound {
                break;
            }
        }
        self.known.insert(key, found);
        Ok(found.cost)
    }

    /// Like `least_cost`, for play that begins at this target. `miss_weight` is that shot's cost.
    fn least_cost_after(
        &mut self,
        state: &State,
        target: usize,
        miss_weight: u64,
        limit: u64,
    ) -> Result<u64, OutOfWork> {
        let mut branches = Vec::new();
        let mut total = miss_weight;
        for (answer, next) in self.endgame.outcomes(state, target) {
            // Once a single layout fits, no shot misses.
            if next.layouts.len() == 1 {
                continue;
            }
            let bound = match self.known.get(&StateKey::of(&next)) {
                Some(known) => known.cost,
                None => self.lower_bound(&next),
            };
            branches.push((answer, next, bound));
            total += bound;
        }
        if total >= limit {
            return Ok(total);
        }
        branches.sort_by_key(|&(answer, ..)| self.search_order(state, target, answer));
        for (_, next, bound) in branches {
            let others = total - bound;
            total = others + self.least_cost(&next, limit - others)?.max(bound);
            if total >= limit {
                break;
            }
        }
        Ok(total)
    }

    /// A key that sorts a shot's answers: the miss, then the hits, then the sinkings.
    ///
    /// Any order finds the same solution. But the order decides how many states that takes, and so
    /// which positions are solved within a limit. Changing it changes the strategies' play.
    fn search_order(&self, state: &State, target: usize, answer: Answer) -> usize {
        let ships = &self.endgame.targets[target].ships;
        let hits = ships.iter().map(|ship| ship.answer_if_afloat);
        let sinkings =
            ships.iter().filter(|ship| ship.would_sink(state)).map(|ship| ship.answer_if_sunk);
        let in_order = [Answer::Miss].into_iter().chain(hits).chain(sinkings);
        in_order.take_while(|&other| other != answer).count()
    }

    /// The least that the misses before the next hit can cost. At best, each miss rules out all the
    /// weight that is on its cell now.
    fn lower_bound(&self, state: &State) -> u64 {
        let mut hit_weights = self.endgame.hit_weights(state);
        hit_weights.retain(|&weight| weight > 0);
        hit_weights.sort_unstable();
        let mut missed = self.endgame.weight(state);
        let mut cost = 0;
        for &weight in hit_weights.iter().rev() {
            missed = missed.saturating_sub(weight);
            cost += missed;
        }
        cost
    }

    /// Reads off the best play from a solved state. `None` if the game is over.
    fn best_play(&self, state: &State) -> Option<PlannedShot> {
        let target = match state.layouts.len() {
            1 => likeliest(&self.endgame.hit_weights(state))?,
            _ => self.known.get(&StateKey::of(state))?.best_target?.into(),
        };
        let outcomes = self.endgame.outcomes(state, target).into_iter();
        let next = outcomes.filter_map(|(answer, next)| Some((answer, self.best_play(&next)?)));
        Some(PlannedShot { cell: self.endgame.targets[target].cell, next: next.collect() })
    }
}
