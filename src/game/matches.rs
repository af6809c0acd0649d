//! A match: a series of duels between two players, who may learn from them.

use super::{Player, Side, winner};
use crate::board::Board;
use crate::strategy::{MoveTime, StrategyError};
use crate::text::printable;

/// Reading the clock takes a few percent of the quickest games, so only one in this many is timed.
const TIMED_EVERY: u64 = 16;

/// Duels between two players. They depend only on the entrants, the seed and the games' numbers.
/// Dropping the match clears what the players have learnt.
pub(crate) struct Match<'a> {
    players: [&'a mut Player; 2],
    seed: u64,
    /// Who moved first in the latest game.
    first: Side,
    /// True until its first game has been played.
    is_new: bool,
}

impl<'a> Match<'a> {
    pub fn new(players: [&'a mut Player; 2], seed: u64) -> Self {
        Self { players, seed, first: Side::A, is_new: true }
    }

    /// Plays the game of this number, which must be below 2^63. Side A moves first in the even
    /// ones. Both sides fire until they have sunk the fleet, so the loser's shots are known too.
    ///
    /// # Errors
    /// A player reached a stated limit, or the machine ran out of something. A player's failure is
    /// no error: it only loses the game.
    #[inline]
    pub fn play(&mut self, number: u64) -> Result<(), StrategyError> {
        self.first = if number.is_multiple_of(2) { Side::A } else { Side::B };
        let [a, b] = &mut self.players;
        // Each side has random streams of its own.
        a.place(self.seed, 2 * number);
        b.place(self.seed, 2 * number + 1);
        a.aim(b.fleet(), self.seed, 2 * number);
        b.aim(a.fleet(), self.seed, 2 * number + 1);
        for player in &mut self.players {
            if number.is_multiple_of(TIMED_EVERY) || self.is_new {
                player.fire_timed();
            } else {
                player.fire();
            }
        }
        self.is_new = false;
        for player in &self.players {
            if let Some(error) = player.error()
                && error.failure().is_none()
            {
                let name = printable(player.entrant().name());
                return Err(error.clone().context(format!("{name}, in game {number}")));
            }
        }
        for side in Side::BOTH {
            if self.player(side).entrant().learns() {
                self.debrief(side);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn player(&self, side: Side) -> &Player {
        self.players[side as usize]
    }

    /// The time that each side's moves have taken since the last call.
    pub fn take_times(&mut self) -> [MoveTime; 2] {
        self.players.each_mut().map(|player| player.take_time())
    }

    /// Who moved first in the latest game.
    pub fn first(&self) -> Side {
        self.first
    }

    /// Who won the latest game. `None` if both failed.
    #[inline]
    pub fn winner(&self) -> Option<Side> {
        let shots = |player: &Player| player.error().is_none().then(|| player.game().shots());
        winner(self.first, Side::BOTH.map(|side| shots(self.player(side))))
    }

    /// The board that `side` fired at in the latest game. It is made anew for each call.
    pub fn board(&self, side: Side) -> Board {
        self.player(side).unturned_board(self.player(side.other()).fleet())
    }

    /// Tells this side how the duel went. If it won, it sees only the opponent's shots up to then.
    fn debrief(&mut self, side: Side) {
        let is_win = self.winner() == Some(side);
        let mut their_turns = usize::MAX;
        if is_win {
            their_turns = self.player(side).score() - usize::from(self.first == side);
        }
        let [a, b] = &mut self.players;
        let (player, opponent) = if side == Side::A { (a, b) } else { (b, a) };
        player.learn(opponent.fleet(), opponent.cells_shot().take(their_turns).collect(), is_win);
    }
}

impl Drop for Match<'_> {
    fn drop(&mut self) {
        for player in &mut self.players {
            player.forget();
        }
    }
}
