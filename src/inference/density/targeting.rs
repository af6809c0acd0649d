//! Chooses the shot that follows up open hits.

use super::belief::Belief;
use super::lines::reach;
use crate::board::Direction::{self, Across, Down};
use crate::board::{Cell, SLOTS};

/// An end's score, from its high bits down: whether it extends a line, its placements, its cell.
const EXTENDS_LINE: isize = 1 << 24;

impl Belief {
    /// Extends a line of hits, the latest first, or else a lone hit, where most placements span it.
    /// `None` if none does.
    #[inline(always)]
    pub fn best_line_end(&self) -> Option<Cell> {
        let mut best = 0;
        for &hit in self.open_hits().iter().rev() {
            // A line outranks a lone hit, so the other direction seldom needs a score.
            let is_line_across = self.open.has_neighbour(hit, Across);
            let first = if is_line_across { Across } else { Down };
            best = best.max(self.best_score(hit, first));
            if best < EXTENDS_LINE || is_line_across & self.open.has_neighbour(hit, Down) {
                best = best.max(self.best_score(hit, if is_line_across { Down } else { Across }));
            }
            if best >= EXTENDS_LINE {
                break;
            }
        }
        if best > 0 { Some(Cell::from_slot(best as usize)) } else { None }
    }

    /// The score of the better end of the line through `hit`, or 0.
    #[inline(always)]
    fn best_score(&self, hit: Cell, direction: Direction) -> isize {
        let (free, index) = self.free.through(hit, direction);
        let (free_before, free_after) = reach(free, index);
        let (hits_before, hits_after) = reach(self.open.through(hit, direction).0, index);
        // A placement spans two cells unless it stops short of one. Those between them fail twice.
        let within = |run| self.runs.within(run);
        let all = within(free_before + 1 + free_after) + within(hits_before + hits_after);
        let back = all - within(free_before + hits_after) - within(hits_before + 1 + free_after);
        let on = all - within(free_before + 1 + hits_after) - within(hits_before + free_after);

        let rank = EXTENDS_LINE * isize::from(hits_before + hits_after > 0);
        let mut best = 0;
        for (steps, spanning) in [(-1 - hits_before as isize, back), (1 + hits_after as isize, on)]
        {
            let end = hit.step(direction, steps);
            let score = rank + SLOTS as isize * spanning + end.slot() as isize;
            // Dead ends are scored too and then zeroed, which is quicker than branching on them.
            let is_live = self.is_water(end) & (spanning > 0);
            best = best.max(std::hint::select_unpredictable(is_live, score, 0));
        }
        best
    }
}
