//! The strategy `hunt`, the textbook "hunt and target": fires at random until it hits, and then at
//! each neighbour of every hit. It ignores sinkings.

use super::cells::{Bag, Stack};
use crate::board::MAX_SIDE;
use crate::strategy::Answered;
use crate::{Cell, Entry, Observation, Rng, Rules, Shot, Strategy, StrategyError};

pub fn entry() -> Entry {
    Entry::new("hunt", "Fires at random, and at every neighbour of a hit", |setup| {
        Ok(Hunt::new(setup.rules(), setup.whole_number("lattice", 1..=MAX_SIDE)?))
    })
    .parameter("lattice", 1, "Hunt on every Nth diagonal first; 2 is a checkerboard")
}

struct Hunt {
    /// The cells that it fires at while it has no hit to follow up.
    lattice: Bag,
    /// The cells of the lattice that it has not yet chosen.
    untried: Bag,
    /// The neighbours of hits, which it fires at first.
    targets: Stack,
    /// How many of the game's shots it has taken into account.
    shots_read: usize,
}

impl Hunt {
    fn new(rules: &Rules, spacing: usize) -> Self {
        let is_on_lattice = |cell: &Cell| (cell.row() + cell.column()).is_multiple_of(spacing);
        let lattice = Bag::of(rules.cells().filter(is_on_lattice));
        Self { untried: lattice.clone(), lattice, targets: Stack::new(), shots_read: 0 }
    }

    #[inline(always)]
    fn read(&mut self, shot: Shot, seen: &Observation) {
        self.shots_read += 1;
        if shot.is_hit() {
            for side in shot.cell().sides() {
                self.targets.push_if(seen.is_unshot(side), side);
            }
        }
    }
}

impl Strategy for Hunt {
    #[inline]
    fn start(&mut self) {
        self.targets.clear();
        self.shots_read = 0;
        self.untried.refill(&self.lattice);
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        while self.shots_read < seen.shots().len() {
            std::hint::cold_path();
            self.read(seen.shots()[self.shots_read], seen);
        }
        while let Some(cell) = self.targets.pop() {
            if seen.is_unshot(cell) {
                self.untried.remove(cell);
                return Ok(cell);
            }
        }
        while let Some(cell) = self.untried.draw(rng) {
            if seen.is_unshot(cell) {
                return Ok(cell);
            }
        }
        any_unshot(seen, rng.next_u64())
    }

    #[inline(always)]
    fn hear(&mut self, Answered(shot): Answered, seen: &Observation) {
        self.read(shot, seen);
    }
}

/// Draws any unshot cell, once the lattice is used up. It takes a seed and not the game's
/// generator, so that the compiler can keep that generator in registers.
#[cold]
fn any_unshot(seen: &Observation, seed: u64) -> Result<Cell, StrategyError> {
    let unshot: Vec<Cell> = seen.unshot().collect();
    Rng::new(seed).choose(&unshot).copied().ok_or_else(StrategyError::no_cell_left)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::strategy::twins::{assert_same_shots, varied_rules};

    fn plain_hunt(board: &mut Board, rng: &mut Rng, spacing: usize) {
        let mut untried: Vec<Cell> = board.observation().unshot().collect();
        untried.retain(|cell| (cell.row() + cell.column()) % spacing == 0);
        let mut targets: Vec<Cell> = Vec::new();
        while !board.all_sunk() {
            let seen = board.observation();
            targets.retain(|&cell| seen.is_unshot(cell));
            let cell = match targets.pop() {
                Some(target) => target,
                None if untried.is_empty() => any_unshot(seen, rng.next_u64()).unwrap(),
                None => untried[rng.below(untried.len())],
            };
            if let Some(index) = untried.iter().position(|&other| other == cell) {
                untried.swap_remove(index);
            }
            if board.shoot(cell).unwrap().is_hit() {
                targets.extend(cell.sides());
            }
        }
    }

    #[test]
    fn it_plays_as_its_plain_twin() {
        for rules in varied_rules() {
            for spacing in 1..=3 {
                let twin = |board: &mut Board, rng: &mut Rng| plain_hunt(board, rng, spacing);
                assert_same_shots(&rules, Hunt::new(&rules, spacing), twin);
            }
        }
    }
}
