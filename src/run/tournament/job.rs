//! A tournament as a job for the runner. Its unit of work is a whole match.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::records::{PlayedMatch, Records};
use crate::board::Rules;
use crate::cpu;
use crate::files::log::{DUEL_COLUMNS, DuelFields, LogSettings, LogWriter, Score};
use crate::files::log_rows::Rows;
use crate::game::{Entrant, Match, Player, Side, Trials};
use crate::report::{EntrantRecord, Schedule, TournamentReport, TournamentTally};
use crate::run::job::{Batch, Units};
use crate::run::pool::CRASH_DELAY;
use crate::run::{Fatal, Job, StoreError};
use crate::stats::{Highlights, PairTally, SideTally, pairs};
use crate::strategy::StrategyError;
use crate::text::is_spelling_of;

type MatchResults = Vec<PlayedMatch>;

/// Two entrants, and the games that they play.
pub(crate) struct Pairing {
    /// Its place among all the pairs of the entrants.
    pub index: usize,
    pub entrants: [usize; 2],
    pub seed: u64,
    /// The number that its first game has under that seed.
    pub first_game: u64,
}

/// Everything that decides a tournament's games and what is kept of them.
pub(crate) struct TournamentJob {
    pub rules: Rules,
    pub entrants: Vec<Entrant>,
    /// The pairs that the schedule goes through. In a contest, they are only those left to play.
    pub pairings: Vec<Pairing>,
    pub schedule: Schedule,
    pub log: Option<LogSettings>,
    /// The bots that are given up, if their trial has been held already.
    pub trials: Option<Trials>,
    /// A match that these hold already is not played.
    pub records: Option<Arc<Records>>,
}

impl TournamentJob {
    /// A job in which every pair plays, each with its own range of the games of one seed.
    pub fn new(
        rules: &Rules,
        entrants: Vec<Entrant>,
        schedule: Schedule,
        seed: u64,
        log: Option<LogSettings>,
    ) -> Self {
        let mut pairings = Vec::new();
        for (index, (a, b)) in pairs(entrants.len()).enumerate() {
            let first_game = index as u64 * schedule.games;
            pairings.push(Pairing { index, entrants: [a, b], seed, first_game });
        }
        Self {
            rules: rules.clone(),
            entrants,
            pairings,
            schedule,
            log,
            trials: None,
            records: None,
        }
    }
}

/// The entrants as a document lists them.
pub(crate) fn entrant_records(entrants: &[Entrant]) -> Vec<EntrantRecord> {
    let record = |entrant: &Entrant| EntrantRecord {
        identity: (&entrant.config).into(),
        placer: entrant.placer_name().into(),
        placer_revision: entrant.placer_revision(),
        learns: Some(entrant.learns()),
    };
    entrants.iter().map(record).collect()
}

impl Units for TournamentJob {
    type Preparation = Trials;
    type Results = MatchResults;

    fn bots_at_once(&self) -> usize {
        self.entrants.iter().filter(|entrant| entrant.config.is_bot).count().min(2)
    }

    fn prepare(&self, _: Option<u64>, threads: usize) -> Trials {
        let opponents = self.entrants.len() as u64 - 1;
        let hold = || Trials::hold(&self.entrants, self.schedule.games * opponents, threads);
        self.trials.clone().unwrap_or_else(hold)
    }

    fn worker<'a>(
        &'a self,
        trials: &'a Trials,
        threads: usize,
    ) -> impl FnMut(Range<u64>, &AtomicBool) -> Batch<MatchResults> {
        let names = self.entrants.iter().map(Entrant::name);
        let mut worker = MatchWorker {
            job: self,
            players: trials.players(&self.entrants, threads),
            log: self.log.as_ref().map(|log| LogWriter::new(log, &self.rules, names)),
        };
        move |matches, stop| worker.play(matches, stop)
    }

    fn least_bytes(&self) -> usize {
        const BYTES_PER_SHOT: usize = 8;
        let shots = 2 * self.schedule.match_length as usize * self.rules.area();
        if self.log.is_some() { BYTES_PER_SHOT * shots } else { 0 }
    }

    fn bytes(results: &MatchResults) -> usize {
        /// Roughly what the maps and games of a match take, on the classic board.
        const HIGHLIGHT_BYTES: usize = 5000;
        let with_highlights = results.iter().filter(|played| played.highlights.is_some());
        size_of_val(&results[..]) + HIGHLIGHT_BYTES * with_highlights.count()
    }
}

impl Job for TournamentJob {
    type Document = TournamentReport;

    fn games_in(&self, matches: Range<u64>) -> u64 {
        self.schedule.games_in(matches)
    }

    fn add(tally: &mut TournamentTally, results: &MatchResults) {
        for played in results {
            tally.pairs[played.pair].merge(&played.counts);
            for (entrant, time) in played.entrants.into_iter().zip(played.times) {
                tally.times[entrant].merge(time);
            }
        }
    }

    fn keep(&self, results: &MatchResults) -> Result<(), StoreError> {
        let Some(records) = &self.records else { return Ok(()) };
        results.iter().try_for_each(|played| records.add(played))
    }

