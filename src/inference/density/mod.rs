//! The quick, inexact view of a position: one belief about its sinkings, and placement counts.

mod afloat;
mod belief;
mod counts;
mod lines;
mod tracker;

pub(crate) use belief::Belief;
pub(crate) use counts::PlacementCounts;
pub(crate) use lines::Rows;
pub(crate) use tracker::Tracker;
