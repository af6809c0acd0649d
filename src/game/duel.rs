//! The two-player game, or duel: two solo games, and the rule for who wins.

use super::Game;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    A,
    B,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    pub fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

/// Who won a two-player game. `shots` holds what each side needed to sink the fleet, or `None` if it
/// did not sink it. Fewer shots win, and the side that moved first wins a tie.
#[inline]
pub(crate) fn winner(first: Side, shots: [Option<usize>; 2]) -> Option<Side> {
    let second = first.other();
    match (shots[first as usize], shots[second as usize]) {
        (Some(by_first), Some(by_second)) if by_second < by_first => Some(second),
        (Some(_), _) => Some(first),
        (None, Some(_)) => Some(second),
        (None, None) => None,
    }
}

/// A two-player game that is played turn by turn, as a person plays it.
pub(crate) struct Duel {
    /// What each side fires at.
    games: [Game; 2],
    first: Side,
    shoots_again: bool,
}

impl Duel {
    pub fn new(games: [Game; 2], first: Side) -> Self {
        Self { games, first, shoots_again: false }
    }

    /// This duel, with or without another shot after each hit. The winner is the same either way,
    /// since both sides need as many hits.
    pub fn with_shoot_again(self, shoots_again: bool) -> Self {
        Self { shoots_again, ..self }
    }

    /// Whose shot it is, until there is a winner.
    pub fn turn(&self) -> Side {
        let second = self.first.other();
        if self.turns_ended(self.first) > self.turns_ended(second) { second } else { self.first }
    }

    fn turns_ended(&self, side: Side) -> usize {
        let game = self.game(side);
        game.shots() - if self.shoots_again { game.observation().hits().count() } else { 0 }
    }

    pub fn winner(&self) -> Option<Side> {
        winner(self.first, self.games.each_ref().map(|game| game.is_won().then(|| game.shots())))
    }

    /// The game in which `side` fires.
    pub fn game(&self, side: Side) -> &Game {
        &self.games[side as usize]
    }

    /// The game in which the next shot is to be fired.
    pub fn game_in_turn(&mut self) -> &mut Game {
        &mut self.games[self.turn() as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::Side::{A, B};
    use super::*;

    #[test]
    fn fewer_shots_win_and_the_first_mover_wins_a_tie() {
        for first in Side::BOTH {
            assert_eq!(winner(first, [Some(40), Some(41)]), Some(A));
            assert_eq!(winner(first, [Some(41), Some(40)]), Some(B));
            assert_eq!(winner(first, [Some(40), Some(40)]), Some(first));
            assert_eq!(winner(first, [Some(100), None]), Some(A));
            assert_eq!(winner(first, [None, Some(100)]), Some(B));
            assert_eq!(winner(first, [None, None]), None);
        }
    }
}
