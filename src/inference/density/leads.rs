//! Chooses the shot that follows up open hits.

use super::chart::Chart;
use crate::board::{Cell, Direction, SLOTS};

/// A lead's score, from its high bits down: whether it extends a line, its placements, its cell.
const EXTENDS_LINE: usize = 1 << 24;

/// Extends a line of hits, the latest first, or else a lone hit, where most placements span it.
///
/// `count` gives the placements within a line's free cells and over a place along it.
#[inline(always)]
pub(super) fn best_lead(chart: &Chart, count: impl Fn(u32, usize) -> usize) -> Option<Cell> {
    let mut best = 0;
    for &hit in chart.open_hits().iter().rev() {
        for direction in Direction::BOTH {
            let line = chart.free.through(hit, direction).0;
            // Dead leads are scored too and then zeroed, which is quicker than branching on them.
            for lead in chart.leads(hit, direction) {
                let place = chart.free.through(lead.cell, direction).1;
                // Those that blocking the far hit would remove are the ones that span the hits.
                let spanning = count(line, place) - count(line & !(1 << lead.far_end), place);
                let score = EXTENDS_LINE * usize::from(lead.hits > 1) + SLOTS * spanning;
                let is_live = chart.is_water(lead.cell) & (spanning > 0);
                best = best.max((score + lead.cell.slot()) * usize::from(is_live));
            }
        }
        if best >= EXTENDS_LINE {
            break;
        }
    }
    (best > 0).then(|| Cell::from_slot(best))
}
