//! The quick, inexact view of a position: one reading of its sinkings, and placement counts.

mod afloat;
mod chart;
mod counts;
mod large;
mod leads;
mod lines;
mod reader;
mod rereading;
mod runs;
mod small;

pub(crate) use chart::Chart;
pub(crate) use counts::Density;
pub(crate) use reader::Reader;

use crate::board::{Cell, SLOTS};

const TIE_RANKS: usize = 2 * SLOTS;

/// The lowest wins a tie: `A1`'s colour of the checkerboard, which leaves fewer gaps for the
/// smallest ship, and then reading order.
#[inline(always)]
fn tie_rank(cell: Cell) -> usize {
    (cell.row() + cell.column()) % 2 * SLOTS + cell.slot()
}
