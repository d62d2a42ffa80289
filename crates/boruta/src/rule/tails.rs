use statrs::distribution::{Binomial, DiscreteCDF};

/// The chance of at least `count` heads in `trials` fair tosses. Of hits it is the p-value for
/// accepting; of misses, by symmetry, the one for rejecting.
pub(crate) fn tail(count: usize, trials: usize) -> f64 {
    match count {
        0 => 1.0,
        _ if count == trials => 0.5f64.powi(trials as i32),
        _ => Binomial::new(0.5, trials as u64).expect("one half is a probability").sf(count as u64 - 1),
    }
}

/// The least number in `range` for which `holds`, which once true must stay true.
pub(crate) fn least(range: std::ops::RangeInclusive<usize>, holds: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut low, mut high) = range.into_inner();
    if low > high || !holds(high) {
        return None;
    }
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Some(low)
}

/// Makes a p-value that equals its limit count as equal, despite rounding.
pub(crate) const ROUNDING: f64 = 1e-11;

pub(crate) fn at_most(value: f64, limit: f64) -> bool {
    value <= limit * (1.0 + ROUNDING)
}
