//! The vector operations on bytes that the compiler does not find by itself.
//!
//! [`Kernels`] lists them. `x86.rs` has them for AVX2, and `portable.rs` for other processors.

use wide::{u8x16, u8x32};

/// An index for which [`Kernels::pick`] gives 0.
pub(crate) const NO_INDEX: u8 = 0x80;

/// The bytes 0 to 255, in order.
pub(super) const INDICES: [u8x32; 8] = {
    let mut indices = [0; 256];
    let mut index = 0;
    while index < indices.len() {
        indices[index] = index as u8;
        index += 1;
    }
    bytemuck::must_cast(indices)
};

/// An array of bytes, stored as up to eight vectors of 32.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<const VECTORS: usize>(pub(super) [u8x32; VECTORS]);

impl<const VECTORS: usize> Bytes<VECTORS> {
    pub const LENGTH: usize = 32 * VECTORS;

    #[inline(always)]
    pub fn splat(byte: u8) -> Self {
        Self([u8x32::splat(byte); VECTORS])
    }

    pub fn from_fn(mut byte: impl FnMut(usize) -> u8) -> Self {
        let vector = |at| u8x32::from_array(std::array::from_fn(|lane| byte(32 * at + lane)));
        Self(std::array::from_fn(vector))
    }
}

/// The operations for one kind of processor. Every implementation gives the same results.
///
/// Each byte of `indices` must be below 16, or be [`NO_INDEX`].
pub(crate) trait Kernels: Copy {
    /// Returns `None` if this processor cannot run these kernels.
    fn detect() -> Option<Self>;

    /// Returns `values[indices[i]]` in each byte `i`.
    fn pick(self, values: u8x16, indices: u8x16) -> u8x16;

    /// Subtracts `values[indices[i]]` from each byte `i` of `totals`, modulo 256.
    fn subtract_picked<const N: usize>(
        self,
        totals: &mut Bytes<N>,
        values: u8x16,
        indices: &Bytes<N>,
    );

    /// Finds the least byte. Returns its first index, and then its value.
    fn least<const N: usize>(self, bytes: &Bytes<N>) -> [u8; 2];
}
