//! Judges a shot by the misses that it comes to when every later one is at the likeliest cell.

use rustc_hash::FxHashMap;

use super::{Evaluation, MAX_LAYOUTS, Solution, State, Targets, targets};
use crate::board::{Cell, Observation, Ship};
use crate::cpu;
use crate::inference::Bits;

/// The best of the likeliest few cells. `None` if the layouts or their cells are too many.
pub(crate) fn best_by_greedy_play(
    seen: &Observation,
    layouts: &[Vec<Ship>],
    candidates: usize,
) -> Option<Cell> {
    if layouts.len() > MAX_LAYOUTS {
        return None;
    }
    let root = State { layouts: Bits::of(0..layouts.len()), hits: Targets::EMPTY };
    let targets = targets(seen, layouts).ok()?;
    let mut game = Solution { shots: Vec::new(), root, targets, evaluations: FxHashMap::default() };
    let shortlist = game.shots_by_cover(root).into_iter().take(candidates);
    let (_, best) = shortlist.min_by_key(|&(_, target)| game.greedy_misses_after(root, target))?;
    Some(game.targets[best].cell)
}

impl Solution {
    /// Summed over the layouts. The recursion uses up a target at each step.
    fn greedy_misses_after(&mut self, state: State, target: usize) -> u32 {
        let mut misses = 0;
        for (answer, next) in self.outcomes(state, target) {
            let layouts = next.layouts.len() as u32;
            if !answer.is_hit() {
                misses += layouts;
            }
            if layouts > 1 {
                misses += self.greedy_misses(next);
            }
        }
        misses
    }

    fn greedy_misses(&mut self, state: State) -> u32 {
        if let Some(known) = self.evaluations.get(&state) {
            return known.misses;
        }
        let misses =
            self.likeliest(state).map_or(0, |target| self.greedy_misses_after(state, target));
        self.evaluations.insert(state, Evaluation { misses, best: None });
        misses
    }

    fn likeliest(&self, state: State) -> Option<usize> {
        cpu::fastest(
            #[inline(always)]
            || {
                let layouts = state.layouts.len();
                let mut best = None;
                let mut most = 0;
                for index in (Targets::up_to(self.targets.len() - 1) & !state.hits).iter() {
                    let covered = (self.targets[index].covered_in & state.layouts).len();
                    if covered > most {
                        most = covered;
                        best = Some(index);
                    }
                    if most == layouts {
                        break;
                    }
                }
                best
            },
        )
    }
}
