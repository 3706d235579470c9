//! Vector instructions chosen at run time, so that one wheel is fast everywhere.

use fearless_simd::{Fallback, Simd};

/// A computation that is compiled once for each instruction set. All that it calls on vectors must
/// be `#[inline(always)]`.
pub trait Job {
    type Output;
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    Portable(Fallback),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(fearless_simd::WasmSimd128),
}

impl Level {
    /// Each with its name, the fastest last.
    pub fn available() -> impl Iterator<Item = (&'static str, Self)> {
        #[allow(unused_variables, reason = "some targets have only the portable one")]
        let found = fearless_simd::Level::new();
        let levels = [
            ("portable", Some(Self::Portable(Fallback::new()))),
            #[cfg(target_arch = "x86_64")]
            ("avx2", found.as_avx2().map(Self::Avx2)),
            #[cfg(target_arch = "x86_64")]
            ("avx512", found.as_avx512().map(Self::Avx512)),
            #[cfg(target_arch = "aarch64")]
            ("neon", found.as_neon().map(Self::Neon)),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            ("simd128", found.as_wasm_simd128().map(Self::Simd128)),
        ];
        levels.into_iter().filter_map(|(name, level)| Some((name, level?)))
    }

    pub fn best() -> Self {
        Self::available().last().map_or(Self::Portable(Fallback::new()), |(_, level)| level)
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        fn with<J: Job>(simd: impl Simd, job: J) -> J::Output {
            simd.vectorize(
                #[inline(always)]
                || job.run(simd),
            )
        }
        match self {
            Self::Portable(simd) => with(simd, job),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => with(simd, job),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => with(simd, job),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => with(simd, job),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(simd) => with(simd, job),
        }
    }
}

/// Runs an `#[inline(always)]` closure with the instructions that baseline x86 lacks.
#[inline(always)]
pub fn with_bit_instructions<T>(job: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return avx2.vectorize(job);
    }
    job()
}
