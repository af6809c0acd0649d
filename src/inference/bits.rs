//! Sets of cells as bits.

use std::ops::{BitAnd, BitOr, Not};

use crate::board::{Cell, Direction, Rules, Ship};

/// A set of up to `128 * WORDS` indices. One word covers the usual boards and six the largest.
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
        self & !Self::EMPTY.with(index)
    }

    #[inline(always)]
    pub fn contains(self, index: usize) -> bool {
        self.0[index / 128 % WORDS] >> (index % 128) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many of the indices are below `index`.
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

    /// Each index lowered by `steps`, which is 1 to 63.
    #[inline(always)]
    pub fn lowered(self, steps: usize) -> Self {
        let steps = steps % 64;
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |next| next << (128 - steps));
        Self(std::array::from_fn(|word| self.0[word] >> steps | carry(word)))
    }

    /// Each index lowered by any number of steps.
    #[inline]
    pub fn lowered_far(self, steps: usize) -> Self {
        (0..steps).step_by(63).fold(self, |set, done| set.lowered((steps - done).min(63)))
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

impl<const WORDS: usize> Not for Bits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
    }
}

/// Numbers a board's cells in reading order, for use as bits.
///
/// Where ships may not touch, the frame has one more row and column. Each ship then claims the
/// cells to its right and below as well, and under either rule two ships clash exactly when their
/// claims overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub stride: usize,
    pub area: usize,
    /// 1 where ships may not touch, else 0.
    pub margin: usize,
}

impl Frame {
    pub fn new(rules: &Rules) -> Self {
        let margin = usize::from(!rules.touch());
        let stride = rules.width() + margin;
        Self { stride, area: stride * (rules.height() + margin), margin }
    }

    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        cell.row() * self.stride + cell.column()
    }

    /// The distance between a ship's cells.
    #[inline]
    pub fn step(self, direction: Direction) -> usize {
        match direction {
            Direction::Across => 1,
            Direction::Down => self.stride,
        }
    }

    pub fn set<const WORDS: usize>(self, cells: impl Iterator<Item = Cell>) -> Bits<WORDS> {
        Bits::of(cells.map(|cell| self.index(cell)))
    }

    /// The rows and columns that a ship claims.
    pub fn claim_size(self, length: usize, direction: Direction) -> (usize, usize) {
        match direction {
            Direction::Across => (1 + self.margin, length + self.margin),
            Direction::Down => (length + self.margin, 1 + self.margin),
        }
    }

    pub fn claim_area(self, length: usize) -> usize {
        (length + self.margin) * (1 + self.margin)
    }

    /// The indices of a rectangle whose top left is index 0.
    pub fn rectangle(self, (rows, columns): (usize, usize)) -> impl Iterator<Item = usize> {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| row * self.stride + column))
    }

    pub fn claim<const WORDS: usize>(self, ship: Ship) -> Bits<WORDS> {
        let offsets = self.rectangle(self.claim_size(ship.length(), ship.direction()));
        Bits::of(offsets.map(|offset| self.index(ship.start()) + offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_carry_across_words() {
        let set = Bits::<3>::of([2, 130, 256, 383]);
        assert_eq!(set.lowered(3).iter().collect::<Vec<_>>(), [127, 253, 380]);
        assert_eq!((set.len(), set.without(2).first()), (4, Some(130)));
    }

    #[test]
    fn claims_overlap_exactly_when_ships_clash() {
        for touch in [true, false] {
            let rules = Rules::new(5, 4, &[3, 2]).unwrap().with_touch(touch);
            let frame = Frame::new(&rules);
            for one in rules.placements(3) {
                for other in rules.placements(2) {
                    let clash = rules.admit(one, &[other]).is_err();
                    assert_eq!(frame.claim::<1>(one).meets(frame.claim(other)), clash);
                }
            }
        }
    }
}
