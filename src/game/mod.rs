//! One seeded game, and strategies by name.

mod lineup;

pub(crate) use lineup::{Lineup, ParameterList};
