//! The kernels for processors other than x86-64. They would be slow on x86-64, whose oldest
//! processors cannot shuffle bytes.

use wide::{u8x16, u8x32, u16x8};

use super::bytes::INDICES;
use super::{Bytes, Kernels};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Kernels for Portable {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn pick(self, values: u8x16, indices: u8x16) -> u8x16 {
        values.shuffle_zeroing(indices)
    }

    #[inline(always)]
    fn subtract_picked<const N: usize>(
        self,
        totals: &mut Bytes<N>,
        values: u8x16,
        indices: &Bytes<N>,
    ) {
        let totals: &mut [u8x16] = bytemuck::cast_slice_mut(&mut totals.0);
        for (total, &indices) in totals.iter_mut().zip(halves(&indices.0)) {
            *total -= self.pick(values, indices);
        }
    }

    #[inline(always)]
    fn least<const N: usize>(self, bytes: &Bytes<N>) -> [u8; 2] {
        // Pair each byte with its index, as the high and low halves of a 16-bit number. The least
        // such number has both answers.
        let mut least = u16x8::MAX;
        for (&indices, &bytes) in halves(&INDICES).iter().zip(halves(&bytes.0)) {
            let is_little_endian = cfg!(target_endian = "little");
            let low = if is_little_endian { indices } else { bytes };
            let high = if is_little_endian { bytes } else { indices };
            least = least.min(bytemuck::cast(low.interleave_low(high)));
            least = least.min(bytemuck::cast(low.interleave_high(high)));
        }
        least.reduce_min().to_le_bytes()
    }
}

#[inline(always)]
fn halves(vectors: &[u8x32]) -> &[u8x16] {
    bytemuck::cast_slice(vectors)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::{NO_INDEX, Native};
    use crate::rng::Rng;

    fn check(kernels: impl Kernels) {
        let plain = |bytes: Bytes<8>| bytemuck::cast::<_, [u8; 256]>(bytes.0);
        let mut rng = Rng::new(1);
        for _ in 0..500 {
            let floor = rng.below(256);
            let totals = Bytes::from_fn(|_| (floor + rng.below(256 - floor)) as u8);
            let values: [u8; 16] = std::array::from_fn(|_| rng.below(256) as u8);
            let indices = Bytes::from_fn(|_| [rng.below(16) as u8, NO_INDEX][rng.below(2)]);
            let picked = |index| values.get(usize::from(plain(indices)[index])).map_or(0, |&v| v);
            let first = halves(&indices.0)[0];
            assert_eq!(kernels.pick(values.into(), first).to_array(), std::array::from_fn(picked));
            let mut rest = totals;
            kernels.subtract_picked(&mut rest, values.into(), &indices);
            assert_eq!(
                plain(rest),
                std::array::from_fn(|index| plain(totals)[index].wrapping_sub(picked(index)))
            );
            let (byte, index) = plain(totals).into_iter().zip(0..=255).min().unwrap();
            assert_eq!(kernels.least(&totals), [index, byte]);
        }
    }

    #[test]
    fn kernels_match_plain_loops() {
        check(Portable);
        if let Some(native) = Native::detect() {
            check(native);
        }
    }
}
