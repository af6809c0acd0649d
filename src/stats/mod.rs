//! Integer tallies, and the figures made from them.
//!
//! Only integers are added up, so the order in which threads or shards finish changes nothing.
//! Floats are made once, at the end.

mod decision;
mod details;
mod distribution;
mod elo;
pub(crate) mod luck;
mod matches;
mod moments;
mod tally;

pub(crate) use decision::Decision;
pub(crate) use details::DetailCounts;
pub(crate) use distribution::{Distribution, Estimate, first_mover_wins};
pub(crate) use elo::{ELO_LIMIT, can_rate, ratings};
pub(crate) use matches::{PairTally, SideTally};
pub(crate) use moments::Moments;
pub(crate) use tally::{Adjusted, Failures, Scores, Tally, pairs};

fn add_each(totals: &mut [u64], more: &[u64]) {
    for (total, more) in totals.iter_mut().zip(more) {
        *total += more;
    }
}
