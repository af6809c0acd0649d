//! Integer tallies, and the figures made from them.
//!
//! Only integers are added up, so the order in which threads or shards finish changes nothing.
//! Floats are made once, at the end.

mod bradley_terry;
mod decision;
mod distribution;
mod elo;
mod highlights;
pub(crate) mod luck;
mod matches;
mod tally;

pub(crate) use decision::Decision;
pub(crate) use distribution::{Distribution, MeanEstimate, Moments, first_mover_wins};
pub(crate) use elo::{ELO_LIMIT, can_rate, ratings};
pub(crate) use highlights::{FailureExample, HeatMaps, Highlights, Reason, StoredGame, StoredSide};
pub(crate) use matches::{PairTally, SideTally};
pub(crate) use tally::{Adjusted, DetailCounts, Failures, ScoreTally, Tally, pairs};
