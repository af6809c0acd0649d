//! The ships that are taken to be afloat.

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
        lengths.iter_mut().zip(rules.fleet()).for_each(|(slot, &length)| *slot = length as u8);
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

    #[inline]
    pub fn remove(&mut self, length: usize) {
        let index = self.indices().find(|&index| usize::from(self.lengths[index]) == length);
        self.bits &= !index.map_or(0, |index| 1 << index);
    }

    #[inline]
    fn indices(&self) -> impl Iterator<Item = usize> + use<> {
        let mut bits = self.bits;
        std::iter::from_fn(move || {
            let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            index
        })
    }
}
