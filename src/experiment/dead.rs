//! Finds the bots that are not worth waiting for.
//!
//! Every thread, shard and resumed run tries the same first games, so all give up on the same bots.

use std::time::Instant;

use super::Plan;
use crate::board::Cell;
use crate::game::{Game, Shooter};
use crate::strategy::{Contestant, StrategyError};

/// A bot that fails this many games from game 0 on is not asked to play any other.
pub(crate) const TRIAL_GAMES: u64 = 5;

pub(crate) struct DeadBot {
    /// The shots and the error of each trial game.
    games: Vec<(Vec<Cell>, StrategyError)>,
    pub found_at: Instant,
}

impl DeadBot {
    /// A trial game goes as it went. Any other fails at once, as the last of those did.
    pub fn fail(&self, number: u64, game: &mut Game) -> StrategyError {
        let (cells, error) = &self.games[number.min(TRIAL_GAMES - 1) as usize];
        if number < TRIAL_GAMES {
            for &cell in cells {
                let _ = game.shoot(cell);
            }
        }
        error.clone()
    }
}

pub(super) fn try_out(contestant: &Contestant, plan: &Plan) -> Option<DeadBot> {
    if !contestant.is_bot {
        return None;
    }
    let mut shooter = Shooter::of(contestant, 1).ok()?;
    let mut games = Vec::new();
    for number in 0..TRIAL_GAMES {
        let mut game = plan.dealer.deal(number);
        let error = game.play(&mut shooter).err()?;
        error.failure()?;
        games.push((game.observation().shots().iter().map(|shot| shot.cell()).collect(), error));
    }
    Some(DeadBot { games, found_at: Instant::now() })
}
