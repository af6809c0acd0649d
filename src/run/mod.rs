//! Playing many games in parallel, with checkpoints.

mod attend;
mod error;
mod experiment;
mod job;
mod log_file;
mod order;
mod output;
mod pool;
mod running;
mod stopping;
mod store;
mod tournament;

pub(crate) use attend::{End, Event};
pub use error::ExperimentError;
pub(crate) use error::{Fatal, Obstacle, StoreError, ThreadError};
pub use experiment::Experiment;
pub(crate) use experiment::{ExperimentJob, Goal};
pub(crate) use job::{Batch, Job};
pub(crate) use order::Order;
pub(crate) use output::{OutputFile, parse_reports, read_results};
pub(crate) use pool::thread_count;
pub(crate) use running::Running;
pub(crate) use store::{FileWarning, Store};
pub use tournament::Tournament;
pub(crate) use tournament::TournamentJob;
