//! The endgame search: finds good shots once the layouts that fit are few enough to list.
//!
//! Every game takes the same number of hits, so the search minimises misses. Each layout has a
//! weight, and the *cost* of a way of playing is the sum, over the layouts, of weight times misses.
//! Weights are integers, so that ties are exact and every processor chooses the same shot.
//!
//! An [`Endgame`] is the game tree. [`Endgame::solve`] tries every shot at each step, and
//! [`Endgame::best_by_playouts`] tries a few first shots and lets a policy choose the rest. A
//! [`SmallGame`] is an endgame from the first shot, solved for its mean, worst case or minimax value.

mod minimax;
mod playout;
mod search;
mod small_game;
#[cfg(test)]
mod tests;
mod views;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub(crate) use self::search::Solution;
pub(crate) use self::small_game::{Bounds, SmallGame};
use super::{Bits, OutOfWork, list_layouts};
use crate::board::{Answer, Cell, Observation, Ship};

/// A set of indices into [`Endgame::targets`], with room for every cell of the largest board.
type Targets = Bits<6>;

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
        weighted: impl IntoIterator<Item = (&'b [Ship], u64)>,
    ) -> Self {
        let mut layouts = Vec::new();
        let mut layouts_by_ship: BTreeMap<Ship, Vec<usize>> = BTreeMap::new();
        for (ships, weight) in weighted.into_iter().filter(|&(_, weight)| weight > 0) {
            for &ship in ships {
                layouts_by_ship.entry(ship).or_default().push(layouts.len());
            }
            layouts.push(WeightedLayout { weight, targets: Vec::new() });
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

    /// The cells that may be hits, the likeliest first.
    pub fn likeliest_cells(&self) -> Vec<Cell> {
        let shots = self.likeliest_first(&self.root());
        shots.into_iter().map(|(target, _)| self.targets[target].cell).collect()
    }

    fn root(&self) -> State {
        let layouts = (0..self.layouts.len()).map(|index| index as u16).collect();
        State { layouts, hits: Targets::EMPTY }
    }

    /// The total weight of the layouts that still fit.
    fn weight(&self, state: &State) -> u64 {
        state.layouts.iter().map(|&index| self.layouts[usize::from(index)].weight).sum()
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
