//! The endgame search: finds good shots once the layouts that fit are few enough to list.
//!
//! Every game takes the same number of hits, so the search minimises misses. Each layout has a
//! weight, and the *cost* of a way of playing is the sum, over the layouts, of weight times misses.
//! Weights are integers, so that ties are exact and every processor chooses the same shot.
//!
//! An [`Endgame`] is the game tree. [`Endgame::solve`] tries every shot at each step, and
//! [`Endgame::best_by_playouts`] tries a few first shots and lets a policy choose the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Bits, OutOfWork, Work, list_layouts};
use crate::board::{Answer, Cell, Observation, Ship, Shot};

/// With this few layouts, a playout fires at the likeliest cell. That is as good as asking the
/// policy, and far cheaper.
const FEW_LAYOUTS: usize = 4;

/// A set of indices into [`Endgame::targets`], with room for every cell of the largest board.
type Targets = Bits<6>;

/// A policy for playouts. It lists the cells of a position that are worth a shot, best first.
type RankCells<'a> = &'a mut dyn FnMut(&Observation) -> Vec<Cell>;

/// A position, with a weighted list of the layouts that fit it.
pub(crate) struct Endgame<'a> {
    seen: &'a Observation,
    layouts: Vec<WeightedLayout>,
    /// In reading order. No other cell is worth a shot.
    targets: Vec<Target>,
}

struct WeightedLayout {
    weight: u64,
    /// The indices of the targets that its ships cover.
    targets: Vec<usize>,
}

/// An unshot cell that some layout covers.
struct Target {
    cell: Cell,
    /// Every ship that some layout has over this cell, in sorted order.
    ships: Vec<PossibleShip>,
    /// For each layout, the index in `ships` of its ship over this cell.
    ship_by_layout: Vec<Option<u16>>,
}

impl Target {
    /// The answer to a shot here, for each layout that still fits.
    #[inline(always)]
    fn answers(&self, state: &State) -> impl Iterator<Item = Answer> {
        // Neighbours in the list mostly have the same ship here, and then the same answer.
        let mut last_ship = None;
        let mut answer = Answer::Miss;
        state.layouts.iter().map(move |&layout| {
            let ship = self.ship_by_layout[usize::from(layout)];
            if ship != last_ship {
                last_ship = ship;
                answer =
                    ship.map_or(Answer::Miss, |ship| self.ships[usize::from(ship)].answer(state));
            }
            answer
        })
    }

    /// Returns true if every layout that fits gives the same answer here.
    fn has_one_answer(&self, state: &State) -> bool {
        let mut answers = self.answers(state);
        let first = answers.next();
        answers.all(|answer| Some(answer) == first)
    }
}

/// A ship over a target.
struct PossibleShip {
    /// The ship's other targets.
    other_targets: Targets,
    answer_if_afloat: Answer,
    answer_if_sunk: Answer,
}

impl PossibleShip {
    /// Returns true if a shot at the target would sink this ship.
    fn would_sink(&self, state: &State) -> bool {
        self.other_targets.is_subset(state.hits)
    }

    fn answer(&self, state: &State) -> Answer {
        if self.would_sink(state) { self.answer_if_sunk } else { self.answer_if_afloat }
    }
}

/// A node of the game tree.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// The indices of the layouts that still fit, in rising order.
    layouts: Vec<u16>,
    /// The targets that have been hit.
    hits: Targets,
}

impl<'a> Endgame<'a> {
    /// The most layouts that [`solve`](Self::solve) accepts.
    pub const MAX_LAYOUTS: usize = 512;
    /// The most unshot cells that those layouts may cover between them.
    pub const MAX_CELLS: usize = 64;

    /// Gives every layout that fits the weight 1. Fails if there are more than `most`.
    pub fn uniform(seen: &'a Observation, most: usize) -> Result<Self, OutOfWork> {
        let layouts = list_layouts(seen, most)?;
        Ok(Self::new(seen, layouts.iter().map(|ships| (ships.as_slice(), 1))))
    }

