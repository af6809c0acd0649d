//! Code for x86-64 processors with AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::sync::LazyLock;

use bytemuck::cast;
use wide::u8x16;

use super::bytes::INDICES;
use super::{Bytes, Kernels};

static AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
    std::env::var_os("BATTLESHIP_PORTABLE").is_none()
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
});

/// Proof that the processor has AVX2 and the other features above: only `detect` makes one.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    #[inline(always)]
    pub(super) fn run<A, B, T>(
        self,
        a: &mut A,
        b: &mut B,
        work: impl FnOnce(&mut A, &mut B) -> T,
    ) -> T {
        // SAFETY: `self` proves every feature that `with_avx2` is compiled for.
        unsafe { with_avx2(a, b, work) }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<A, B, T>(a: &mut A, b: &mut B, work: impl FnOnce(&mut A, &mut B) -> T) -> T {
    work(a, b)
}

impl Kernels for Avx2 {
    #[inline(always)]
    fn detect() -> Option<Self> {
        if *AVAILABLE { Some(Self(())) } else { None }
    }

    #[inline(always)]
    fn pick(self, values: u8x16, indices: u8x16) -> u8x16 {
        // SAFETY: `self` proves AVX2, and this instruction touches no memory.
        unsafe { cast(_mm_shuffle_epi8(cast(values), cast(indices))) }
    }

    #[inline(always)]
    fn subtract_picked<const N: usize>(
        self,
        totals: &mut Bytes<N>,
        values: u8x16,
        indices: &Bytes<N>,
    ) {
        // SAFETY: `self` proves AVX2, and these instructions touch no memory.
        unsafe {
            let values = _mm256_broadcastsi128_si256(cast(values));
            for (total, &indices) in totals.0.iter_mut().zip(&indices.0) {
                let picked = _mm256_shuffle_epi8(values, cast(indices));
                *total = cast(_mm256_sub_epi8(cast(*total), picked));
            }
        }
    }

    #[inline(always)]
    fn least<const N: usize>(self, bytes: &Bytes<N>) -> [u8; 2] {
        // SAFETY: `self` proves AVX2, and these instructions touch no memory.
        unsafe {
            let mut least = _mm256_set1_epi8(-1);
            for (indices, bytes) in INDICES.into_iter().zip(bytes.0) {
                let low = _mm256_unpacklo_epi8(cast(indices), cast(bytes));
                let high = _mm256_unpackhi_epi8(cast(indices), cast(bytes));
                least = _mm256_min_epu16(least, _mm256_min_epu16(low, high));
            }
            let low = _mm256_castsi256_si128(least);
            let high = _mm256_extracti128_si256::<1>(least);
            let least = _mm_minpos_epu16(_mm_min_epu16(low, high));
            (_mm_cvtsi128_si32(least) as u16).to_le_bytes()
        }
    }
}
