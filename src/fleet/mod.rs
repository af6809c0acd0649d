//! Where the hidden fleets come from: placers, their priors, the samplers that draw from them, and
//! the search for hard ones.

mod evasive;
mod fleets;
mod guarded;
mod placer;
mod posterior;
mod samplers;
mod search;
pub(crate) mod surroundings;

pub(crate) use evasive::{EVASIVE, entry as evasive};
pub(crate) use fleets::Fleets;
pub use placer::Placer;
pub(crate) use placer::Prior;
pub(crate) use samplers::complete_fleet;
pub(crate) use search::{FleetSearch, Judge};
