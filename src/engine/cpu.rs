//! Runs hot code with the vector and bit instructions that this processor has.

/// Evaluates an expression as a function of its own. On a recent x86-64 processor that is a second
/// copy, compiled for AVX2, of whatever is inlined into it. Hence the many `inline(always)`.
/// A profile shows the copies as `avx2` and `portable`, under the name of the function that has them.
///
/// Each use is compiled twice for every width of mask. So a large piece with several callers
/// should have a use of its own, and not be inlined into each.
macro_rules! accelerated {
    ($work:expr) => {{
        #[inline(never)]
        fn portable<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        let work = $crate::engine::cpu::once(
            #[inline(always)]
            || $work,
        );
        // A debug build does without, to compile sooner. CI runs the tests in a release build too.
        match () {
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            () if *$crate::engine::cpu::HAS_AVX2 => {
                #[inline(never)]
                #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
                fn avx2<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: the processor has every feature that `avx2` is compiled for.
                unsafe { avx2(work) }
            }
            () => portable(work),
        }
    }};
}
pub(super) use accelerated;

/// Lets a closure carry an attribute, and give away what it has captured.
#[inline(always)]
pub(super) fn once<R, F: FnOnce() -> R>(work: F) -> F {
    work
}

#[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
pub(super) static HAS_AVX2: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
});
