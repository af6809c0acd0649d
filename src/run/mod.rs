//! Plays many games in parallel, with checkpoints.
//!
//! A builder, [`Experiment`] or [`Tournament`], checks its settings and makes a [`Job`]. The
//! [`Runner`] plays any job on a pool of threads, and keeps its result and its log in a store.
//! [`Exploit`] plans its games as it goes, so it drives the pool itself. A [`Contest`] gives the job
//! of a tournament the pairs that it has not played yet.

mod advice;
mod contest;
mod error;
mod experiment;
mod explain;
mod exploit;
mod fleets;
mod job;
mod log_file;
mod output;
mod pool;
mod replay;
mod review;
mod runner;
mod settings;
mod solve;
mod stopping;
mod store;
mod tournament;

pub use advice::Advice;
pub(crate) use advice::DEFAULT_ADVISER;
pub(crate) use contest::{Contest, Draw, Field, Origin};
pub use error::ExperimentError;
pub(crate) use error::{
    ContestError, Fatal, FileWarning, ResumeError, RunError, RunFile, StoreError,
};
pub use experiment::Experiment;
pub(crate) use experiment::ExperimentJob;
pub(crate) use explain::{differing, explain};
pub use exploit::Exploit;
pub(crate) use exploit::{MAX_SEARCH_GAMES, MAX_TIMEOUTS};
pub use fleets::FleetSource;
pub(crate) use fleets::games_from;
pub(crate) use job::Job;
pub(crate) use output::{OutputFile, WholeOutput, check_output_name, parse_reports, read_results};
pub(crate) use replay::{flags_for, flags_for_bots, flags_for_notation};
pub use review::Review;
pub(crate) use review::{PreparedReview, Subject};
pub(crate) use runner::{End, Event, Runner};
pub use settings::RunFiles;
pub(crate) use settings::{RunSettings, Seed};
pub use solve::Solve;
pub(crate) use solve::{MAX_STATES, Progress};
pub(crate) use tournament::PairRecord;
pub use tournament::Tournament;
