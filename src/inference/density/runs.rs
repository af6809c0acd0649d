//! Counts the placements over a cell from the run of free cells around it.

use super::afloat::Afloat;
use super::lines::reach;

/// By its length, how many placements of the ships afloat fit in a run of free cells.
///
/// The one formula behind both methods of counting. It lists no placement, as exact counts must.
pub(super) struct RunCounts([u16; 64]);

impl RunCounts {
    pub fn new(afloat: &Afloat) -> Self {
        let mut fitting = [0; 64];
        for length in afloat.lengths() {
            for (run, placements) in (1u16..).zip(&mut fitting) {
                *placements += run.saturating_sub(length as u16);
            }
        }
        Self(fitting)
    }

    /// The placements that lie within a line's free cells and over `index`: those in its run, less
    /// those to either side of it.
    #[inline(always)]
    pub fn count(&self, line: u32, index: usize) -> usize {
        let (before, after) = reach(line, index);
        let fitting = |run: usize| usize::from(self.0[run % 64]);
        let over = fitting(before + 1 + after) - fitting(before) - fitting(after);
        over * (line >> index & 1) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;

    #[test]
    fn counts_match_listing_the_placements() {
        let rules = Rules::new(9, 1, &[5, 3, 3, 2, 1]).unwrap();
        let runs = RunCounts::new(&Afloat::whole_fleet(&rules));
        for line in 0..1 << 9 {
            for index in 0..9 {
                let ships = rules.fleet().iter().flat_map(|&length| rules.placements(length));
                let over = ships.filter(|ship| {
                    ship.cells().all(|cell| line >> cell.column() & 1 == 1)
                        && ship.cells().any(|cell| cell.column() == index)
                });
                assert_eq!(runs.count(line, index), over.count());
            }
        }
    }
}
