//! The `Strategy` trait, and how strategies are named, listed and built.

mod by_rules;
mod catalog;
mod entry;
mod error;
mod learning;
mod move_time;
mod openings;
mod spec;
#[cfg(test)]
pub(crate) mod twins;

pub(crate) use by_rules::ByRules;
pub use catalog::Catalog;
pub(crate) use entry::Batched;
pub use entry::{Entry, Setup};
pub(crate) use error::Failure;
pub use error::StrategyError;
pub(crate) use learning::HiderEntry;
pub use learning::{Debrief, Hider};
pub(crate) use move_time::MoveTime;
pub(crate) use openings::SharedOpenings;
pub(crate) use spec::{Spec, StrategyConfig, Written};

use crate::board::{Board, Cell, Observation, Shot};
use crate::cpu;
use crate::rng::Rng;

/// A way to choose shots.
///
/// One value plays many games in turn, on one thread. It may keep tables and caches between
/// games, but its shots must depend only on the observation and `rng`. Otherwise results change
/// with the number of threads.
///
/// ```
/// use battleship_lab::{Cell, Observation, Rng, Rules, Strategy, StrategyError};
///
/// struct Sweep;
///
/// impl Strategy for Sweep {
///     fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
///         seen.unshot().next().ok_or_else(|| StrategyError::new("no cell is left"))
///     }
/// }
///
/// let first = Sweep.shoot(&Observation::new(&Rules::default()), &mut Rng::new(0))?;
/// assert_eq!(first.to_string(), "A1");
/// # Ok::<(), StrategyError>(())
/// ```
///
/// The observation does not hold the fleet, so a strategy that peeks does not compile:
///
/// ```compile_fail,E0599
/// use battleship_lab::{Cell, Observation, Rng, Strategy, StrategyError};
///
/// struct Cheat;
///
/// impl Strategy for Cheat {
///     fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
///         Ok(seen.ships()[0].start())
///     }
/// }
/// ```
pub trait Strategy {
    /// Called before each game. Forget the last game here.
    fn start(&mut self) {}

    /// Chooses an unshot cell.
    ///
    /// Within a game `seen` only grows. It may hold shots that this strategy did not choose, as
    /// when it advises a person.
    ///
    /// # Errors
    /// An error ends the game as a failure.
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError>;

    /// Called with the final position, when the fleet is sunk or a person ends a duel first.
    fn finish(&mut self, _seen: &Observation) {}

    /// Called after each game of a match, if the entry [`learns`](Entry::learns).
    fn learn(&mut self, _game: &Debrief) {}

    /// Called before [`start`](Self::start) with the game's number, for a batched strategy.
    #[doc(hidden)]
    fn set_game(&mut self, _number: u64) {}

    /// This strategy as a placer, if it is a bot that also hides its own fleet.
    #[doc(hidden)]
    fn own_hider(&mut self) -> Option<&mut dyn Hider> {
        None
    }

    /// The time that its moves took since the last call, if it is a bot, which plays on a clock.
    #[doc(hidden)]
    fn take_time(&mut self) -> MoveTime {
        MoveTime::default()
    }

    /// A shortcut for built-in strategies: the answer to the shot just chosen, while it is still in
    /// a register. Only the game loop calls it, so `shoot` must still read any other shots.
    /// Without it, `hunt` takes 22% longer on the classic rules.
    #[doc(hidden)]
    #[inline(always)]
    fn hear(&mut self, _answered: Answered, _seen: &Observation) {}
}

/// Cannot be named outside the crate, which keeps [`Strategy::hear`] out of the public API.
pub struct Answered(pub(crate) Shot);

/// A strategy with the game loop compiled around it: one virtual call a game, not one a shot.
pub(crate) trait GameLoop: Strategy {
    fn play(&mut self, board: &mut Board, rng: Rng, number: u64) -> Result<(), StrategyError>;
}

impl<S: Strategy> GameLoop for S {
    fn play(&mut self, board: &mut Board, rng: Rng, number: u64) -> Result<(), StrategyError> {
        self.set_game(number);
        cpu::fastest_on(
            self,
            board,
            #[inline(always)]
            move |strategy, board| {
                let mut rng = rng;
                strategy.start();
                let mut is_won = board.all_sunk();
                while !is_won {
                    let cell = strategy.shoot(board.observation(), &mut rng)?;
                    let outcome = board.strike(cell)?;
                    is_won = outcome.is_won;
                    strategy.hear(Answered(outcome.shot), board.observation());
                }
                strategy.finish(board.observation());
                Ok(())
            },
        )
    }
}
