//! Uses the processor fully: its threads, and its vector code. That code is chosen at run time,
//! since an installed binary is built for the oldest processors.

mod bytes;
#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use bytes::{Bytes, Kernels, NO_INDEX};
#[cfg(test)]
pub(crate) use portable::Portable;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use portable::Portable as Native;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::Avx2 as Native;

/// Runs `work` compiled for AVX2 where the processor has it, and as portable code elsewhere.
///
/// Only what is inlined into `work` gains, so mark it `#[inline(always)]`. Both copies come from
/// one source, and Rust never reorders or fuses float operations, so their results are equal.
#[inline(always)]
pub(crate) fn fastest<T>(work: impl FnOnce() -> T) -> T {
    fastest_on(
        &mut (),
        &mut (),
        #[inline(always)]
        |(), ()| work(),
    )
}

/// Like [`fastest`], for work on two values. Passing them as arguments tells the compiler that they
/// do not overlap, so it can keep their fields in registers.
#[inline(always)]
pub(crate) fn fastest_on<A, B, T>(
    a: &mut A,
    b: &mut B,
    work: impl FnOnce(&mut A, &mut B) -> T,
) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Native::detect() {
        return avx2.run(a, b, work);
    }
    work(a, b)
}

/// Does `work` with this many threads for its parallel iterators.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}
