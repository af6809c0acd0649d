//! Finds the bots that are not worth waiting for.
//!
//! Every thread, shard and resumed run tries the same first games, so all give up on the same bots.

use std::time::Instant;

use rayon::prelude::*;

use super::Plan;
use crate::board::{Board, Cell};
use crate::rng::{Purpose, Rng};
use crate::strategy::{Contestant, StrategyError};

/// A bot that fails this many games from game 0 on is not asked to play any other.
pub(crate) const TRIAL_GAMES: u64 = 5;
/// A bot that hangs takes time and little else, so even one thread may wait for several.
const LEAST_AT_ONCE: usize = 4;

pub(super) struct DeadBot {
    /// The shots and the error of each trial game.
    games: Vec<(Vec<Cell>, StrategyError)>,
    pub found_at: Instant,
}

impl DeadBot {
    /// A trial game goes as it went. Any other fails at once, as the last of those did.
    pub fn fail(&self, game: u64, board: &mut Board) -> StrategyError {
        let (cells, error) = &self.games[game.min(TRIAL_GAMES - 1) as usize];
        if game < TRIAL_GAMES {
            for &cell in cells {
                let _ = board.shoot(cell);
            }
        }
        error.clone()
    }
}

/// For each contestant, whether it is a dead bot.
pub(super) fn find(plan: &Plan, threads: usize) -> Vec<Option<DeadBot>> {
    let trial = |contestant| try_out(contestant, plan);
    match rayon::ThreadPoolBuilder::new().num_threads(threads.max(LEAST_AT_ONCE)).build() {
        Ok(pool) => {
            pool.install(|| plan.contestants.par_iter().with_max_len(1).map(trial).collect())
        }
        Err(_) => plan.contestants.iter().map(trial).collect(),
    }
}

fn try_out(contestant: &Contestant, plan: &Plan) -> Option<DeadBot> {
    if !contestant.is_bot {
        return None;
    }
    let mut player = contestant.player().ok()?;
    let mut board = Board::new(&plan.rules);
    let mut games = Vec::new();
    for game in 0..TRIAL_GAMES {
        plan.fleets.with(plan.seed, game, |ships| board.reset(ships));
        let error =
            player.play(&mut board, Rng::stream(plan.seed, game, Purpose::Strategy)).err()?;
        error.failure()?;
        games.push((board.observation().shots().iter().map(|shot| shot.cell()).collect(), error));
    }
    Some(DeadBot { games, found_at: Instant::now() })
}
