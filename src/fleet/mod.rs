//! Where the hidden fleets come from.

mod completion;
mod evasive;
mod fleets;
mod human;
mod placer;
mod samplers;

pub(crate) use completion::complete_fleet;
pub(crate) use evasive::{EVASIVE, entry as evasive};
pub(crate) use fleets::Fleets;
pub(crate) use human::human_weight;
pub use placer::Placer;
