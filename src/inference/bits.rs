//! Bit sets, for cells and for anything else that is numbered.

use std::ops::{BitAnd, BitOr, Not, Sub};

/// A set of up to `128 * WORDS` indices, with `&`, `|`, `-` and `!`.
///
/// One word covers the usual boards, and six words cover the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bits<const WORDS: usize>(pub [u128; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        indices.into_iter().fold(Self::EMPTY, Self::with)
    }

    /// Every index from 0 to `last`.
    #[inline]
    pub fn up_to(last: usize) -> Self {
        Self(std::array::from_fn(|word| match last.checked_sub(128 * word) {
            Some(within) => u128::MAX >> 127usize.saturating_sub(within),
            None => 0,
        }))
    }

    #[inline(always)]
    pub fn with(mut self, index: usize) -> Self {
        self.0[index / 128 % WORDS] |= 1 << (index % 128);
        self
    }

    #[inline(always)]
    pub fn without(self, index: usize) -> Self {
        self - Self::EMPTY.with(index)
    }

    #[inline(always)]
    pub fn contains(self, index: usize) -> bool {
        self.0[index / 128 % WORDS] >> (index % 128) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Returns true if the two sets share an index.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Counts the set's indices that are below `index`.
    #[inline(always)]
    pub fn rank(self, index: usize) -> usize {
        let (before, rest) = self.0.split_at(index / 128 % WORDS);
        let within = rest[0] & ((1 << (index % 128)) - 1);
        (before.iter().map(|word| word.count_ones()).sum::<u32>() + within.count_ones()) as usize
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(128 * word + self.0[word].trailing_zeros() as usize)
    }

    /// The index that has `earlier` of the set's indices below it. There must be one.
    #[inline]
    pub fn nth(self, mut earlier: usize) -> usize {
        for (word, bits) in self.0.into_iter().enumerate() {
            for (half, mut bits) in [bits as u64, (bits >> 64) as u64].into_iter().enumerate() {
                let count = bits.count_ones() as usize;
                if earlier < count {
                    for _ in 0..earlier {
                        bits &= bits - 1;
                    }
                    return 128 * word + 64 * half + bits.trailing_zeros() as usize;
                }
                earlier -= count;
            }
        }
        unreachable!("the set has too few indices")
    }

    /// The indices in rising order.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let index = self.first()?;
            let word = &mut self.0[index / 128 % WORDS];
            *word &= *word - 1;
            Some(index)
        })
    }

    /// Subtracts `steps`, which must be 1 to 63, from every index. Negative results are dropped.
    #[inline(always)]
    pub fn lowered(self, steps: usize) -> Self {
        let steps = steps % 64;
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |next| next << (128 - steps));
        Self(std::array::from_fn(|word| self.0[word] >> steps | carry(word)))
    }

    /// Adds `steps`, which must be 1 to 63, to every index. Results beyond the set are dropped.
    #[inline(always)]
    pub fn raised(self, steps: usize) -> Self {
        let steps = steps % 64;
        let carry = |word: usize| if word == 0 { 0 } else { self.0[word - 1] >> (128 - steps) };
        Self(std::array::from_fn(|word| self.0[word] << steps | carry(word)))
    }

    /// Like [`lowered`](Self::lowered), for any number of steps.
    #[inline]
    pub fn lowered_far(self, steps: usize) -> Self {
        let mut set = self;
        for done in (0..steps).step_by(63) {
            set = set.lowered((steps - done).min(63));
        }
        set
    }

    /// These cells moved one step left, right, down and up. Some may then be off the board.
    #[inline(always)]
    pub fn stepped(self, stride: usize, first_column: Self) -> [Self; 4] {
        let left = (self - first_column).lowered(1);
        let right = self.raised(1) - first_column;
        [left, right, self.raised(stride), self.lowered(stride)]
    }
}

impl<const WORDS: usize> Default for Bits<WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const WORDS: usize> BitAnd for Bits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Bits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Sub for Bits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self & !other
    }
}

impl<const WORDS: usize> Not for Bits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_carry_across_words() {
        let set = Bits::<3>::of([2, 130, 256, 383]);
        assert_eq!(set.lowered(3).iter().collect::<Vec<_>>(), [127, 253, 380]);
        assert_eq!(set.len(), 4);
        assert_eq!(set.without(2).first(), Some(130));
    }
}
