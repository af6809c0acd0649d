//! The ships that are taken to be afloat.

use wide::u8x32;

use crate::board::Rules;

/// A subset of the fleet. Ships of one length leave it in order, so equal subsets have equal bits.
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

    #[inline]
    pub fn key(&self) -> usize {
        self.bits as usize
    }

    /// Each ship's length, longest first.
    #[inline]
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.indices().map(|index| self.lengths[index].into())
    }

    pub fn shortest(&self) -> Option<usize> {
        self.lengths().last()
    }

    /// The longest length afloat that is at most `most`.
    #[inline(always)]
    pub fn longest_within(&self, most: usize) -> Option<usize> {
        let lengths = u8x32::from_array(self.lengths);
        let fitting =
            self.bits & lengths.min(u8x32::splat(most as u8)).simd_eq(lengths).to_bitmask();
        self.lengths.get(fitting.trailing_zeros() as usize).map(|&length| length.into())
    }

    #[inline(always)]
    pub fn remove(&mut self, length: usize) {
        let alike =
            u8x32::from_array(self.lengths).simd_eq(u8x32::splat(length as u8)).to_bitmask();
        let afloat = self.bits & alike;
        self.bits ^= afloat & afloat.wrapping_neg();
    }

    #[inline]
    fn indices(&self) -> impl Iterator<Item = usize> + use<> {
        let mut bits = self.bits;
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let index = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(index)
        })
    }
}