    fn log_header(&self) -> Option<String> {
        Some(self.log.as_ref()?.header(DUEL_COLUMNS))
    }

    fn is_log_of(&self, mut rows: Rows<'_>, report: &TournamentReport) -> bool {
        let rules = self.rules.settings();
        let mut totals = vec![[0.0; 2]; self.pairings.len()];
        for number in report.run.played.iter().flat_map(|&[first, end]| first..end) {
            let (pair, games) = self.schedule.games_of(number);
            for game in games {
                for (total, entrant) in totals[pair].iter_mut().zip(self.pairings[pair].entrants) {
                    let Some(Ok(row)) = rows.next() else { return false };
                    let is_ours = row.game == game && row.rules == rules;
                    if !is_ours || !is_spelling_of(&row.strategy, self.entrants[entrant].name()) {
                        return false;
                    }
                    *total += row.shots.filter(|_| row.failure.is_none()).unwrap_or(0.0);
                }
            }
        }
        let expected =
            report.pairs.iter().map(|pair| pair.counts.sides.map(|side| side.shots as f64));
        rows.next().is_none() && expected.eq(totals)
    }
}

/// One thread's players.
struct MatchWorker<'a> {
    job: &'a TournamentJob,
    players: Vec<Player>,
    log: Option<LogWriter>,
}

impl MatchWorker<'_> {
    fn play(&mut self, matches: Range<u64>, stop: &AtomicBool) -> Batch<MatchResults> {
        let mut batch = Batch::starting_at(matches.start, Vec::new(), self.job.log.as_ref());
        for number in matches {
            let logged = batch.log_bytes();
            let is_finished = cpu::fastest(
                #[inline(always)]
                || self.play_match(number, stop, &mut batch),
            );
            if !is_finished {
                if let Some(log) = &mut batch.log {
                    log.truncate(logged);
                }
                break;
            }
            batch.units.end = number + 1;
        }
        batch
    }

    /// Returns false if `stop` or a fatal error came before the end of the match.
    #[inline(always)]
    fn play_match(
        &mut self,
        match_number: u64,
        stop: &AtomicBool,
        batch: &mut Batch<MatchResults>,
    ) -> bool {
        let TournamentJob { schedule, records, .. } = self.job;
        let (slot, round) = schedule.pair_and_round(match_number);
        let Pairing { index: pair, entrants, seed, first_game } = self.job.pairings[slot];
        if records.as_ref().is_some_and(|records| records.holds(pair, round)) {
            return true;
        }
        let games = schedule.games_of_round(round);
        let mut highlights = records.as_ref().map(|_| Box::<Highlights>::default());
        let players = self.players.get_disjoint_mut(entrants).expect("a pair is two entrants");
        let mut the_match = Match::new(players, seed);
        let mut tallies = [SideTally::default(); 2];
        for game in games.clone() {
            let number = first_game + game;
            if stop.load(Ordering::Relaxed) {
                return false;
            }
            if let Err(error) = the_match.play(number) {
                batch.fatal = Some(Fatal::Match(error));
                return false;
            }
            if let Some(highlights) = &mut highlights {
                highlights.record(&the_match, number, round);
            }
            let winner = the_match.winner();
            for side in Side::BOTH {
                let player = the_match.player(side);
                let tally = &mut tallies[side as usize];
                let error = player.error();
                tally.wins += u64::from(winner == Some(side));
                if let Some(failure) = error.and_then(StrategyError::failure) {
                    batch.note_failure(player, number);
                    tally.failures.record(failure);
                    tally.given_up += u64::from(player.given_up_at().is_some());
                } else {
                    tally.shots += player.score() as u64;
                }
                if let Some((log, spool)) = self.log.as_ref().zip(batch.log.as_mut()) {
                    // A log numbers games and matches as if every pair were playing.
                    let number = pair as u64 * schedule.games + game;
                    let all_pairs = self.job.entrants.len() * (self.job.entrants.len() - 1) / 2;
                    let duel = Some(DuelFields {
                        opponent: entrants[side.other() as usize],
                        match_number: round * all_pairs as u64 + pair as u64,
                        first: (the_match.first() == side).into(),
                        won: (winner == Some(side)).into(),
                    });
                    let score = Score { shots: player.score(), adjusted: None, error, duel };
                    log.write(
                        spool,
                        number,
                        entrants[side as usize],
                        &the_match.board(side),
                        score,
                    );
                }
            }
        }
        let counts = PairTally::of_match(games.end - games.start, tallies);
        let times = the_match.take_times();
        let played = PlayedMatch { pair, entrants, round, counts, times, highlights };
        // Save at once, since the runner may be waiting for a slower match. But a fresh crash may come
        // from a signal that is about to stop the run too. The runner saves those, and reports errors.
        if let Some(records) = records.as_ref().filter(|records| records.has_files())
            && batch.crashed_at.is_none_or(|crashed_at| crashed_at.elapsed() >= CRASH_DELAY)
        {
            let _ = records.add(&played);
        }
        batch.results.push(played);
        true
    }
}
