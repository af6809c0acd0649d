//! Playing many games in parallel, with checkpoints.

mod attend;
mod builder;
mod dead;
mod error;
mod job;
mod lockstep;
mod log_file;
mod order;
mod output;
mod pilot;
mod plan;
mod pool;
mod preparation;
mod running;
mod stopping;
mod store;
mod tournament;
mod worker;

pub(crate) use attend::{End, Event};
pub use builder::Experiment;
pub use error::ExperimentError;
pub(crate) use error::{Fatal, GameError, Obstacle, StoreError, ThreadError};
pub(crate) use job::{Batch, Job};
pub(crate) use order::Order;
pub(crate) use output::{OutputFile, parse_reports, read_results};
pub(crate) use plan::{Goal, Plan};
pub(crate) use pool::thread_count;
pub(crate) use running::Running;
pub(crate) use store::{FileWarning, Store};
pub(crate) use tournament::RoundRobin;
pub use tournament::Tournament;
