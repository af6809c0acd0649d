//! Chooses the shot that follows up open hits.

use super::belief::Belief;
use crate::board::{Cell, Direction, SLOTS};

/// An end's score, from its high bits down: whether it extends a line, its placements, its cell.
const EXTENDS_LINE: usize = 1 << 24;

/// Extends a line of hits, the latest first, or else a lone hit, where most placements span it.
///
/// `count` gives the placements within a line's free cells and over an index along it.
#[inline(always)]
pub(super) fn best_line_end(belief: &Belief, count: impl Fn(u32, usize) -> usize) -> Option<Cell> {
    let mut best = 0;
    for &hit in belief.open_hits().iter().rev() {
        for direction in Direction::BOTH {
            let line = belief.free.through(hit, direction).0;
            // Dead ends are scored too and then zeroed, which is quicker than branching on them.
            for end in belief.line_ends(hit, direction) {
                let index = belief.free.through(end.cell, direction).1;
                // Those that blocking the far hit would remove are the ones that span the hits.
                let spanning = count(line, index) - count(line & !(1 << end.farthest_hit), index);
                let score = EXTENDS_LINE * usize::from(end.hits > 1) + SLOTS * spanning;
                let is_live = belief.is_water(end.cell) & (spanning > 0);
                best = best.max((score + end.cell.slot()) * usize::from(is_live));
            }
        }
        if best >= EXTENDS_LINE {
            break;
        }
    }
    if best > 0 { Some(Cell::from_slot(best)) } else { None }
}
