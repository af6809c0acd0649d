//! The quick, inexact view of a position: one belief about its sinkings, and placement counts.

mod afloat;
mod any_board;
mod belief;
mod counts;
mod finished;
mod lines;
mod rows;
mod runs;
mod sinkings;
mod small_board;
mod targeting;
mod tracker;

pub(crate) use belief::Belief;
pub(crate) use counts::PlacementCounts;
pub(crate) use rows::Rows;
pub(crate) use tracker::Tracker;

use crate::board::{Cell, SLOTS};

const TIE_RANKS: usize = 2 * SLOTS;

/// The lowest wins a tie: `A1`'s colour of the checkerboard, which leaves fewer gaps for the
/// smallest ship, and then reading order.
#[inline]
fn tie_rank(cell: Cell) -> usize {
    (cell.row() + cell.column()) % 2 * SLOTS + cell.slot()
}
