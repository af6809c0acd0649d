//! A number for every index of a frame, with the few whole-board operations that counting needs.
//!
//! Plain loops over arrays of fixed size, which the compiler turns into vector code.

use std::num::Wrapping;

use crate::inference::Bits;

/// Three ships have under 2^21 completions a placement and under 2^31 in a direction, so nothing wraps.
/// Saying so keeps debug builds vectorised.
pub(super) type Lane = Wrapping<i32>;
pub(super) type Lanes<const N: usize> = [Lane; N];

pub(super) const fn zeros<const N: usize>() -> Lanes<N> {
    [Wrapping(0); N]
}

/// Lanes with zeros on both sides, so that they can be read shifted.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Padded<const N: usize>([Lanes<N>; 3]);

impl<const N: usize> Padded<N> {
    pub const ZERO: Self = Self([zeros(); 3]);

    #[inline(always)]
    pub fn lanes(&self) -> &Lanes<N> {
        &self.0[1]
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self) -> &mut Lanes<N> {
        &mut self.0[1]
    }

    /// Lane `i` of the result is lane `i + offset`.
    #[inline(always)]
    pub fn shifted(&self, offset: isize) -> &Lanes<N> {
        let start = N.wrapping_add_signed(offset);
        self.0.as_flattened()[start..].first_chunk().expect("a ship is smaller than the frame")
    }
}

/// Sets each lane of `target` to `combine` of it and the same lane of `source`.
#[inline(always)]
pub(super) fn update<const N: usize>(
    target: &mut Lanes<N>,
    source: &Lanes<N>,
    combine: impl Fn(Lane, Lane) -> Lane,
) {
    for lane in 0..N {
        target[lane] = combine(target[lane], source[lane]);
    }
}

#[inline(always)]
pub(super) fn sum<const N: usize>(lanes: &Lanes<N>) -> Lane {
    let mut total = Wrapping(0);
    for &lane in lanes {
        total += lane;
    }
    total
}

/// Writes 1 at the indices in `set` and 0 elsewhere.
#[inline(always)]
pub(super) fn unpack<const WORDS: usize, const N: usize>(set: Bits<WORDS>, lanes: &mut Lanes<N>) {
    let bytes = set.0.map(u128::to_le_bytes);
    for (eight, &byte) in lanes.as_chunks_mut::<8>().0.iter_mut().zip(bytes.as_flattened()) {
        *eight = BYTE_LANES[usize::from(byte)];
    }
}

static BYTE_LANES: [Lanes<8>; 256] = {
    let mut table = [zeros(); 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = Wrapping((index as i32 / 8) >> (index % 8) & 1);
        index += 1;
    }
    table
};
