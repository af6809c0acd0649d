//! What a run plays, and when it stops.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::lockstep::GAMES_AT_ONCE;
use super::preparation::Preparation;
use super::worker::{Counts, Worker};
use super::{Batch, Job, Order, stopping};
use crate::board::Rules;
use crate::files::log::{LUCK_COLUMNS, LogSettings, Rows};
use crate::fleet::Placer;
use crate::game::Dealer;
use crate::report::{Identity, Report, RulesRecord, Run, SCHEMA, Stop, Timing};
use crate::stats::Tally;
use crate::strategy::StrategyConfig;
use crate::text::is_spelling_of;

/// Everything that decides a game and what is kept of it. Threads share one.
pub(crate) struct Plan {
    pub dealer: Dealer,
    pub order: Order,
    pub contestants: Vec<StrategyConfig>,
    pub details: bool,
    /// The placer, if the luck is to be taken out.
    pub luck: Option<Placer>,
    pub keep_going: bool,
    pub log: Option<LogSettings>,
}

/// Which games a run plays.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goal {
    pub games: Option<u64>,
    pub precision: Option<f64>,
    pub decide: Option<f64>,
    pub shard: Option<[u64; 2]>,
}

impl Plan {
    pub fn rules(&self) -> &Rules {
        self.dealer.rules()
    }

    pub(super) fn is_batched(&self) -> bool {
        self.contestants.iter().any(|contestant| contestant.entry.batched.is_some())
    }

    pub(super) fn blank_tally(&self) -> Tally {
        Tally::new(self.contestants.len(), self.rules().area(), self.details, self.luck.is_some())
    }

    /// The result document before any game is played.
    pub fn blank_report(&self, Goal { games, precision, decide, shard }: Goal) -> Report {
        let played = Vec::new();
        let stopped = Stop::Unfinished;
        let boards = self.dealer.fleets().hash();
        let shuffled = self.order.is_shuffled();
        let mut report = Report {
            schema: SCHEMA,
            version: String::new(),
            rules: self.rules().into(),
            placer: self.dealer.fleets().name().into(),
            seed: self.dealer.seed(),
            complete: false,
            run: Run {
                games,
                played,
                stopped,
                precision,
                decide,
                shard,
                boards,
                shuffled,
                log: None,
            },
            results: Vec::new(),
            comparisons: Vec::new(),
            timing: Timing::default(),
        };
        let identities = self.contestants.iter().map(Identity::from).collect();
        report.summarise_as(identities, &self.blank_tally());
        report
    }
}

impl Job for Plan {
    type Document = Report;
    type Preparation = Preparation;
    type Counts = Counts;

    fn contestant(&self, index: usize) -> &StrategyConfig {
        &self.contestants[index]
    }

    fn bots_at_once(&self) -> usize {
        self.contestants.iter().filter(|contestant| contestant.is_bot).count()
    }

    fn games_in(&self, games: Range<u64>) -> u64 {
        games.end - games.start
    }

    fn prepare(&self, games: Option<u64>, threads: usize) -> Preparation {
        Preparation::new(self, games, threads)
    }

    fn worker<'a>(
        &'a self,
        preparation: &'a Preparation,
        threads: usize,
    ) -> impl FnMut(Range<u64>, &AtomicBool) -> Batch<Counts> {
        let mut worker = Worker::new(self, preparation, threads);
        move |games, stop| worker.play(games, stop)
    }

    fn fixed_batch(&self) -> Option<u64> {
        self.is_batched().then_some(GAMES_AT_ONCE)
    }

    fn least_bytes(&self) -> usize {
        let lists = if self.details { 5 } else { 1 };
        self.contestants.len() * lists * self.rules().area() * size_of::<u64>()
    }

    fn bytes(counts: &Counts) -> usize {
        size_of_val(&counts.shots[..]) + size_of_val(&counts.adjusted[..])
    }

    fn add(tally: &mut Tally, counts: &Counts) {
        tally.add(&counts.scores, &counts.shots, &counts.adjusted);
    }

    fn stop(&self, run: &Run, tally: &Tally) -> Option<Stop> {
        stopping::check(run, tally, RulesRecord::from(self.rules()).water())
    }

    fn log_header(&self) -> Option<String> {
        Some(self.log.as_ref()?.header(if self.luck.is_some() { LUCK_COLUMNS } else { "" }))
    }

    fn is_log_of(&self, mut rows: Rows<'_>, report: &Report) -> bool {
        let mut totals = vec![0.0; report.results.len()];
        let rules = self.rules().settings();
        for unit in report.run.played.iter().flat_map(|&[first, end]| first..end) {
            let game = self.order.game(unit);
            let layout = self.dealer.layout(game).to_string();
            for (result, total) in report.results.iter().zip(&mut totals) {
                let Some(Ok(row)) = rows.next() else { return false };
                let is_ours = row.game == game && row.rules == rules && row.layout == layout;
                if !is_ours || !is_spelling_of(&row.strategy, result.name()) {
                    return false;
                }
                *total += row.shots.unwrap_or(0.0);
            }
        }
        let expected = report.results.iter().map(|result| result.total_shots as f64);
        rows.next().is_none() && expected.eq(totals)
    }
}
