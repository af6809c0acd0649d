//! One thread's strategies and board, playing a batch of games.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use super::Plan;
use super::log::RowWriter;
use crate::board::Board;
use crate::cpu;
use crate::rng::{Purpose, Rng};
use crate::stats::Tally;
use crate::strategy::{Contestant, Player, StrategyError};
use crate::text::printable;

/// A strategy failed in a game.
#[derive(Clone, Debug)]
pub(crate) struct GameError {
    pub game: u64,
    pub contestant: usize,
    pub shots_fired: usize,
    pub error: StrategyError,
}

impl GameError {
    pub fn describe(&self, plan: &Plan) -> String {
        let name = printable(&plan.contestants[self.contestant].name);
        format!("{name} failed in game {}: {}", self.game, self.error)
    }
}

/// The results of consecutive games.
pub(crate) struct Batch {
    pub games: Range<u64>,
    pub tally: Tally,
    pub log: Vec<u8>,
    /// Each strategy's first failure that was scored and passed over.
    pub forgiven: Vec<GameError>,
    /// What ended the batch early. Its game is not among `games`.
    pub fatal: Option<GameError>,
}

pub(super) struct Worker<'a> {
    plan: &'a Plan,
    /// Each is built when first needed, and again after a panic.
    players: Vec<Option<Box<dyn Player>>>,
    boards: Vec<Board>,
    failures: Vec<Option<StrategyError>>,
    shots: Vec<usize>,
    rows: Option<RowWriter>,
}

impl<'a> Worker<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let count = plan.contestants.len();
        Self {
            plan,
            players: (0..count).map(|_| None).collect(),
            boards: vec![Board::new(&plan.rules); count],
            failures: vec![None; count],
            shots: vec![0; count],
            rows: plan.log.map(|format| RowWriter::new(format, &plan.rules, &plan.contestants)),
        }
    }

    /// Plays these games, or as many as come before a fatal error or `stop`.
    pub fn play(&mut self, games: Range<u64>, stop: &AtomicBool) -> Batch {
        cpu::fastest(
            #[inline(always)]
            || self.play_each(games, stop),
        )
    }

    #[inline(always)]
    fn play_each(&mut self, games: Range<u64>, stop: &AtomicBool) -> Batch {
        let (tally, none_yet) = (self.plan.blank_tally(), games.start..games.start);
        let mut batch =
            Batch { games: none_yet, tally, log: vec![], forgiven: vec![], fatal: None };
        for game in games.take_while(|_| !stop.load(Ordering::Relaxed)) {
            match self.play_game(game) {
                Ok(()) => self.record(game, &mut batch),
                Err(fatal) => return Batch { fatal: Some(fatal), ..batch },
            }
        }
        batch
    }

    #[inline(always)]
    fn play_game(&mut self, game: u64) -> Result<(), GameError> {
        let plan = self.plan;
        let rng = Rng::stream(plan.seed, game, Purpose::Strategy);
        plan.fleets.with(
            plan.seed,
            game,
            #[inline(always)]
            |ships| {
                for board in &mut self.boards {
                    board.reset(ships);
                }
            },
        );
        for (index, contestant) in plan.contestants.iter().enumerate() {
            let (board, rng) = (&mut self.boards[index], rng.clone());
            self.shots[index] = match play_one(&mut self.players[index], contestant, board, rng) {
                Ok(()) => board.shots_used(),
                Err(error) if plan.keep_going && error.failure().is_some() => {
                    self.failures[index] = Some(error);
                    plan.rules.area()
                }
                Err(error) => {
                    let shots_fired = board.shots_used();
                    return Err(GameError { game, contestant: index, shots_fired, error });
                }
            };
        }
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, game: u64, batch: &mut Batch) {
        batch.games.end = game + 1;
        batch.tally.record(game, &self.shots);
        for (index, (scores, board)) in batch.tally.scores.iter_mut().zip(&self.boards).enumerate()
        {
            let error = self.failures[index].take();
            let failure = error.as_ref().and_then(StrategyError::failure);
            if let Some(details) = &mut scores.details {
                details.record(board.observation());
            }
            if let Some(rows) = &self.rows {
                rows.write(&mut batch.log, game, index, self.shots[index], board, failure);
            }
            if let Some((error, failure)) = error.zip(failure) {
                if scores.failures.total() == 0 {
                    let shots_fired = board.shots_used();
                    batch.forgiven.push(GameError { game, contestant: index, shots_fired, error });
                }
                scores.failures.record(failure);
            }
        }
    }
}

/// A panic in an outside strategy counts as its crash.
#[inline(always)]
fn play_one(
    slot: &mut Option<Box<dyn Player>>,
    contestant: &Contestant,
    board: &mut Board,
    rng: Rng,
) -> Result<(), StrategyError> {
    let play = || match slot {
        Some(player) => player.play(board, rng),
        None => slot.insert(contestant.player()?).play(board, rng),
    };
    catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|_| {
        *slot = None;
        Err(StrategyError::new("it panicked"))
    })
}
