//! One thread's shooters, playing a batch of games.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::lockstep::Lockstep;
use super::preparation::Preparation;
use super::{Fatal, GameError, Plan};
use crate::cpu;
use crate::files::log::{LogWriter, Score};
use crate::game::{Game, Shooter};
use crate::stats::Scores;
use crate::stats::luck::{self, Meter};
use crate::strategy::{Failure, StrategyError};

type Batch = super::Batch<Counts>;

/// What consecutive games add to the tally.
pub(crate) struct Counts {
    pub scores: Vec<Scores>,
    /// Each game's shots by strategy, if there are several. A histogram for each pair would be vast.
    pub shots: Vec<u16>,
    /// Each game's adjusted shots by strategy, if the luck is taken out.
    pub adjusted: Vec<i64>,
}

/// Its lists have an entry for each contestant.
pub(super) struct Worker<'a> {
    plan: &'a Plan,
    preparation: &'a Preparation,
    meter: Option<Box<dyn Meter>>,
    /// How many shooters live at once, over all threads.
    crowd: usize,
    /// Each is built when first needed, and again after a panic.
    shooters: Vec<Option<Shooter>>,
    games: Vec<Game>,
    /// Empty unless some contestant is batched.
    ahead: Vec<Option<Lockstep>>,
    failures: Vec<Option<GameError>>,
    log: Option<LogWriter>,
}

impl<'a> Worker<'a> {
    pub fn new(plan: &'a Plan, preparation: &'a Preparation, threads: usize) -> Self {
        let count = plan.contestants.len();
        Self {
            plan,
            preparation,
            meter: plan.luck.map(|placer| luck::meter(plan.rules(), placer)),
            crowd: count * threads,
            shooters: (0..count).map(|_| None).collect(),
            games: vec![Game::new(plan.rules()); count],
            ahead: Vec::new(),
            failures: vec![None; count],
            log: plan.log.as_ref().map(|log| LogWriter::new(log, plan.rules(), &plan.contestants)),
        }
    }

    /// Plays this stretch of the plan's order, or as much as comes before a fatal error or `stop`.
    pub fn play(&mut self, units: Range<u64>, stop: &AtomicBool) -> Batch {
        let scores =
            vec![Scores::new(self.plan.rules().area(), self.plan.details); self.games.len()];
        let counts = Counts { scores, shots: Vec::new(), adjusted: Vec::new() };
        let mut batch = Batch::starting_at(units.start, counts, self.plan.log.as_ref());
        if self.plan.is_batched() {
            self.play_ahead(&units);
        }
        cpu::fastest(
            #[inline(always)]
            || {
                for unit in units {
                    let number = self.plan.order.game(unit);
                    if stop.load(Ordering::Relaxed) || !self.play_game(number, &mut batch) {
                        break;
                    }
                    self.record(number, &mut batch);
                    batch.units.end = unit + 1;
                }
            },
        );
        batch
    }

    fn play_ahead(&mut self, units: &Range<u64>) {
        let numbers: Vec<u64> = units.clone().map(|unit| self.plan.order.game(unit)).collect();
        self.ahead.resize_with(self.games.len(), || None);
        for (contestant, ahead) in self.plan.contestants.iter().zip(&mut self.ahead) {
            if let Some(strategy) = &contestant.entry.batched {
                ahead.get_or_insert_default().play(strategy, &self.plan.dealer, &numbers);
            }
        }
    }

    /// Whether the run may go on.
    #[inline(always)]
    fn play_game(&mut self, number: u64, batch: &mut Batch) -> bool {
        self.plan.dealer.deal_each(number, &mut self.games);
        for index in 0..self.games.len() {
            if let Err(error) = self.play_one(index) {
                self.note_failure(index, number, error, batch);
                if batch.fatal.is_some() {
                    return false;
                }
            }
        }
        true
    }

    /// A panic in an outside strategy counts as its crash.
    #[inline(always)]
    fn play_one(&mut self, index: usize) -> Result<usize, StrategyError> {
        let game = &mut self.games[index];
        if let Some(Some(dead)) = self.preparation.dead.get(index) {
            return Err(dead.error.clone());
        }
        if let Some(Some(ahead)) = self.ahead.get_mut(index) {
            return ahead.take(game);
        }
        let slot = &mut self.shooters[index];
        let play = || match slot {
            Some(shooter) => game.play_through(shooter),
            None => game
                .play_through(slot.insert(Shooter::of(&self.plan.contestants[index], self.crowd)?)),
        };
        catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|_| {
            *slot = None;
            Err(StrategyError::new("it panicked"))
        })
    }

    #[cold]
    fn note_failure(&mut self, index: usize, game: u64, error: StrategyError, batch: &mut Batch) {
        let contestant = &self.plan.contestants[index];
        let failure = error.failure();
        if contestant.is_bot && failure == Some(Failure::Crash) {
            let dead = self.preparation.dead.get(index).and_then(Option::as_ref);
            let crashed_at = dead.map_or_else(Instant::now, |dead| dead.found_at);
            batch.crashed_at = batch.crashed_at.max(Some(crashed_at));
        }
        let name = contestant.name.clone();
        let shots_fired = self.games[index].shots();
        let error = GameError { game, contestant: index, name, shots_fired, error };
        if self.plan.keep_going && failure.is_some() {
            self.failures[index] = Some(error);
        } else {
            batch.fatal = Some(Fatal::Game(error));
        }
    }

    #[inline(always)]
    fn record(&mut self, number: u64, batch: &mut Batch) {
        for (index, game) in self.games.iter().enumerate() {
            let scores = &mut batch.counts.scores[index];
            let error = self.failures[index].as_ref().map(|failed| &failed.error);
            let mut shots = game.shots();
            if let Some(failure) = error.and_then(StrategyError::failure) {
                shots = self.plan.rules().area();
                if scores.failures.total() == 0 {
                    batch.forgiven.extend(self.failures[index].clone());
                }
                scores.failures.record(failure);
                if matches!(self.preparation.dead.get(index), Some(Some(_))) {
                    scores.given_up += 1;
                }
            }
            scores.record(number, shots);
            if self.games.len() > 1 {
                batch.counts.shots.push(shots as u16);
            }
            if let Some(details) = &mut scores.details {
                details.record(game.observation());
            }
            let mut adjusted = None;
            if let Some(meter) = &mut self.meter {
                adjusted = Some(
                    self.preparation.weights[index].adjusted(shots, meter.terms(game.board())),
                );
                batch.counts.adjusted.extend(adjusted);
            }
            if let Some((log, spool)) = self.log.as_ref().zip(batch.log.as_mut()) {
                log.write(
                    spool,
                    number,
                    index,
                    game.board(),
                    Score { shots, adjusted, error, duel: None },
                );
            }
            if error.is_some() {
                self.failures[index] = None;
            }
        }
    }
}