    /// Takes up to 65,536 layouts that fit `seen`, each with its weight. A layout of weight 0 is
    /// left out, so the search plans no shots for it.
    pub fn new<'b>(
        seen: &'a Observation,
        weighted: impl IntoIterator<Item = (&'b [Ship], u32)>,
    ) -> Self {
        let mut layouts = Vec::new();
        let mut layouts_by_ship: BTreeMap<Ship, Vec<usize>> = BTreeMap::new();
        for (ships, weight) in weighted.into_iter().filter(|&(_, weight)| weight > 0) {
            for &ship in ships {
                layouts_by_ship.entry(ship).or_default().push(layouts.len());
            }
            layouts.push(WeightedLayout { weight: weight.into(), targets: Vec::new() });
        }
        assert!(layouts.len() <= 1 << u16::BITS, "a layout's index must fit in 16 bits");

        let mut cells: Vec<Cell> = layouts_by_ship.keys().flat_map(|ship| ship.cells()).collect();
        cells.retain(|&cell| seen.is_unshot(cell));
        cells.sort_unstable();
        cells.dedup();
        let blank =
            |&cell| Target { cell, ships: Vec::new(), ship_by_layout: vec![None; layouts.len()] };
        let mut targets: Vec<Target> = cells.iter().map(blank).collect();

        let announce = seen.rules().announce();
        for (ship, its_layouts) in layouts_by_ship {
            let its_targets = ship.cells().filter_map(|cell| cells.binary_search(&cell).ok());
            let its_targets: Vec<usize> = its_targets.collect();
            for &index in &its_targets {
                let target = &mut targets[index];
                for &layout in &its_layouts {
                    target.ship_by_layout[layout] = Some(target.ships.len() as u16);
                    layouts[layout].targets.push(index);
                }
                target.ships.push(PossibleShip {
                    other_targets: Targets::of(its_targets.iter().copied()).without(index),
                    answer_if_afloat: announce.answer(ship, false),
                    answer_if_sunk: announce.answer(ship, true),
                });
            }
        }
        Self { seen, layouts, targets }
    }

    pub fn layout_count(&self) -> usize {
        self.layouts.len()
    }

    /// Returns true if the layouts and their cells are few enough for [`solve`](Self::solve).
    fn is_small(&self) -> bool {
        self.layouts.len() <= Self::MAX_LAYOUTS && self.targets.len() <= Self::MAX_CELLS
    }

    /// The cells that may be hits, the likeliest first.
    pub fn likeliest_cells(&self) -> Vec<Cell> {
        let shots = self.likeliest_first(&self.root());
        shots.into_iter().map(|(target, _)| self.targets[target].cell).collect()
    }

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

    fn root(&self) -> State {
        let layouts = (0..self.layouts.len()).map(|index| index as u16).collect();
        State { layouts, hits: Targets::EMPTY }
    }

    fn target_at(&self, cell: Cell) -> Option<usize> {
        self.targets.binary_search_by_key(&cell, |target| target.cell).ok()
    }

