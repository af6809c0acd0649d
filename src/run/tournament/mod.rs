//! A round robin as a job for the runner. Its unit of work is a whole match.

mod builder;
mod table;

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

pub use self::builder::Tournament;
use self::table::Table;
use super::dead::{self, DeadBot};
use super::preparation::{LEAST_THREADS, on_threads};
use super::{Batch, Job};
use crate::board::Rules;
use crate::files::log::{DUEL_COLUMNS, LogSettings, Rows};
use crate::game::{Entrant, TRIAL_GAMES};
use crate::report::{EntrantRecord, Schedule, TournamentReport};
use crate::stats::{PairTally, pairs};
use crate::strategy::StrategyConfig;
use crate::text::is_spelling_of;

/// A tally for each match, with the index of its pair.
type Counts = Vec<(usize, PairTally)>;

/// Everything that decides a tournament's games and what is kept of them.
pub(crate) struct RoundRobin {
    rules: Rules,
    entrants: Vec<Entrant>,
    pairs: Vec<(usize, usize)>,
    schedule: Schedule,
    seed: u64,
    log: Option<LogSettings>,
}

impl RoundRobin {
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
            identity: (&entrant.contestant).into(),
            placer: entrant.placer.clone(),
            learns: Some(entrant.learns()),
        };
        let entrants = self.entrants.iter().map(record).collect();
        TournamentReport::blank(&self.rules, self.seed, entrants, self.schedule, shard)
    }

    fn try_out(&self, entrant: &Entrant) -> Option<DeadBot> {
        // With so few games to play, the trial would cost more than it could save.
        if self.schedule.games * (self.entrants.len() as u64 - 1) <= TRIAL_GAMES {
            return None;
        }
        dead::try_out(entrant)
    }
}

impl Job for RoundRobin {
    type Document = TournamentReport;
    type Preparation = Vec<Option<DeadBot>>;
    type Counts = Counts;

    fn contestant(&self, index: usize) -> &StrategyConfig {
        &self.entrants[index].contestant
    }

    fn bots_at_once(&self) -> usize {
        self.entrants.iter().filter(|entrant| entrant.contestant.is_bot).count().min(2)
    }

    fn games_in(&self, matches: Range<u64>) -> u64 {
        self.schedule.games_in(matches)
    }

    fn prepare(&self, _: Option<u64>, threads: usize) -> Self::Preparation {
        let entrants = self.entrants.par_iter().with_max_len(1);
        on_threads(threads.max(LEAST_THREADS), || {
            entrants.map(|entrant| self.try_out(entrant)).collect()
        })
    }

    fn worker<'a>(
        &'a self,
        dead: &'a Self::Preparation,
        threads: usize,
    ) -> impl FnMut(Range<u64>, &AtomicBool) -> Batch<Counts> {
        let mut table = Table::new(self, dead, threads);
        move |matches, stop| table.play(matches, stop)
    }

    fn least_bytes(&self) -> usize {
        const BYTES_PER_SHOT: usize = 8;
        let shots = 2 * self.schedule.match_length as usize * self.rules.area();
        if self.log.is_some() { BYTES_PER_SHOT * shots } else { 0 }
    }

    fn bytes(counts: &Counts) -> usize {
        size_of_val(&counts[..])
    }

    fn add(tally: &mut Vec<PairTally>, counts: &Counts) {
        for (pair, more) in counts {
            tally[*pair].merge(more);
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
                    if !is_ours || !is_spelling_of(&row.strategy, &self.entrants[entrant].name) {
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
