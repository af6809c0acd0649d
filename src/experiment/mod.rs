//! Playing many games in parallel.

mod builder;
mod dead;
mod plan;
mod pool;
mod running;
mod worker;

pub use builder::{Experiment, ExperimentError};
pub(crate) use dead::TRIAL_GAMES;
pub(crate) use plan::{Goal, Plan};
pub(crate) use pool::thread_count;
pub(crate) use running::Running;
pub(crate) use worker::GameError;
