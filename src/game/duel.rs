//! The two-player game: two solo games, fired in turn until one is won.

use super::Game;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    A,
    B,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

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
        [Side::A, Side::B].into_iter().find(|&side| self.game(side).is_won())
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
