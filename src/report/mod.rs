//! The JSON documents that hold results: their types, how they are read back, and how shards are
//! merged. The doc comments of the types that derive `JsonSchema` are printed by `battleship schema`.

mod advice;
mod document;
mod experiment;
mod exploit;
mod header;
pub(crate) mod json;
mod merge;
mod review;
mod solve;
mod tournament;

pub(crate) use advice::{AdviceRecord, OddsRecord};
pub(crate) use document::{Difference, Document, ReportError, kind_of, read_all};
pub(crate) use experiment::Verdict;
pub use experiment::{Comparison, Report, StrategyResult};
pub use exploit::ExploitReport;
pub(crate) use exploit::{Cost, Ending, ExploitResult, FailedGame, HardFleet};
pub(crate) use header::{Identity, Kind, LogMark, MAX_GAMES, RulesRecord, Run, Stop, Timing};
pub(crate) use merge::{MergeError, merge};
pub use review::ReviewReport;
pub(crate) use solve::{HiddenFleet, SolveEnding};
pub use solve::{Objective, SolveReport};
pub use tournament::TournamentReport;
pub(crate) use tournament::{
    EntrantRecord, PairResult, Rejected, Schedule, ScheduleError, Standing, TournamentTally,
    is_valid_tally,
};
