//! The strategy `random`, the baseline: shuffles the cells, and fires at them in that order.

use super::cells::Deck;
use crate::{Cell, Entry, Observation, Rng, Strategy, StrategyError};

pub fn entry() -> Entry {
    Entry::new("random", "Fires at random", |setup| Ok(Random { deck: Deck::new(setup.rules()) }))
}

struct Random {
    deck: Deck,
}

impl Strategy for Random {
    fn start(&mut self) {
        self.deck.put_away();
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        if let Some(cell) = self.deck.next_card(seen) {
            return Ok(cell);
        }
        // The shuffled order is missing or out of step: the game is new, or someone else chose a
        // shot.
        self.deck.shuffle_once(rng);
        self.deck.first_unshot(seen).ok_or_else(StrategyError::no_cell_left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::strategy::twins::{assert_same_shots, varied_rules};

    fn plain_random(board: &mut Board, rng: &mut Rng) {
        let mut cells: Vec<Cell> = board.observation().unshot().collect();
        let mut digits = 0;
        for (swaps, last) in (0..cells.len()).rev().enumerate() {
            if swaps % 4 == 0 {
                digits = rng.next_u64();
            }
            let product = u128::from(digits) * (last as u128 + 1);
            cells.swap((product >> 64) as usize, last);
            digits = product as u64;
        }
        while !board.all_sunk() {
            board.shoot(cells[board.shots_used()]).unwrap();
        }
    }

    #[test]
    fn it_plays_as_its_plain_twin() {
        for rules in varied_rules() {
            assert_same_shots(&rules, Random { deck: Deck::new(&rules) }, plain_random);
        }
    }
}
