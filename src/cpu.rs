//! Chooses vector code at run time, since an installed binary is built for the oldest processors.
#![allow(unsafe_code)]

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

/// [`fastest`] for work on two values. Passed as arguments and not captured, they are known not to
/// overlap, so their fields can stay in registers.
#[inline(always)]
pub(crate) fn fastest_on<A, B, T>(
    a: &mut A,
    b: &mut B,
    work: impl FnOnce(&mut A, &mut B) -> T,
) -> T {
    #[cfg(target_arch = "x86_64")]
    if x86::is_available() {
        // SAFETY: the processor has every feature that `with_avx2` is compiled for.
        return unsafe { x86::with_avx2(a, b, work) };
    }
    work(a, b)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    static AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        std::env::var_os("BATTLESHIP_PORTABLE").is_none()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });

    #[inline(always)]
    pub fn is_available() -> bool {
        *AVAILABLE
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn with_avx2<A, B, T>(a: &mut A, b: &mut B, work: impl FnOnce(&mut A, &mut B) -> T) -> T {
        work(a, b)
    }
}
