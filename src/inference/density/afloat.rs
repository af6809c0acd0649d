//! The ships that are taken to be afloat.

use wide::u8x32;

use crate::board::Rules;

/// A subset of the fleet.
#[derive(Clone, Copy)]
pub(crate) struct Afloat {
    /// Bit `i` stands for ship `i` of the fleet.
    bits: u32,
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

    /// Each ship's length, longest first.
    #[inline]
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.lengths_among(self.bits)
    }

    #[inline]
    pub fn shortest(&self) -> Option<usize> {
        Some(self.lengths[self.bits.checked_ilog2()? as usize].into())
    }

    /// Those of the lengths that are at most `most`.
    #[inline(always)]
    pub fn lengths_within(&self, most: usize) -> impl Iterator<Item = usize> {
        let lengths = u8x32::from_array(self.lengths);
        let fitting = lengths.min(u8x32::splat(most as u8)).simd_eq(lengths).to_bitmask();
        self.lengths_among(self.bits & fitting)
    }

    /// Returns whether such a ship was afloat.
    #[inline(always)]
    pub fn remove(&mut self, length: usize) -> bool {
        let alike =
            u8x32::from_array(self.lengths).simd_eq(u8x32::splat(length as u8)).to_bitmask();
        let afloat = self.bits & alike;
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
