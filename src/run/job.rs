//! What the pool and the runner need from each kind of run, such as an experiment or a tournament.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::{Fatal, StoreError};
use crate::files::log::{LogSettings, Spool};
use crate::files::log_rows::Rows;
use crate::game::{GameError, Player};
use crate::report::{Document, Run, Stop};
use crate::strategy::{Failure, StrategyError};

pub(super) type TallyOf<J> = <<J as Job>::Document as Document>::Tally;

/// Numbered units of work, such as games or matches. A unit gives the same result on any thread.
pub(crate) trait Units: Send + Sync + 'static {
    /// What is worked out once, before the first unit. Every shard and resumed run gets the same.
    type Preparation: Send + Sync;
    /// What a batch adds to the tally.
    type Results: Send;

    /// The most bots that one thread runs at once.
    fn bots_at_once(&self) -> usize;

    /// `units` is the size of the whole run, over all its shards, if it has a fixed size.
    fn prepare(&self, units: Option<u64>, threads: usize) -> Self::Preparation;

    /// Builds one thread's players. The function that it returns plays the given units, and ends
    /// early at a fatal error or when the flag is set.
    fn worker<'a>(
        &'a self,
        preparation: &'a Self::Preparation,
        threads: usize,
    ) -> impl FnMut(Range<u64>, &AtomicBool) -> Batch<Self::Results>;

    /// The number of units in every batch. By default the runner chooses it from their speed.
    fn fixed_batch(&self) -> Option<u64> {
        None
    }

    /// The memory that even a batch of one unit may take.
    fn least_bytes(&self) -> usize;

    /// The part of a batch's memory that grows with its units.
    fn bytes(results: &Self::Results) -> usize;
}

/// Units that are all known from the start, and whose results add up to a document.
pub(crate) trait Job: Units {
    type Document: Document;

    fn games_in(&self, units: Range<u64>) -> u64;

    fn add(tally: &mut TallyOf<Self>, results: &Self::Results);

    /// Keeps what the document does not hold of these results.
    fn keep(&self, _: &Self::Results) -> Result<(), StoreError> {
        Ok(())
    }

    /// The reason to stop now, if the run has a goal such as a precision and has reached it.
    fn stop(&self, _: &Run, _: &TallyOf<Self>) -> Option<Stop> {
        None
    }

    fn log_header(&self) -> Option<String>;

    /// Returns true if a log holds exactly the games of this result.
    fn is_log_of(&self, rows: Rows<'_>, result: &Self::Document) -> bool;
}

/// Consecutive units, played by one thread.
pub(crate) struct Batch<Results> {
    pub units: Range<u64>,
    pub results: Results,
    pub log: Option<Spool>,
    /// When a bot last crashed.
    pub crashed_at: Option<Instant>,
    /// Each player's first failed game of each kind. These were scored, and the run went on.
    pub failures: Vec<GameError>,
    /// The error that ends the run. The unit in which it came is not among `units`.
    pub fatal: Option<Fatal>,
}

impl<Results> Batch<Results> {
    pub fn starting_at(unit: u64, results: Results, log: Option<&LogSettings>) -> Self {
        Self {
            units: unit..unit,
            results,
            log: log.map(LogSettings::spool),
            crashed_at: None,
            failures: Vec::new(),
            fatal: None,
        }
    }

    pub fn log_bytes(&self) -> u64 {
        self.log.as_ref().map_or(0, Spool::bytes)
    }

    /// Notes that this player has just failed game `number`, and that the run goes on.
    #[cold]
    pub fn note_failure(&mut self, player: &Player, number: u64) {
        self.note_crash(player);
        let kind = player.error().and_then(StrategyError::failure);
        let is_like = |earlier: &GameError| {
            earlier.name == player.entrant().name() && earlier.error.failure() == kind
        };
        if !self.failures.iter().any(is_like) {
            self.failures.extend(player.game_error(number));
        }
    }

    /// Notes the time, if this player is a bot that has just crashed.
    #[cold]
    pub fn note_crash(&mut self, player: &Player) {
        let failure = player.error().and_then(StrategyError::failure);
        if player.entrant().config.is_bot && failure == Some(Failure::Crash) {
            let crashed_at = player.given_up_at().unwrap_or_else(Instant::now);
            self.crashed_at = self.crashed_at.max(Some(crashed_at));
        }
    }
}
