//! Where the hidden fleets come from.

mod completion;
mod fleets;
mod placer;
mod samplers;

pub(crate) use completion::complete_fleet;
pub(crate) use fleets::Fleets;
pub use placer::Placer;
