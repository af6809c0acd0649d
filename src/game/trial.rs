//! When a bot is given up.
//!
//! A bot that hangs would cost a time-out in every game of a run. So before a run that goes on after
//! failures (a tournament, or an experiment with `keep_going`), each bot plays [`TRIAL_GAMES`] trial
//! games. If it fails them all, it is never started again, and all its games count as failed. A bot
//! with no more games than that to play has no trial.
//!
//! Every shard and resumed run plays the same trial games, so all of them give up the same bots.

use std::time::Instant;

use rayon::prelude::*;

use super::player::GivenUp;
use super::{Entrant, FIRST_PRACTICE_GAME, Player};
use crate::cpu::on_threads;
use crate::strategy::StrategyError;

pub(crate) const TRIAL_GAMES: u64 = 5;
/// Waiting for a bot that hangs takes no processor time, so even a run on one thread tries several.
const LEAST_THREADS: usize = 4;

/// Which of a run's entrants are given up. By default none is.
#[derive(Clone, Default)]
pub(crate) struct Trials(Vec<Option<GivenUp>>);

impl Trials {
    /// Tries the bots of a run in which each entrant has this many games to play.
    pub fn hold(entrants: &[Entrant], games: u64, threads: usize) -> Self {
        // With so few games to play, the trial would cost more than it could save.
        if games <= TRIAL_GAMES {
            return Self::default();
        }
        let try_each = || entrants.par_iter().with_max_len(1).map(try_out).collect();
        Self(on_threads(threads.max(LEAST_THREADS), try_each))
    }

    /// How the entrant at this index failed its last trial game, if it is given up.
    pub fn error_of(&self, index: usize) -> Option<&StrategyError> {
        Some(&self.0.get(index)?.as_ref()?.error)
    }

    /// Forgets the entrant at this index, which has left the run.
    pub fn remove(&mut self, index: usize) {
        self.0.remove(index);
    }

    /// The player for the entrant at this index, as one of this many that exist at once.
    pub fn player(&self, entrants: &[Entrant], index: usize, instances: usize) -> Player {
        let mut player = Player::new(&entrants[index], instances);
        player.given_up = self.0.get(index).cloned().flatten();
        player
    }

    /// One thread's players.
    pub fn players(&self, entrants: &[Entrant], threads: usize) -> Vec<Player> {
        let instances = entrants.len() * threads;
        (0..entrants.len()).map(|index| self.player(entrants, index, instances)).collect()
    }
}

/// Gives up a bot that fails every trial game, whether in placing or in shooting.
fn try_out(entrant: &Entrant) -> Option<GivenUp> {
    if !entrant.config.is_bot {
        return None;
    }
    let dealer = entrant.dealer.for_practice().ok()?;
    let mut player = Player::new(&Entrant { dealer: dealer.clone(), ..entrant.clone() }, 1);
    for number in FIRST_PRACTICE_GAME..FIRST_PRACTICE_GAME + TRIAL_GAMES {
        player.place(dealer.seed(), number);
        player.aim(dealer.layout(number).ships(), dealer.seed(), number);
        player.fire();
        let has_failed = player.error().is_some_and(|error| error.failure().is_some());
        if !has_failed {
            return None;
        }
    }
    let error =
        player.error()?.clone().context(format!("given up after {TRIAL_GAMES} trial games"));
    Some(GivenUp { error, at: Instant::now() })
}
