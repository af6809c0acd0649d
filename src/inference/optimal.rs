//! The provably best play for a position with few layouts, by branch and bound.
//!
//! Every game takes the same number of hits, so the search minimises misses, summed over layouts.
//! It skips only cells that no layout covers. Even a certain hit is not always best fired at once:
//! the order of hits decides which of them is told of the sinking.

mod greedy;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub(crate) use self::greedy::best_by_greedy_play;
use super::{Bits, OutOfWork, Work};
use crate::board::{Answer, Cell, Observation, Ship, Shot};

pub(crate) const MAX_LAYOUTS: usize = 512;
/// The most unshot cells that the layouts may cover between them.
pub(crate) const MAX_CELLS: usize = 64;

/// A set of indices into the list of layouts.
type Layouts = Bits<4>;
/// A set of indices into [`Solution::targets`].
type Targets = Bits<1>;

/// The layouts that still fit, and the targets that have been hit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    layouts: Layouts,
    hits: Targets,
}

/// An unshot cell that some layout covers.
struct Target {
    cell: Cell,
    covered_in: Layouts,
    /// The layouts of `covered_in`, by the answer of a hit that sinks nothing.
    wounds: Vec<(Answer, Layouts)>,
    ships: Vec<PossibleShip>,
}

/// A ship over a target: it sinks once its `targets` are all hit.
struct PossibleShip {
    targets: Targets,
    lies_in: Layouts,
    sinking: Answer,
}

/// What the search has learnt about a state.
#[derive(Clone, Copy)]
struct Evaluation {
    /// The least misses if `best` is known, or else a lower bound on them.
    misses: u32,
    best: Option<u8>,
}

/// The best shot for a position and for each that follows from it.
pub(crate) struct Solution {
    shots: Vec<Shot>,
    root: State,
    targets: Vec<Target>,
    evaluations: FxHashMap<State, Evaluation>,
}

impl Solution {
    /// Solves the position that `layouts` fit, looking at no more than `states` states.
    pub fn new(seen: &Observation, layouts: &[Vec<Ship>], states: u64) -> Result<Self, OutOfWork> {
        if layouts.len() > MAX_LAYOUTS {
            return Err(OutOfWork);
        }
        let root = State { layouts: Bits::of(0..layouts.len()), hits: Targets::EMPTY };
        let shots = seen.shots().to_vec();
        let targets = targets(seen, layouts)?;
        let mut solution = Self { shots, root, targets, evaluations: FxHashMap::default() };
        solution.search(root, u32::MAX, &mut Work(states))?;
        let all = std::mem::take(&mut solution.evaluations);
        solution.keep_best_lines(root, &all);
        Ok(solution)
    }

    /// The best shot, if `seen` came from the solved position by following this solution.
    pub fn shot(&self, seen: &Observation) -> Option<Cell> {
        let mut state = self.root;
        for shot in seen.shots().strip_prefix(self.shots.as_slice())? {
            let target = self.best(state).filter(|&best| self.targets[best].cell == shot.cell())?;
            let outcomes = self.outcomes(state, target);
            state = outcomes.into_iter().find(|&(answer, _)| answer == shot.answer())?.1;
        }
        Some(self.targets[self.best(state)?].cell)
    }

    fn best(&self, state: State) -> Option<usize> {
        if state.layouts.len() == 1 {
            return self.shots_by_cover(state).first().map(|&(_, target)| target);
        }
        self.evaluations.get(&state)?.best.map(usize::from)
    }

    /// The least misses from `state` if below `limit`, or else a lower bound of at least `limit`.
    fn search(&mut self, state: State, mut limit: u32, work: &mut Work) -> Result<u32, OutOfWork> {
        let layouts = state.layouts.len() as u32;
        if layouts <= 1 {
            return Ok(0);
        }
        let floor = match self.evaluations.get(&state) {
            Some(known) if known.best.is_some() || known.misses >= limit => return Ok(known.misses),
            Some(known) => known.misses,
            None => self.lower_bound(state),
        };
        if floor >= limit {
            return Ok(floor);
        }
        work.spend(1)?;
        let shots = self.shots_by_cover(state);
        if shots.is_empty() {
            // The fleet is sunk, though its cells split into ships in more than one way.
            return Ok(0);
        }
        let mut best = None;
        let mut least_bound = u32::MAX;
        for (covered, target) in shots {
            let misses = self.try_shot(state, target, layouts - covered, limit, work)?;
            least_bound = least_bound.min(misses);
            if misses < limit {
                limit = misses;
                best = Some(target as u8);
            }
            if limit <= floor {
                break;
            }
        }
        self.evaluations.insert(state, Evaluation { misses: least_bound, best });
        Ok(least_bound)
    }

