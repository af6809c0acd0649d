//! The fast, approximate view of a position, on which `density` and `parity` play.
//!
//! A [`Tracker`] keeps one [`Belief`]: a guess at which hits belong to sunk ships. The other hits
//! are *open*. [`PlacementCounts`] then counts the placements of the ships afloat over each cell.

mod afloat;
mod belief;
mod counts;
mod finished;
mod lengths;
mod lines;
mod sinkings;
mod tracker;

pub(crate) use belief::Belief;
pub(crate) use counts::PlacementCounts;
pub(crate) use lines::RowBits;
pub(crate) use tracker::Tracker;
