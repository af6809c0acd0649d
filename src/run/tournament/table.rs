//! One thread's seats, playing a batch of matches.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::{Counts, RoundRobin};
use crate::cpu;
use crate::files::log::{DuelFields, LogWriter, Score, Spool};
use crate::game::{Bout, Seat, Side, play_match};
use crate::run::dead::DeadBot;
use crate::run::{Batch, Fatal, GameError};
use crate::stats::{PairTally, SideTally};
use crate::strategy::Failure;

pub(super) struct Table<'a> {
    seats: Vec<Seat>,
    scorer: Scorer<'a>,
}

struct Scorer<'a> {
    plan: &'a RoundRobin,
    dead: &'a [Option<DeadBot>],
    log: Option<LogWriter>,
}

impl<'a> Table<'a> {
    pub fn new(plan: &'a RoundRobin, dead: &'a [Option<DeadBot>], threads: usize) -> Self {
        let mut seats = Vec::new();
        for (entrant, dead) in plan.entrants.iter().zip(dead) {
            let mut seat = Seat::new(entrant, plan.entrants.len() * threads);
            if let Some(dead) = dead {
                seat.give_up(dead.error.clone());
            }
            seats.push(seat);
        }
        let contestants: Vec<_> =
            plan.entrants.iter().map(|entrant| entrant.contestant.clone()).collect();
        let log = plan.log.as_ref().map(|log| LogWriter::new(log, &plan.rules, &contestants));
        Self { seats, scorer: Scorer { plan, dead, log } }
    }

    /// Plays these matches, or as many whole ones as come before a fatal error or `stop`.
    pub fn play(&mut self, matches: Range<u64>, stop: &AtomicBool) -> Batch<Counts> {
        let mut batch =
            Batch::starting_at(matches.start, Counts::new(), self.scorer.plan.log.as_ref());
        for number in matches {
            let logged = batch.log_bytes();
            if !self.play_one(number, stop, &mut batch) {
                if let Some(log) = &mut batch.log {
                    log.truncate(logged);
                }
                break;
            }
            batch.units.end = number + 1;
        }
        batch
    }

    /// Whether the match was finished.
    fn play_one(&mut self, number: u64, stop: &AtomicBool, batch: &mut Batch<Counts>) -> bool {
        let plan = self.scorer.plan;
        let (pair, games) = plan.schedule.games_of(number);
        let entrants = <[usize; 2]>::from(plan.pairs[pair]);
        let seats = self.seats.get_disjoint_mut(entrants).expect("a pair is two entrants");
        let due = games.end - games.start;
        let mut played = 0;
        let mut sides = [SideTally::default(); 2];
        let record = |bout: &Bout<'_>| {
            played += 1;
            for (side, tally) in [Side::A, Side::B].into_iter().zip(&mut sides) {
                tally.wins += u64::from(bout.winner == Some(side));
                if bout.failure(side).is_none() {
                    tally.shots += bout.shots(side) as u64;
                } else {
                    self.scorer.note_failure(bout, side, entrants[side as usize], tally, batch);
                }
                self.scorer.write(bout, side, entrants, number, batch.log.as_mut());
            }
        };
        let outcome = cpu::fastest(
            #[inline(always)]
            || play_match(seats, plan.seed, games, stop, record),
        );
        batch.fatal = outcome.err().map(Fatal::Match);
        if played == due {
            batch.counts.push((pair, PairTally::of_match(played, sides)));
        }
        played == due
    }
}

impl Scorer<'_> {
    #[cold]
    fn note_failure(
        &self,
        bout: &Bout<'_>,
        side: Side,
        entrant: usize,
        tally: &mut SideTally,
        batch: &mut Batch<Counts>,
    ) {
        let Some(error) = bout.failure(side) else { return };
        let failure = error.failure().expect("any other error ends the match");
        let contestant = &self.plan.entrants[entrant].contestant;
        let dead = self.dead[entrant].as_ref();
        tally.failures.record(failure);
        tally.given_up += u64::from(dead.is_some());
        if contestant.is_bot && failure == Failure::Crash {
            let crashed_at = dead.map_or_else(Instant::now, |dead| dead.found_at);
            batch.crashed_at = batch.crashed_at.max(Some(crashed_at));
        }
        if batch.forgiven.iter().all(|earlier| earlier.contestant != entrant) {
            batch.forgiven.push(GameError {
                game: bout.number,
                contestant: entrant,
                name: contestant.name.clone(),
                shots_fired: bout.board(side).shots_used(),
                error: error.clone(),
            });
        }
    }

    #[inline]
    fn write(
        &self,
        bout: &Bout<'_>,
        side: Side,
        entrants: [usize; 2],
        match_number: u64,
        rows: Option<&mut Spool>,
    ) {
        let Some((log, rows)) = self.log.as_ref().zip(rows) else { return };
        let duel = DuelFields {
            opponent: entrants[side.other() as usize],
            match_number,
            first: (bout.first == side).into(),
            won: (bout.winner == Some(side)).into(),
        };
        let error = bout.failure(side);
        let score = Score { shots: bout.shots(side), adjusted: None, error, duel: Some(duel) };
        log.write(rows, bout.number, entrants[side as usize], &bout.board(side), score);
    }
}
