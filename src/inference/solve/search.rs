//! The exact search of an [`Endgame`], by branch and bound.

use rustc_hash::FxHashMap;

use super::views::{View, Views};
use super::{Endgame, State, likeliest};
use crate::board::{Answer, Cell, Observation, Shot, Symmetry};
use crate::inference::OutOfWork;

/// The most states on a [`Shortlist`], which then takes under 200 MB.
const MAX_SHORTLISTED: usize = 1_750_000;

impl Endgame<'_> {
    /// Finds the play of least cost. Fails if that takes more than `max_states` states.
    pub fn solve(&self, max_states: u64) -> Result<Solution, OutOfWork> {
        if !self.is_small() {
            return Err(OutOfWork);
        }
        let mut spend = |states| if states < max_states { Ok(()) } else { Err(OutOfWork) };
        let mut search = Search::new(self, Goal::Mean, None, &mut spend);
        search.least_cost_below(u64::MAX)?;
        Ok(search.solution())
    }

    /// Returns true if the layouts and their cells are few enough for [`solve`](Self::solve).
    pub(super) fn is_small(&self) -> bool {
        self.layouts.len() <= Self::MAX_LAYOUTS && self.targets.len() <= Self::MAX_CELLS
    }
}

/// The best shot for a position, and for every position that best play can lead to.
#[derive(Debug)]
pub(crate) struct Solution {
    /// The shots that led to the solved position.
    earlier_shots: Vec<Shot>,
    first: Option<PlannedShot>,
}

#[derive(Debug)]
struct PlannedShot {
    cell: Cell,
    /// The next shot after each answer that does not end the game.
    next: Vec<(Answer, PlannedShot)>,
}

impl Solution {
    /// The best shot, if `seen` came from the solved position by following this solution.
    pub fn shot(&self, seen: &Observation) -> Option<Cell> {
        self.after(seen.shots().strip_prefix(self.earlier_shots.as_slice())?.iter().copied())
    }

    /// Like [`shot`](Self::shot), for a solution of the empty board that sees the board in this view.
    pub fn shot_in_view(&self, seen: &Observation, view: Symmetry) -> Option<Cell> {
        let cell = self.after(seen.shots().iter().map(|&shot| view.shot(shot)))?;
        Some(view.inverse().cell(cell))
    }

    fn after(&self, shots: impl Iterator<Item = Shot>) -> Option<Cell> {
        let mut planned = self.first.as_ref()?;
        for shot in shots {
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
pub(super) struct Search<'a> {
    endgame: &'a Endgame<'a>,
    goal: Goal,
    /// Lets a state share its entry in `known` with its turns and mirror images.
    views: Option<&'a Views>,
    /// If there is one, only its shots and the likeliest are tried, so the play found may not be best.
    shortlist: Option<&'a Shortlist>,
    known: FxHashMap<StateKey, Evaluation>,
    spend: &'a mut Spend<'a>,
    /// The states that have been searched.
    states: u64,
}

/// Is called before each state is searched, with the number that this search has searched so far. It
/// fails to end the search.
pub(crate) type Spend<'a> = dyn FnMut(u64) -> Result<(), OutOfWork> + 'a;

/// For each state, the set of targets that were best there in earlier searches of the same game.
#[derive(Default)]
pub(super) struct Shortlist(FxHashMap<StateKey, u64>);

/// What a search counts as the cost of a way of playing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// The sum, over the layouts, of weight times misses.
    Mean,
    /// The most misses on any layout.
    Worst,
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
    fn new(layouts: impl Iterator<Item = u16>, hits: impl Iterator<Item = usize>) -> Self {
        let mut key = Self { layouts: [0; Endgame::MAX_LAYOUTS / 64], hits: 0 };
        for layout in layouts {
            key.layouts[usize::from(layout / 64)] |= 1 << (layout % 64);
        }
        for target in hits {
            key.hits |= 1 << target;
        }
        key
    }
}

/// What the search has learnt about a state.
#[derive(Clone, Copy)]
struct Evaluation {
    /// The least cost if `best_target` is known, or else a lower bound on it.
    cost: u64,
    /// It is in the view of the state's key.
    best_target: Option<u16>,
}

impl<'a> Search<'a> {
    /// The endgame must be small, and `views` must map each layout onto one of equal weight.
    pub fn new(
        endgame: &'a Endgame<'a>,
        goal: Goal,
        views: Option<&'a Views>,
        spend: &'a mut Spend<'a>,
    ) -> Self {
        Self {
            endgame,
            goal,
            views,
            shortlist: None,
            known: FxHashMap::default(),
            spend,
            states: 0,
        }
    }

    /// Makes the search far quicker, and no longer exact.
    pub fn within(self, shortlist: &'a Shortlist) -> Self {
        Self { shortlist: Some(shortlist), ..self }
    }

    /// Adds the best shots that it has found to a shortlist.
    pub fn add_to(self, shortlist: &mut Shortlist) {
        for (key, evaluation) in self.known {
            if let Some(target) = evaluation.best_target
                && (shortlist.0.len() < MAX_SHORTLISTED || shortlist.0.contains_key(&key))
            {
                *shortlist.0.entry(key).or_default() |= 1 << target;
            }
        }
    }

