//! Counts the placements over a cell from the run of free cells around it.

use wide::u8x16;

use super::lines::reach;

/// By its length, how many placements of the ships afloat fit in a run of free cells.
///
/// The one formula behind both methods of counting. It lists no placement, as exact counts must.
#[derive(Clone, Copy)]
pub(super) struct RunCounts([u16; 32]);

impl RunCounts {
    pub fn new(fleet: &[usize]) -> Self {
        Self(std::array::from_fn(|run| fleet.iter().map(|&length| fits(length, run)).sum()))
    }

    #[inline(always)]
    pub fn remove(&mut self, length: usize) {
        for (run, placements) in self.0.iter_mut().enumerate() {
            *placements -= fits(length, run);
        }
    }

    #[inline(always)]
    pub fn within(&self, run: usize) -> isize {
        self.0[run % 32] as isize
    }

    /// The counts for 16 runs from the `shortest` up, wrapping.
    #[inline(always)]
    pub fn as_bytes(&self, shortest: usize) -> u8x16 {
        u8x16::from_array(std::array::from_fn(|longer| self.0[shortest + longer] as u8))
    }

    /// The placements that lie within a line's free cells and over `index`: those in its run, less
    /// those to either side of it.
    #[inline(always)]
    pub fn count(&self, line: u32, index: usize) -> usize {
        let (before, after) = reach(line, index);
        let over = self.within(before + 1 + after) - self.within(before) - self.within(after);
        over as usize * (line >> index & 1) as usize
    }
}

/// How many placements of one ship fit in a run.
#[inline(always)]
fn fits(length: usize, run: usize) -> u16 {
    (run as u16 + 1).saturating_sub(length as u16)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;

    #[test]
    fn counts_match_listing_the_placements() {
        let rules = Rules::new(9, 1, &[5, 3, 3, 2, 1]).unwrap();
        let runs = RunCounts::new(rules.fleet());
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