    /// Like `search`, for play that begins with this shot, which misses in `missed` layouts.
    fn try_shot(
        &mut self,
        state: State,
        target: usize,
        missed: u32,
        limit: u32,
        work: &mut Work,
    ) -> Result<u32, OutOfWork> {
        let outcomes = self.outcomes(state, target);
        let mut branches = Vec::with_capacity(outcomes.len());
        let mut total = missed;
        for (_, next) in outcomes {
            let bound = match self.evaluations.get(&next) {
                Some(known) => known.misses,
                None => self.lower_bound(next),
            };
            branches.push((next, bound));
            total += bound;
        }
        for (next, bound) in branches {
            if total >= limit {
                break;
            }
            let others = total - bound;
            total = others + self.search(next, limit - others, work)?.max(bound);
        }
        Ok(total)
    }

    /// While shots keep missing, each rules out no more layouts than cover its cell now.
    fn lower_bound(&self, state: State) -> u32 {
        let mut left = state.layouts.len() as u32;
        let mut misses = 0;
        for (covered, _) in self.shots_by_cover(state) {
            left = left.saturating_sub(covered);
            misses += left;
        }
        misses
    }

    /// Each target worth a shot, with the layouts that cover it, most covered first.
    fn shots_by_cover(&self, state: State) -> Vec<(u32, usize)> {
        let mut shots = Vec::new();
        for (index, target) in self.targets.iter().enumerate() {
            if state.hits.contains(index) {
                continue;
            }
            let covered = (target.covered_in & state.layouts).len() as u32;
            if covered > 0 {
                shots.push((covered, index));
            }
        }
        shots.sort_by_key(|&(covered, _)| Reverse(covered));
        shots
    }

    /// Each answer that a shot at this target may get, with the state that follows.
    fn outcomes(&self, state: State, index: usize) -> Vec<(Answer, State)> {
        let target = &self.targets[index];
        let hits = state.hits.with(index);
        let mut outcomes = Vec::with_capacity(4);
        outcomes
            .push((Answer::Miss, State { layouts: state.layouts & !target.covered_in, ..state }));
        for &(answer, layouts) in &target.wounds {
            outcomes.push((answer, State { layouts: state.layouts & layouts, hits }));
        }
        for ship in &target.ships {
            if ship.targets.overlaps(!hits) {
                continue;
            }
            // Where this ship lies, the shot sinks it and is no mere wound.
            let layouts = ship.lies_in & state.layouts;
            for (_, wounded) in &mut outcomes[1..=target.wounds.len()] {
                wounded.layouts = wounded.layouts & !layouts;
            }
            match outcomes.iter_mut().find(|(answer, _)| *answer == ship.sinking) {
                Some((_, same)) => same.layouts = same.layouts | layouts,
                None => outcomes.push((ship.sinking, State { layouts, hits })),
            }
        }
        outcomes.retain(|(_, next)| !next.layouts.is_empty());
        outcomes
    }

    /// Keeps from `all` only the states that best play can reach.
    fn keep_best_lines(&mut self, state: State, all: &FxHashMap<State, Evaluation>) {
        let Some(&evaluation) = all.get(&state) else { return };
        let Some(best) = evaluation.best else { return };
        self.evaluations.insert(state, evaluation);
        for (_, next) in self.outcomes(state, best.into()) {
            self.keep_best_lines(next, all);
        }
    }
}

fn targets(seen: &Observation, layouts: &[Vec<Ship>]) -> Result<Vec<Target>, OutOfWork> {
    let mut ships = BTreeMap::new();
    for (index, layout) in layouts.iter().enumerate() {
        for &ship in layout {
            let lies_in = ships.entry(ship).or_insert(Layouts::EMPTY);
            *lies_in = lies_in.with(index);
        }
    }
    let ships_over = |cell| ships.iter().filter(move |(ship, _)| ship.contains(cell));
    let cells: Vec<Cell> =
        seen.unshot().filter(|&cell| ships_over(cell).next().is_some()).collect();
    if cells.len() > MAX_CELLS {
        return Err(OutOfWork);
    }

    let announce = seen.rules().announce();
    let mut targets = Vec::with_capacity(cells.len());
    for &cell in &cells {
        let mut target =
            Target { cell, covered_in: Layouts::EMPTY, wounds: Vec::new(), ships: Vec::new() };
        for (&ship, &lies_in) in ships_over(cell) {
            target.covered_in = target.covered_in | lies_in;
            let wound = announce.answer(ship, false);
            match target.wounds.iter_mut().find(|(answer, _)| *answer == wound) {
                Some((_, layouts)) => *layouts = *layouts | lies_in,
                None => target.wounds.push((wound, lies_in)),
            }
            target.ships.push(PossibleShip {
                targets: Bits::of(ship.cells().filter_map(|cell| cells.binary_search(&cell).ok())),
                lies_in,
                sinking: announce.answer(ship, true),
            });
        }
        targets.push(target);
    }
    Ok(targets)
}
