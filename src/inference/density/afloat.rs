//! The ships that are believed to be afloat, and how many of their placements fit in a line.

use wide::{u8x16, u8x32};

use super::lines::reach;
use crate::board::Rules;

/// A subset of the fleet.
#[derive(Clone, Copy)]
pub(crate) struct Afloat {
    /// Bit `i` is set if ship `i` of the fleet is afloat.
    bits: u32,
    /// The lengths of the whole fleet, longest first.
    lengths: [u8; 32],
}

impl Afloat {
    pub fn whole_fleet(rules: &Rules) -> Self {
        let mut lengths = [0; 32];
        for (slot, &length) in lengths.iter_mut().zip(rules.fleet()) {
            *slot = length as u8;
        }
        Self { bits: u32::MAX >> (32 - rules.fleet().len()), lengths }
    }

    /// The length of each ship afloat, longest first.
    #[inline]
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.lengths_among(self.bits)
    }

    #[inline]
    pub fn shortest(&self) -> Option<usize> {
        Some(self.lengths[self.bits.checked_ilog2()? as usize].into())
    }

    /// Like [`lengths`](Self::lengths), without the ships longer than `most`.
    #[inline(always)]
    pub fn lengths_within(&self, most: usize) -> impl Iterator<Item = usize> {
        let lengths = u8x32::from_array(self.lengths);
        let fitting = lengths.min(u8x32::splat(most as u8)).simd_eq(lengths).to_bitmask();
        self.lengths_among(self.bits & fitting)
    }

    /// Removes one ship of this length. Returns false if none was afloat.
    #[inline(always)]
    pub fn remove(&mut self, length: usize) -> bool {
        let matching =
            u8x32::from_array(self.lengths).simd_eq(u8x32::splat(length as u8)).to_bitmask();
        let afloat = self.bits & matching;
        self.bits ^= afloat & afloat.wrapping_neg();
        afloat != 0
    }

    #[inline]
    fn lengths_among(&self, mut bits: u32) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let index = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(self.lengths[index].into())
        })
    }
}

/// For each length of a *run*, an unbroken line of free cells, the number of placements of the
/// ships afloat that fit in it.
///
/// Every placement count in this module comes from these numbers, so no placement is ever listed.
#[derive(Clone, Copy)]
pub(super) struct RunCounts([u16; 32]);

impl RunCounts {
    pub fn new(fleet: &[usize]) -> Self {
        Self(std::array::from_fn(|run| fleet.iter().map(|&length| fits(length, run)).sum()))
    }

    /// Takes away the placements of one ship.
    #[inline(always)]
    pub fn remove(&mut self, length: usize) {
        for (run, placements) in self.0.iter_mut().enumerate() {
            *placements -= fits(length, run);
        }
    }

    /// The placements that fit in a run of this length.
    #[inline(always)]
    pub fn within(&self, run: usize) -> isize {
        self.0[run % 32] as isize
    }

    /// The counts for the 16 run lengths from `shortest` up, modulo 256.
    #[inline(always)]
    pub fn as_bytes(&self, shortest: usize) -> u8x16 {
        u8x16::from_array(std::array::from_fn(|longer| self.0[shortest + longer] as u8))
    }

    /// Counts the placements that cover `index` and lie within the line's free cells. They are
    /// those that fit in its run, minus those that fit wholly before it or wholly after it.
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
