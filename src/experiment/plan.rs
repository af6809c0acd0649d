//! What a run plays, and when it stops.

use crate::board::Rules;
use crate::files::log::LogFormat;
use crate::fleet::Placer;
use crate::game::Dealer;
use crate::report::{Identity, Report, Run, SCHEMA, Stop, Timing};
use crate::stats::Tally;
use crate::strategy::Contestant;

/// Everything that decides a game and what is kept of it. Threads share one.
pub(crate) struct Plan {
    pub dealer: Dealer,
    pub contestants: Vec<Contestant>,
    pub details: bool,
    /// The placer, if the luck is to be taken out.
    pub luck: Option<Placer>,
    pub keep_going: bool,
    pub log: Option<LogFormat>,
}

/// Which games a run plays.
#[derive(Clone, Copy, Default)]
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

    pub(super) fn blank_tally(&self) -> Tally {
        Tally::new(self.contestants.len(), self.rules().area(), self.details, self.luck.is_some())
    }

    /// The memory that one batch's scores take.
    pub(super) fn score_bytes(&self) -> usize {
        let lists = if self.details { 5 } else { 1 };
        self.contestants.len() * lists * self.rules().area() * size_of::<u64>()
    }

    /// The result document before any game is played.
    pub fn blank_report(&self, Goal { games, precision, decide, shard }: Goal) -> Report {
        let played = Vec::new();
        let stopped = Stop::Unfinished;
        let boards = self.dealer.fleets().hash();
        let mut report = Report {
            schema: SCHEMA,
            version: String::new(),
            rules: self.rules().into(),
            placer: self.dealer.fleets().name().into(),
            seed: self.dealer.seed(),
            complete: false,
            run: Run { games, played, stopped, precision, decide, shard, boards, log: None },
            results: Vec::new(),
            comparisons: Vec::new(),
            timing: Timing::default(),
        };
        let identity = |contestant: &Contestant| Identity {
            name: contestant.name.clone(),
            strategy: contestant.strategy.clone(),
            revision: contestant.entry.revision,
            parameters: contestant.parameters.clone(),
            deterministic: contestant.entry.deterministic,
        };
        report.summarise(self.contestants.iter().map(identity).collect(), &self.blank_tally());
        report
    }
}
