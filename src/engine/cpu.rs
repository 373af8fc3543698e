//! Runs hot code with the vector and bit instructions that this processor has.

/// Evaluates an expression as a function of its own. On a recent x86-64 processor that is a second
/// copy, compiled for AVX2, of whatever is inlined into it. Hence the many `inline(always)`.
///
/// Each use is compiled twice for every width of mask. So a large piece with several callers
/// should have a use of its own, and not be inlined into each.
macro_rules! accelerated {
    ($work:expr) => {
        $crate::engine::cpu::dispatch(
            #[inline(always)]
            || $work,
        )
    };
}
pub(super) use accelerated;

#[inline(always)]
pub(super) fn dispatch<R>(work: impl FnOnce() -> R) -> R {
    // A debug build does without, to compile sooner. CI runs the tests in a release build too.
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
