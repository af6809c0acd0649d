//! What a player is told after each game of a match.

use crate::board::{Cell, Layout};

/// One finished game of a match, from one player's side.
#[derive(Clone, Debug)]
pub struct Debrief {
    pub(crate) own_fleet: Layout,
    pub(crate) their_fleet: Layout,
    pub(crate) their_shots: Vec<Cell>,
    pub(crate) is_win: bool,
}

impl Debrief {
    /// The fleet that this player hid.
    pub fn own_fleet(&self) -> &Layout {
        &self.own_fleet
    }

    /// The fleet that the opponent hid.
    pub fn their_fleet(&self) -> &Layout {
        &self.their_fleet
    }

    /// The opponent's shots before the game was won, in order.
    pub fn their_shots(&self) -> &[Cell] {
        &self.their_shots
    }

    /// Whether this player won.
    pub fn is_win(&self) -> bool {
        self.is_win
    }
}
