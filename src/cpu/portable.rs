//! The kernels for processors other than x86-64, whose baseline has no byte shuffle.

use wide::{u8x16, u16x8};

use super::{Bytes, Kernels};

impl Bytes {
    #[inline(always)]
    fn parts(self) -> [u8x16; 8] {
        bytemuck::cast(self.0)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Kernels for Portable {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn subtract_picked(self, totals: Bytes, values: u8x16, indices: &Bytes) -> Bytes {
        let mut totals = totals.parts();
        for (total, indices) in totals.iter_mut().zip(indices.parts()) {
            *total -= values.shuffle_zeroing(indices);
        }
        Bytes(bytemuck::cast(totals))
    }

    #[inline(always)]
    fn least(self, bytes: Bytes) -> [u8; 2] {
        // With its index as a low byte beside it, the least pair is the answer.
        let mut least = u16x8::MAX;
        for (indices, bytes) in Bytes::INDICES.parts().into_iter().zip(bytes.parts()) {
            let is_little_endian = cfg!(target_endian = "little");
            let low = if is_little_endian { indices } else { bytes };
            let high = if is_little_endian { bytes } else { indices };
            least = least.min(bytemuck::cast(low.interleave_low(high)));
            least = least.min(bytemuck::cast(low.interleave_high(high)));
        }
        least.reduce_min().to_le_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Native;
    use crate::rng::Rng;

    fn check(kernels: impl Kernels) {
        let plain = |bytes: Bytes| bytemuck::cast::<_, [u8; Bytes::LENGTH]>(bytes.0);
        let mut rng = Rng::new(1);
        for _ in 0..500 {
            let floor = rng.below(256);
            let totals = Bytes::from_fn(|_| (floor + rng.below(256 - floor)) as u8);
            let values: [u8; 16] = std::array::from_fn(|_| rng.below(256) as u8);
            let indices = Bytes::from_fn(|_| [rng.below(16) as u8, Bytes::NO_INDEX][rng.below(2)]);
            let picked = |index| values.get(usize::from(plain(indices)[index])).map_or(0, |&v| v);
            assert_eq!(
                plain(kernels.subtract_picked(totals, values.into(), &indices)),
                std::array::from_fn(|index| plain(totals)[index].wrapping_sub(picked(index)))
            );
            let (byte, index) = plain(totals).into_iter().zip(0..).min().unwrap();
            assert_eq!(kernels.least(totals), [index, byte]);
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
