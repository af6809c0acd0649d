//! One thread's strategies and board, playing a batch of games.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::Plan;
use super::dead::{DeadBot, TRIAL_GAMES};
use crate::board::Board;
use crate::cpu;
use crate::files::log::RowWriter;
use crate::rng::{Purpose, Rng};
use crate::stats::Scores;
use crate::strategy::{Contestant, Failure, Player, StrategyError};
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
    pub scores: Vec<Scores>,
    /// Each game's shots by strategy, if there are several. A histogram for each pair would be vast.
    pub shots: Vec<u16>,
    /// When a bot last crashed.
    pub crashed_at: Option<Instant>,
    pub log: Vec<u8>,
    /// Each strategy's first failure that was scored and passed over.
    pub forgiven: Vec<GameError>,
    /// What ended the batch early. Its game is not among `games`.
    pub fatal: Option<GameError>,
}

impl Batch {
    /// The memory that grows with its games.
    pub(super) fn bytes(&self) -> usize {
        self.log.len() + size_of_val(&self.shots[..])
    }
}

pub(super) struct Worker<'a> {
    plan: &'a Plan,
    dead: &'a [Option<DeadBot>],
    /// How many strategies live at once, over all threads.
    crowd: usize,
    crashed_at: Option<Instant>,
    /// Each is built when first needed, and again after a panic.
    players: Vec<Option<Box<dyn Player>>>,
    boards: Vec<Board>,
    failures: Vec<Option<StrategyError>>,
    shots: Vec<usize>,
    rows: Option<RowWriter>,
}

impl<'a> Worker<'a> {
    pub fn new(plan: &'a Plan, dead: &'a [Option<DeadBot>], threads: usize) -> Self {
        let count = plan.contestants.len();
        Self {
            plan,
            dead,
            crowd: count * threads,
            crashed_at: None,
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
        let mut batch = Batch {
            games: games.start..games.start,
            scores: vec![Scores::new(self.plan.rules.area(), self.plan.details); self.boards.len()],
            shots: Vec::new(),
            crashed_at: None,
            log: Vec::new(),
            forgiven: Vec::new(),
            fatal: None,
        };
        for game in games {
            if stop.load(Ordering::Relaxed) {
                break;
            }
            if let Err(fatal) = self.play_game(game) {
                batch.fatal = Some(fatal);
                break;
            }
            self.record(game, &mut batch);
        }
        batch.crashed_at = self.crashed_at.take();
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
            let board = &mut self.boards[index];
            let dead = self.dead.get(index).and_then(Option::as_ref);
            let outcome = match dead {
                Some(dead) => Err(dead.fail(game, board)),
                None => {
                    play_one(&mut self.players[index], contestant, self.crowd, board, rng.clone())
                }
            };
            if let Err(error) = &outcome
                && contestant.is_bot
                && error.failure() == Some(Failure::Crash)
            {
                let crashed_at = dead.map_or_else(Instant::now, |dead| dead.found_at);
                self.crashed_at = self.crashed_at.max(Some(crashed_at));
            }
            self.shots[index] = match outcome {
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
        if self.shots.len() > 1 {
            batch.shots.extend(self.shots.iter().map(|&shots| shots as u16));
        }
        for (index, (scores, board)) in batch.scores.iter_mut().zip(&self.boards).enumerate() {
            scores.record(game, self.shots[index]);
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
                if game >= TRIAL_GAMES && matches!(self.dead.get(index), Some(Some(_))) {
                    scores.given_up += 1;
                }
            }
        }
    }
}

/// A panic in an outside strategy counts as its crash.
#[inline(always)]
fn play_one(
    slot: &mut Option<Box<dyn Player>>,
    contestant: &Contestant,
    crowd: usize,
    board: &mut Board,
    rng: Rng,
) -> Result<(), StrategyError> {
    let play = || match slot {
        Some(player) => player.play(board, rng),
        None => slot.insert(contestant.player_among(crowd)?).play(board, rng),
    };
    catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|_| {
        *slot = None;
        Err(StrategyError::new("it panicked"))
    })
}
