//! The steps on 128 bytes at a time that a compiler does not find by itself.

use wide::{u8x16, u8x32};

/// 128 bytes, aligned for the widest vectors.
#[derive(Clone, Copy)]
pub(crate) struct Bytes(pub(super) [u8x32; 4]);

impl Bytes {
    pub const LENGTH: usize = 128;
    /// As an index, it picks nothing.
    pub const NO_INDEX: u8 = 0x80;
    /// Each byte's own index.
    pub(super) const INDICES: Self = {
        let mut indices = [0; Self::LENGTH];
        let mut index = 0;
        while index < Self::LENGTH {
            indices[index] = index as u8;
            index += 1;
        }
        Self(bytemuck::must_cast(indices))
    };

    pub fn from_fn(byte: impl FnMut(usize) -> u8) -> Self {
        Self(bytemuck::cast::<[u8; Self::LENGTH], _>(std::array::from_fn(byte)))
    }
}

/// One way to take those steps. All give the same results.
pub(crate) trait Kernels: Copy {
    /// These kernels, if the processor can run them.
    fn detect() -> Option<Self>;

    /// Takes `values[indices[i]]` from each byte `i` of `totals`, wrapping.
    /// An index is below 16, or [`Bytes::NO_INDEX`].
    fn subtract_picked(self, totals: Bytes, values: u8x16, indices: &Bytes) -> Bytes;

    /// The first index that holds the least byte, and that byte.
    fn least(self, bytes: Bytes) -> [u8; 2];
}
