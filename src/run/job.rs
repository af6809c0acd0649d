//! What the runner needs of a kind of run.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::{Fatal, GameError};
use crate::files::log::{LogSettings, Rows, Spool};
use crate::report::{Document, Run, Stop};
use crate::strategy::StrategyConfig;

pub(super) type TallyOf<J> = <<J as Job>::Document as Document>::Tally;

/// Numbered units of work, such as games, each of which goes the same way on any thread.
pub(crate) trait Job: Send + Sync + 'static {
    type Document: Document;
    /// What is found out before the first unit, alike in every thread, shard and resumed run.
    type Preparation: Send + Sync;
    /// What a batch adds to the tally.
    type Counts: Send;

    fn contestant(&self, index: usize) -> &StrategyConfig;

    /// The most bots that one thread runs at once.
    fn bots_at_once(&self) -> usize;

    fn games_in(&self, units: Range<u64>) -> u64;

    /// For a run of this many units over all its shards.
    fn prepare(&self, units: Option<u64>, threads: usize) -> Self::Preparation;

    /// One thread's players. A call plays the units, or as many as come before a fatal error or
    /// the signal to stop.
    fn worker<'a>(
        &'a self,
        preparation: &'a Self::Preparation,
        threads: usize,
    ) -> impl FnMut(Range<u64>, &AtomicBool) -> Batch<Self::Counts>;

    /// The units in a batch, if that is not to follow how long they take.
    fn fixed_batch(&self) -> Option<u64> {
        None
    }

    /// The memory that even a batch of one unit may take.
    fn least_bytes(&self) -> usize;

    /// The memory that grows with a batch's units.
    fn bytes(counts: &Self::Counts) -> usize;

    fn add(tally: &mut TallyOf<Self>, counts: &Self::Counts);

    /// Why a run that stops by its own figures may do so now.
    fn stop(&self, _: &Run, _: &TallyOf<Self>) -> Option<Stop> {
        None
    }

    fn log_header(&self) -> Option<String>;

    /// Whether a log holds just the games of this result.
    fn is_log_of(&self, rows: Rows<'_>, result: &Self::Document) -> bool;
}

/// The results of consecutive units.
pub(crate) struct Batch<Counts> {
    pub units: Range<u64>,
    pub counts: Counts,
    pub log: Option<Spool>,
    /// When a bot last crashed.
    pub crashed_at: Option<Instant>,
    /// Each contestant's first failure that was scored and passed over.
    pub forgiven: Vec<GameError>,
    /// What ended the batch early. Its unit is not among `units`.
    pub fatal: Option<Fatal>,
}

impl<Counts> Batch<Counts> {
    pub fn starting_at(unit: u64, counts: Counts, log: Option<&LogSettings>) -> Self {
        Self {
            units: unit..unit,
            counts,
            log: log.map(LogSettings::spool),
            crashed_at: None,
            forgiven: Vec::new(),
            fatal: None,
        }
    }

    pub fn log_bytes(&self) -> u64 {
        self.log.as_ref().map_or(0, Spool::bytes)
    }
}
