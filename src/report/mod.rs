//! The result document: its types, how it is read back, and how shards are joined.

mod adjusted;
mod comparison;
mod document;
pub(crate) mod json;
mod merge;
mod read;
mod result;

pub use comparison::Comparison;
pub(crate) use comparison::Verdict;
pub use document::Report;
pub(crate) use document::{LogMark, RulesRecord, Run, SCHEMA, Stop, Timing};
pub(crate) use merge::{Difference, MergeError, merge};
pub(crate) use read::ReportError;
pub(crate) use result::Identity;
pub use result::StrategyResult;

/// The most games in a run. Every total holds this many.
pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000;
