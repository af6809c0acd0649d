//! A tournament as a job for the runner. Its unit of work is a whole match.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::board::Rules;
use crate::cpu;
use crate::files::log::{DUEL_COLUMNS, DuelFields, LogSettings, LogWriter, Rows, Score};
use crate::game::{Entrant, Match, Player, Side, Trials};
use crate::report::{EntrantRecord, Schedule, TournamentReport, TournamentTally};
use crate::run::job::{Batch, Units};
use crate::run::{Fatal, Job};
use crate::stats::{PairTally, SideTally, pairs};
use crate::strategy::{MoveTime, StrategyError};
use crate::text::is_spelling_of;

pub(crate) struct PlayedMatch {
    /// The index of its pair, and of each of the two entrants.
    pair: usize,
    entrants: [usize; 2],
    counts: PairTally,
    times: [MoveTime; 2],
}

type MatchResults = Vec<PlayedMatch>;

/// Everything that decides a tournament's games and what is kept of them.
pub(crate) struct TournamentJob {
    rules: Rules,
    entrants: Vec<Entrant>,
    pairs: Vec<(usize, usize)>,
    schedule: Schedule,
    seed: u64,
    log: Option<LogSettings>,
}

impl TournamentJob {
    pub fn new(
        rules: &Rules,
        entrants: Vec<Entrant>,
        schedule: Schedule,
        seed: u64,
        log: Option<LogSettings>,
    ) -> Self {
        let pairs = pairs(entrants.len()).collect();
        Self { rules: rules.clone(), entrants, pairs, schedule, seed, log }
    }

    pub fn blank_report(&self, shard: Option<[u64; 2]>) -> TournamentReport {
        let record = |entrant: &Entrant| EntrantRecord {
            identity: (&entrant.config).into(),
            placer: entrant.placer_name().into(),
            placer_revision: entrant.placer_revision(),
            learns: Some(entrant.learns()),
        };
        let entrants = self.entrants.iter().map(record).collect();
        TournamentReport::blank(&self.rules, self.seed, entrants, self.schedule, shard)
    }
}

impl Units for TournamentJob {
    type Preparation = Trials;
    type Results = MatchResults;

    fn bots_at_once(&self) -> usize {
        self.entrants.iter().filter(|entrant| entrant.config.is_bot).count().min(2)
    }

    fn prepare(&self, _: Option<u64>, threads: usize) -> Trials {
        let opponents = self.entrants.len() as u64 - 1;
        Trials::hold(&self.entrants, self.schedule.games * opponents, threads)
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
        size_of_val(&results[..])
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

    fn log_header(&self) -> Option<String> {
        Some(self.log.as_ref()?.header(DUEL_COLUMNS))
    }

    fn is_log_of(&self, mut rows: Rows<'_>, report: &TournamentReport) -> bool {
        let rules = self.rules.settings();
        let mut totals = vec![[0.0; 2]; self.pairs.len()];
        for number in report.run.played.iter().flat_map(|&[first, end]| first..end) {
            let (pair, games) = self.schedule.games_of(number);
            let (a, b) = self.pairs[pair];
            for game in games {
                for (total, entrant) in totals[pair].iter_mut().zip([a, b]) {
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
        let (pair, games) = self.job.schedule.games_of(match_number);
        let entrants = <[usize; 2]>::from(self.job.pairs[pair]);
        let players = self.players.get_disjoint_mut(entrants).expect("a pair is two entrants");
        let mut the_match = Match::new(players, self.job.seed);
        let mut tallies = [SideTally::default(); 2];
        for number in games.clone() {
            if stop.load(Ordering::Relaxed) {
                return false;
            }
            if let Err(error) = the_match.play(number) {
                batch.fatal = Some(Fatal::Match(error));
                return false;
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
                    let duel = Some(DuelFields {
                        opponent: entrants[side.other() as usize],
                        match_number,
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
        batch.results.push(PlayedMatch { pair, entrants, counts, times: the_match.take_times() });
        true
    }
}
