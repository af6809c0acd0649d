//! The result document: its types, how it is read back, and how shards are joined.

mod adjusted;
mod comparison;
mod document;
pub(crate) mod json;
mod kind;
mod merge;
mod read;
mod result;
mod run;
mod tournament;

pub use comparison::Comparison;
pub(crate) use comparison::Verdict;
pub use document::Report;
pub(crate) use document::{RulesRecord, SCHEMA};
pub(crate) use kind::{Document, Kind};
pub(crate) use merge::{Difference, MergeError, merge};
pub(crate) use read::{ReportError, kind_of, read_all};
pub(crate) use result::Identity;
pub use result::StrategyResult;
pub(crate) use run::{LogMark, Run, Stop, Timing};
pub use tournament::TournamentReport;
pub(crate) use tournament::{EntrantRecord, PairResult, Schedule, ScheduleError, Standing};

/// The most games in a run. Every total holds this many.
pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000;
