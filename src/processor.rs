//! Choosing, at run time, code that is compiled for more than the baseline instruction set.

/// Runs `work`, which is compiled twice: for the baseline instruction set, and for modern processors. `work` and all
/// that it calls must be `#[inline(always)]`, or they are compiled only for the baseline.
#[inline(always)]
pub(crate) fn with_fastest_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_modern_instructions() {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_modern_instructions<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has the features that the function is compiled for.
        return unsafe { with_modern_instructions(work) };
    }
    #[inline(never)]
    fn portably<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    portably(work)
}

/// Whether the processor has AVX2, BMI1, BMI2 and POPCNT, as nearly all have since 2015.
#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn has_modern_instructions() -> bool {
    static IS_MODERN: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    });
    #[cfg(test)]
    if IS_BASELINE_FORCED.get() {
        return false;
    }
    *IS_MODERN
}

#[cfg(test)]
thread_local! {
    /// Lets a test run the baseline version of each function on any processor.
    pub(crate) static IS_BASELINE_FORCED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}