    /// The total weight of the layouts that still fit.
    fn weight(&self, state: &State) -> u64 {
        state.layouts.iter().map(|&index| self.layouts[usize::from(index)].weight).sum()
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

    /// For each target, the weight of the layouts in which a shot there would be a new hit.
    fn hit_weights(&self, state: &State) -> Vec<u64> {
        let mut weights = vec![0; self.targets.len()];
        for &index in &state.layouts {
            let layout = &self.layouts[usize::from(index)];
            for &target in &layout.targets {
                weights[target] += layout.weight;
            }
        }
        for target in state.hits.iter() {
            weights[target] = 0;
        }
        weights
    }

    /// Each target that may be a new hit, with its hit weight. Ties stay in reading order.
    fn likeliest_first(&self, state: &State) -> Vec<(usize, u64)> {
        let mut shots: Vec<_> = self.hit_weights(state).into_iter().enumerate().collect();
        shots.retain(|&(_, weight)| weight > 0);
        shots.sort_by_key(|&(_, weight)| Reverse(weight));
        shots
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

    /// Each answer that a shot at this target may get, with the state that follows.
    fn outcomes(&self, state: &State, target: usize) -> Vec<(Answer, State)> {
        let mut outcomes: Vec<(Answer, State)> = Vec::new();
        for (&layout, answer) in state.layouts.iter().zip(self.targets[target].answers(state)) {
            if let Some((_, next)) = outcomes.iter_mut().find(|(other, _)| *other == answer) {
                next.layouts.push(layout);
                continue;
            }
            let mut layouts = Vec::with_capacity(state.layouts.len());
            layouts.push(layout);
            let hits = if answer.is_hit() { state.hits.with(target) } else { state.hits };
            outcomes.push((answer, State { layouts, hits }));
        }
        outcomes
    }
}

/// The first target with the greatest hit weight, or `None` if no shot can hit.
fn likeliest(hit_weights: &[u64]) -> Option<usize> {
    let greatest = *hit_weights.iter().max().filter(|&&weight| weight > 0)?;
    hit_weights.iter().position(|&weight| weight == greatest)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Announce, Board, Rules};
    use crate::rng::Rng;

    /// A game on one layout, with that layout's weight.
    type Weighted = (Board, u64);

    /// Calls `check` on small positions at every level of announcement, with random weights.
    fn for_weighted_positions(most: usize, mut check: impl FnMut(&Endgame, &[Weighted])) {
        use Announce::{Cells, HitLength, Length, Sunk};
        let mut rng = Rng::new(1);
        for announce in [Announce::None, Sunk, Length, Cells, HitLength] {
            let rules = Rules::new(3, 3, &[3, 2]).unwrap().with_announce(announce);
            for _ in 0..8 {
                let all = list_layouts(&Observation::new(&rules), 100).unwrap();
                let mut board = Board::new(&rules);
                board.reset(rng.choose(&all).unwrap());
                while board.observation().unshot().count() > most {
                    let unshot: Vec<Cell> = board.observation().unshot().collect();
                    board.shoot(*rng.choose(&unshot).unwrap()).unwrap();
                }
                let seen = board.observation();
                let layouts = list_layouts(seen, 100).unwrap();
                let mut weighted = Vec::new();
                let mut games = Vec::new();
                for ships in &layouts {
                    let weight = *rng.choose(&[0, 1, 2, 7, 1000, u32::MAX]).unwrap();
                    weighted.push((ships.as_slice(), weight));
                    if weight > 0 {
                        games.push((replayed(seen, ships), weight.into()));
                    }
                }
                check(&Endgame::new(seen, weighted), &games);
            }
        }
    }

    fn replayed(seen: &Observation, ships: &[Ship]) -> Board {
        let mut board = Board::new(seen.rules());
        board.reset(ships);
        for shot in seen.shots() {
            board.shoot(shot.cell()).unwrap();
        }
        board
    }

    /// The slow twin of the game tree: the referee answers for each layout, and each later shot
    /// is the best of those that `choices` gives.
    fn plain_cost(games: &[Weighted], cell: Cell, choices: fn(&[Weighted]) -> Vec<Cell>) -> u64 {
        let mut cost = 0;
        let mut by_answer: FxHashMap<Answer, Vec<Weighted>> = FxHashMap::default();
        for (mut board, weight) in games.iter().cloned() {
            let answer = board.shoot(cell).unwrap();
            if !answer.is_hit() {
                cost += weight;
            }
            if !board.all_sunk() {
                by_answer.entry(answer).or_default().push((board, weight));
            }
        }
        for games in by_answer.values() {
            let costs = choices(games).into_iter().map(|cell| plain_cost(games, cell, choices));
            cost += costs.min().unwrap();
        }
        cost
    }

    fn hit_weight(games: &[Weighted], cell: Cell) -> u64 {
        games.iter().filter(|(board, _)| board.ship_at(cell).is_some()).map(|game| game.1).sum()
    }

    fn unshot(games: &[Weighted]) -> Vec<Cell> {
        games.first().map_or(Vec::new(), |(board, _)| board.observation().unshot().collect())
    }

    fn possible_hits(games: &[Weighted]) -> Vec<Cell> {
        unshot(games).into_iter().filter(|&cell| hit_weight(games, cell) > 0).collect()
    }

    fn greedy(games: &[Weighted]) -> Vec<Cell> {
        let cells = possible_hits(games).into_iter();
        Vec::from_iter(cells.min_by_key(|&cell| Reverse(hit_weight(games, cell))))
    }

    /// The last cell that may be a hit, except where a playout does not ask its policy.
    fn backwards(games: &[Weighted]) -> Vec<Cell> {
        let likeliest = greedy(games)[0];
        let is_certain = games.iter().all(|(board, _)| board.ship_at(likeliest).is_some());
        if is_certain || games.len() <= FEW_LAYOUTS {
            return vec![likeliest];
        }
        Vec::from_iter(possible_hits(games).pop())
    }

    #[test]
    fn a_solution_costs_as_little_as_trying_every_order_of_shots() {
        let mut total = 0;
        for_weighted_positions(7, |endgame, games| {
            let solution = endgame.solve(u64::MAX).unwrap();
            let mut cost = 0;
            for (mut board, weight) in games.iter().cloned() {
                while !board.all_sunk() {
                    let cell = solution.shot(board.observation()).unwrap();
                    if !board.shoot(cell).unwrap().is_hit() {
                        cost += weight;
                    }
                }
            }
            let costs = unshot(games).into_iter().map(|cell| plain_cost(games, cell, unshot));
            assert_eq!(cost, costs.min().unwrap_or(0), "{:?}", endgame.seen);
            total += cost;
        });
        assert!(total > u32::MAX.into());
    }

    #[test]
    fn playouts_agree_with_playing_each_layout_on_a_board() {
        for_weighted_positions(8, |endgame, games| {
            let mut cells = possible_hits(games);
            cells.sort_by_key(|&cell| Reverse(hit_weight(games, cell)));
            assert_eq!(endgame.likeliest_cells(), cells);
            let best = |choices| {
                cells.iter().copied().take(5).min_by_key(|&cell| plain_cost(games, cell, choices))
            };
            assert_eq!(endgame.best_by_playouts(&cells, 5, None), best(greedy));
            let mut policy = |seen: &Observation| {
                let mut cells: Vec<Cell> = seen.unshot().collect();
                cells.reverse();
                cells
            };
            assert_eq!(endgame.best_by_playouts(&cells, 5, Some(&mut policy)), best(backwards));
        });
    }
}
