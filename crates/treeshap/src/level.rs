use fearless_simd::{Level, Simd};

/// An instruction set that this processor has. All give the same numbers; wider ones are faster.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel {
    name: &'static str,
    pub(crate) level: Level,
}

impl SimdLevel {
    /// Every level of this processor, from `portable` up to the widest.
    pub fn available() -> Vec<Self> {
        let widest = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let extensions = [
            ("sse4.2", widest.as_sse4_2().map(Simd::level)),
            ("avx2", widest.as_avx2().map(Simd::level)),
            ("avx512", widest.as_avx512().map(Simd::level)),
        ];
        #[cfg(target_arch = "aarch64")]
        let extensions = [("neon", widest.as_neon().map(Simd::level))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let extensions = [("native", Some(widest))];

        let levels = [("portable", Some(Level::baseline()))].into_iter().chain(extensions);
        levels.filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// `portable`, `sse4.2`, `avx2`, `avx512` or `neon`.
    pub fn name(&self) -> &'static str {
        self.name
    }
}
