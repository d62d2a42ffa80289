//! The arithmetic that differs between `f32` and `f64`.

pub trait Number: fearless_simd::SimdFloatElement + Into<f64> + Send + Sync + 'static {
    /// Added to products of many ratios, to keep them clear of slow subnormal numbers.
    const TINY: Self;

    fn nearest(value: f64) -> Self;

    /// The greatest number of this type that is at most `value`.
    fn at_most(value: f64) -> Self;
}

impl Number for f32 {
    const TINY: Self = 1e-20;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn at_most(value: f64) -> Self {
        let nearest = value as f32;
        if f64::from(nearest) > value { nearest.next_down() } else { nearest }
    }
}

impl Number for f64 {
    const TINY: Self = 1e-200;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn at_most(value: f64) -> Self {
        value
    }
}
