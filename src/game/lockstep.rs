//! Plays a batched strategy's games side by side, a shot in each at a time.

use super::{Dealer, Game};
use crate::strategy::{Batched, StrategyError};

#[derive(Default)]
pub(super) struct Lockstep {
    /// The index of the game that [`take`](Self::take) hands over next.
    next: usize,
    games: Vec<Game>,
    errors: Vec<Option<StrategyError>>,
}

impl Lockstep {
    /// The strategy is told each game's number plus `earlier`, the games of the run's earlier dealers.
    pub fn play(&mut self, strategy: &Batched, dealer: &Dealer, numbers: &[u64], earlier: u64) {
        let count = numbers.len();
        self.next = 0;
        self.games.resize_with(count, || Game::new(dealer.rules()));
        self.errors = vec![None; count];
        for (&number, game) in numbers.iter().zip(&mut self.games) {
            dealer.redeal(number, game);
        }
        let mut live: Vec<usize> = (0..count).collect();
        while !live.is_empty() {
            let positions: Vec<_> =
                live.iter().map(|&index| self.games[index].observation()).collect();
            let games: Vec<_> = live.iter().map(|&index| earlier + numbers[index]).collect();
            let cells = strategy.shoot_each(&positions, &games);
            for (at, &index) in live.iter().enumerate() {
                self.errors[index] = match &cells {
                    Ok(cells) => self.games[index]
                        .shoot(cells[at])
                        .err()
                        .map(|error| StrategyError::illegal_shot(error, dealer.rules())),
                    Err(error) => Some(error.clone()),
                };
            }
            live.retain(|&index| self.errors[index].is_none() && !self.games[index].is_won());
        }
    }

    /// Replaces `game` with the next of the games that were played, and returns its error.
    pub fn take(&mut self, game: &mut Game) -> Option<StrategyError> {
        let index = self.next;
        self.next += 1;
        std::mem::swap(game, &mut self.games[index]);
        self.errors[index].take()
    }
}
