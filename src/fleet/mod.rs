//! Where the hidden fleets come from: placers, their priors, and the samplers that draw from them.

mod evasive;
mod fleets;
mod placer;
mod samplers;

pub(crate) use evasive::{EVASIVE, entry as evasive};
pub(crate) use fleets::Fleets;
pub use placer::Placer;
pub(crate) use placer::Prior;
pub(crate) use samplers::complete_fleet;
