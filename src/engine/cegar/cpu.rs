//! Runs hot code with the vector and bit instructions that this processor has.

/// Calls `work`. On a recent x86-64 processor it calls a second copy, compiled for
/// AVX2, of whatever is inlined into `work`. Hence the many `inline(always)`.
#[inline(always)]
pub(super) fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    // A debug build does without, to compile in half the time.
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    {
        use std::arch::is_x86_feature_detected as has;
        use std::sync::LazyLock;

        static HAS_ALL: LazyLock<bool> = LazyLock::new(|| {
            has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
        });

        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_all<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        if *HAS_ALL {
            // SAFETY: the processor has every feature that `with_all` is compiled for.
            return unsafe { with_all(work) };
        }
    }
    portable(work)
}

#[inline(never)]
fn portable<R>(work: impl FnOnce() -> R) -> R {
    work()
}
