//! Tests on a value rounded to `f32`, restated as `value <= threshold` on the unrounded `f64`.

/// The greatest `f64` whose rounding to `f32` is less than `limit`.
pub(crate) fn rounds_below(limit: f32) -> f64 {
    rounds_to_at_most(limit.next_down().into())
}

/// The greatest `f64` whose rounding to `f32` is at most `limit`.
pub(crate) fn rounds_to_at_most(limit: f64) -> f64 {
    if limit.is_nan() || limit == f64::INFINITY {
        return limit;
    }
    let nearest = limit as f32;
    let last = if f64::from(nearest) > limit { nearest.next_down() } else { nearest };
    // Rounding treats infinity as the power of two that would follow the greatest finite value.
    let overflow = 2.0 * (1_u128 << 127) as f64;
    let widen = |value: f32| f64::from(value).clamp(-overflow, overflow);
    let halfway = (widen(last) + widen(last.next_up())) / 2.0;
    if halfway as f32 <= last { halfway } else { halfway.next_down() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits() -> impl Iterator<Item = f32> {
        let edges = [0.0, 1e-45, f32::MIN_POSITIVE, 1.0, 1.0_f32.next_up(), f32::MAX];
        let spread = (0..f32::MAX.to_bits()).step_by(1_000_003).map(f32::from_bits);
        edges.into_iter().chain(spread).flat_map(|limit| [limit, -limit])
    }

    #[test]
    fn strict_threshold_is_the_last_value_that_rounds_below() {
        for limit in limits().chain([f32::INFINITY]) {
            let threshold = rounds_below(limit);
            assert!((threshold as f32) < limit && threshold.next_up() as f32 >= limit, "{limit:e}");
        }
    }

    #[test]
    fn inclusive_threshold_is_the_last_value_that_rounds_to_at_most() {
        let near = |limit: f64| [limit.next_down(), limit, limit.next_up()];
        for limit in limits().map(f64::from).flat_map(near).chain([1e300, -1e300]) {
            let threshold = rounds_to_at_most(limit);
            assert!(f64::from(threshold as f32) <= limit, "{limit:e}");
            assert!(f64::from(threshold.next_up() as f32) > limit, "{limit:e}");
        }
        assert_eq!(rounds_to_at_most(f64::INFINITY), f64::INFINITY);
    }
}
