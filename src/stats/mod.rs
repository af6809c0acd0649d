//! Integer tallies, and the figures made from them.
//!
//! Only integers are added up, so the order in which threads or shards finish changes nothing.
//! Floats are made once, at the end.

mod details;
mod distribution;
mod tally;

pub(crate) use details::DetailCounts;
pub(crate) use distribution::{Distribution, Estimate, first_mover_wins};
pub(crate) use tally::{Failures, Scores, Tally, pairs};

fn add_each(totals: &mut [u64], more: &[u64]) {
    for (total, more) in totals.iter_mut().zip(more) {
        *total += more;
    }
}