    /// The least cost of the endgame if that is below `limit`, or else a lower bound of at least
    /// `limit`. What a call learns is kept, so a later one with a higher limit goes on from it.
    pub fn least_cost_below(&mut self, limit: u64) -> Result<u64, OutOfWork> {
        self.least_cost(&self.endgame.root(), limit)
    }

    /// Returns true if some play that begins at this target costs no more than `cost`.
    pub fn may_begin_at(&mut self, target: usize, cost: u64) -> Result<bool, OutOfWork> {
        Ok(self.least_cost_after(&self.endgame.root(), target, cost + 1)? <= cost)
    }

    /// The best play, once its cost has been found.
    pub fn solution(&self) -> Solution {
        let earlier_shots = self.endgame.seen.shots().to_vec();
        Solution { earlier_shots, first: self.best_play(&self.endgame.root()) }
    }

    /// A state's key in `known`, and the view of the board that it is in.
    fn key(&self, state: &State) -> (StateKey, Option<&'a View>) {
        let layouts = state.layouts.iter().copied();
        let Some(view) = self.views.map(|views| views.usual_view(state)) else {
            return (StateKey::new(layouts, state.hits.iter()), None);
        };
        let layouts = layouts.map(|layout| view.layouts[usize::from(layout)]);
        (StateKey::new(layouts, state.hits.iter().map(|hit| view.targets[hit])), Some(view))
    }

    /// The least cost from `state` if that is below `limit`, or else a lower bound of at least
    /// `limit`.
    fn least_cost(&mut self, state: &State, mut limit: u64) -> Result<u64, OutOfWork> {
        if state.layouts.len() <= 1 {
            return Ok(0);
        }
        let (key, view) = self.key(state);
        let lower_bound = match self.known.get(&key) {
            Some(known) if known.best_target.is_some() => return Ok(known.cost),
            Some(known) => known.cost,
            None => self.lower_bound(state),
        };
        if lower_bound >= limit {
            return Ok(lower_bound);
        }
        (self.spend)(self.states)?;
        self.states += 1;
        let shots = self.endgame.likeliest_first(state);
        if shots.is_empty() {
            // The fleet is sunk, though its cells split into ships in more than one way.
            return Ok(0);
        }
        let mut found = Evaluation { cost: u64::MAX, best_target: None };
        let listed = self.shortlist.map_or(u64::MAX, |list| list.0.get(&key).copied().unwrap_or(0));
        for (rank, (target, _)) in shots.into_iter().enumerate() {
            let image = view.map_or(target, |view| view.targets[target]);
            if rank > 0 && listed >> image & 1 == 0 {
                continue;
            }
            let cost = self.least_cost_after(state, target, limit)?;
            found.cost = found.cost.min(cost);
            if cost < limit {
                limit = cost;
                found.best_target = Some(image as u16);
            }
            if limit <= lower_bound {
                break;
            }
        }
        self.known.insert(key, found);
        Ok(found.cost)
    }

    /// Like `least_cost`, for play that begins at this target.
    fn least_cost_after(
        &mut self,
        state: &State,
        target: usize,
        limit: u64,
    ) -> Result<u64, OutOfWork> {
        match self.goal {
            Goal::Mean => self.least_sum_after(state, target, limit),
            Goal::Worst => self.least_worst_after(state, target, limit),
        }
    }

    fn least_worst_after(
        &mut self,
        state: &State,
        target: usize,
        limit: u64,
    ) -> Result<u64, OutOfWork> {
        let mut outcomes = self.endgame.outcomes(state, target);
        // A miss is the likeliest to reach the limit.
        outcomes.sort_by_key(|(answer, _)| answer.is_hit());
        let mut worst = 0;
        for (answer, next) in outcomes {
            let misses = u64::from(!answer.is_hit());
            worst = worst.max(misses + self.least_cost(&next, limit - misses)?);
            if worst >= limit {
                break;
            }
        }
        Ok(worst)
    }

    fn least_sum_after(
        &mut self,
        state: &State,
        target: usize,
        limit: u64,
    ) -> Result<u64, OutOfWork> {
        let mut branches = Vec::new();
        let mut total = 0;
        for (answer, next) in self.endgame.outcomes(state, target) {
            if !answer.is_hit() {
                total += self.endgame.weight(&next);
            }
            // Once a single layout fits, no shot misses.
            if next.layouts.len() == 1 {
                continue;
            }
            let bound = match self.known.get(&self.key(&next).0) {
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
            cost += if self.goal == Goal::Mean { missed } else { missed.min(1) };
        }
        cost
    }

    fn best_target(&self, state: &State) -> Option<usize> {
        let (key, view) = self.key(state);
        let best = usize::from(self.known.get(&key)?.best_target?);
        view.map_or(Some(best), |view| view.targets.iter().position(|&image| image == best))
    }

    /// Reads off the best play from a solved state. `None` if the game is over.
    fn best_play(&self, state: &State) -> Option<PlannedShot> {
        let target = match state.layouts.len() {
            1 => likeliest(&self.endgame.hit_weights(state))?,
            _ => self.best_target(state)?,
        };
        let outcomes = self.endgame.outcomes(state, target).into_iter();
        let next = outcomes.filter_map(|(answer, next)| Some((answer, self.best_play(&next)?)));
        Some(PlannedShot { cell: self.endgame.targets[target].cell, next: next.collect() })
    }
}
