//! The steps on many bytes at a time that a compiler does not find by itself.

use wide::{u8x16, u8x32};

/// As an index, it picks nothing.
pub(crate) const NO_INDEX: u8 = 0x80;

/// The own index of each byte that a [`Bytes`] can hold.
pub(super) const INDICES: [u8x32; 8] = {
    let mut indices = [0; 256];
    let mut index = 0;
    while index < indices.len() {
        indices[index] = index as u8;
        index += 1;
    }
    bytemuck::must_cast(indices)
};

/// Up to eight of the widest vectors.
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

/// One way to take those steps. All give the same results. An index is below 16, or [`NO_INDEX`].
pub(crate) trait Kernels: Copy {
    /// These kernels, if the processor can run them.
    fn detect() -> Option<Self>;

    /// `values[indices[i]]` for each byte `i`.
    fn pick(self, values: u8x16, indices: u8x16) -> u8x16;

    /// Takes `values[indices[i]]` from each byte `i` of `totals`, wrapping.
    fn subtract_picked<const N: usize>(
        self,
        totals: &mut Bytes<N>,
        values: u8x16,
        indices: &Bytes<N>,
    );

    /// The first index that holds the least byte, and that byte.
    fn least<const N: usize>(self, bytes: &Bytes<N>) -> [u8; 2];
}
