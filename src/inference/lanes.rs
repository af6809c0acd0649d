//! Arrays with a number, or *lane*, for every index of a frame. The compiler turns plain loops over
//! them into vector code.
//!
//! `N` is always a multiple of 8. Floats are added in a fixed order, so every processor gets the
//! same sums.

use std::ops::{Deref, DerefMut};

use wide::f32x8;

use super::Bits;

/// Sets each lane of `target` to `combine` of it and the same lane of `source`.
#[inline(always)]
pub(crate) fn update<T: Copy, const N: usize>(
    target: &mut [T; N],
    source: &[T; N],
    combine: impl Fn(T, T) -> T,
) {
    for lane in 0..N {
        target[lane] = combine(target[lane], source[lane]);
    }
}

/// Lanes with zeros on both sides, so that they can be read shifted.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Padded<T, const N: usize>([[T; N]; 3]);

impl<T: Copy + Default, const N: usize> Padded<T, N> {
    pub fn zeros() -> Self {
        Self([[T::default(); N]; 3])
    }

    #[inline(always)]
    pub fn lanes(&self) -> &[T; N] {
        &self.0[1]
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self) -> &mut [T; N] {
        &mut self.0[1]
    }

    /// The lanes moved by `offset`: lane `i` of the result is lane `i + offset` of these.
    #[inline(always)]
    pub fn shifted(&self, offset: isize) -> &[T; N] {
        // A shift that is too large either way reads one of the two pads.
        let start = N.wrapping_add_signed(offset).min(2 * N);
        self.0.as_flattened()[start..].first_chunk().expect("a pad follows")
    }
}

impl<const N: usize> Padded<f32, N> {
    /// Adds `count` shifted copies of these lanes to `sums`. The offsets are `first`, `first + step`
    /// and so on.
    #[inline(always)]
    pub fn add_window(&self, sums: &mut [f32; N], first: isize, step: isize, count: usize) {
        let mut offset = first;
        for _ in 0..count {
            update(sums, self.shifted(offset), |sum, more| sum + more);
            offset += step;
        }
    }
}

/// A float for every index. None may be negative.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Plane<const N: usize>(pub [f32; N]);

impl<const N: usize> Plane<N> {
    pub const ZERO: Self = Self([0.0; N]);

    #[inline(always)]
    pub fn scale(&mut self, factor: f32) {
        for value in &mut self.0 {
            *value *= factor;
        }
    }

    /// The greatest value. The values' bits sort as they do, and comparing bits is faster.
    #[inline(always)]
    pub fn greatest(&self) -> f32 {
        let mut greatest = 0;
        for value in &self.0 {
            greatest = greatest.max(value.to_bits() as i32);
        }
        f32::from_bits(greatest as u32)
    }

    /// The indices of the values that are greater than `least`.
    #[inline(always)]
    pub fn above<const WORDS: usize>(&self, least: f32) -> Bits<WORDS> {
        let mut bytes = [[0; 16]; WORDS];
        for (byte, eight) in bytes.as_flattened_mut().iter_mut().zip(self.0.as_chunks::<8>().0) {
            *byte = f32x8::from(*eight).simd_gt(f32x8::splat(least)).to_bitmask() as u8;
        }
        Bits(bytes.map(u128::from_le_bytes))
    }

    /// Becomes a copy of `source` at the indices in `set`, and 0 elsewhere.
    #[inline(always)]
    pub fn copy_where<const WORDS: usize>(&mut self, source: &Self, set: Bits<WORDS>) {
        let bytes = set.0.map(u128::to_le_bytes);
        let eights = self.0.as_chunks_mut::<8>().0.iter_mut().zip(source.0.as_chunks::<8>().0);
        for ((target, source), &byte) in eights.zip(bytes.as_flattened()) {
            let mut kept = BYTE_LANES[usize::from(byte)].0;
            update(&mut kept, source, |bit, value| bit * value);
            *target = kept;
        }
    }

    /// The sum over all lanes of `term` of a lane's index.
    #[inline(always)]
    pub fn sum_of(term: impl Fn(usize) -> f32) -> f32 {
        let mut sums = [0.0; 8];
        for eight in 0..N / 8 {
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum += term(8 * eight + lane);
            }
        }
        // Without this, the compiler narrows the vectors above to suit the additions below.
        let sums = std::hint::black_box(sums);
        ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
    }
}

impl<const N: usize> Deref for Plane<N> {
    type Target = [f32; N];

    #[inline(always)]
    fn deref(&self) -> &[f32; N] {
        &self.0
    }
}

impl<const N: usize> DerefMut for Plane<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32; N] {
        &mut self.0
    }
}

/// The eight bits of each byte, as lanes.
static BYTE_LANES: [Plane<8>; 256] = {
    let mut table = [Plane::ZERO; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8].0[index % 8] = ((index / 8) >> (index % 8) & 1) as f32;
        index += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shift_of_any_size_reads_zeros_beyond_the_lanes() {
        let mut padded = Padded::<i32, 8>::zeros();
        *padded.lanes_mut() = [1, 2, 3, 4, 5, 6, 7, 8];
        for offset in -30..30 {
            let plain = |lane: usize| {
                let moved = lane.checked_add_signed(offset)?;
                padded.lanes().get(moved).copied()
            };
            assert_eq!(*padded.shifted(offset), std::array::from_fn(|at| plain(at).unwrap_or(0)));
        }
    }

    #[test]
    fn planes_and_sets_convert_both_ways() {
        let set = Bits::<2>::of([0, 7, 8, 127, 128, 255]);
        let source = Plane::<256>(std::array::from_fn(|index| 1.0 + index as f32));
        let mut plane = source;
        plane.copy_where(&source, set);
        assert_eq!(plane.above(0.0), set);
        assert_eq!(plane.greatest(), 256.0);
        assert_eq!(Plane::<256>::sum_of(|index| plane[index]), 531.0);
    }
}
