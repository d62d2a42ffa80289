//! Numbers for eight groups of rows at once. Under `dispatch!`, these loops become single instructions.

use std::array::from_fn;

pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f64; LANES];
pub(super) const ZEROS: Lanes = [0.0; LANES];

#[inline(always)]
pub(super) fn times(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|lane| a[lane] * b[lane])
}

#[inline(always)]
pub(super) fn scaled(a: Lanes, factor: f64) -> Lanes {
    from_fn(|lane| a[lane] * factor)
}

#[inline(always)]
pub(super) fn add(sum: &mut Lanes, term: Lanes) {
    *sum = from_fn(|lane| sum[lane] + term[lane]);
}

/// The first number where `passes` is 1, and the second where it is 0.
#[inline(always)]
pub(super) fn choose(passes: Lanes, [passing, failing]: [f64; 2]) -> Lanes {
    from_fn(|lane| if passes[lane] > 0.0 { passing } else { failing })
}

/// Makes a buffer so many zeros.
pub(super) fn reset(buffer: &mut Vec<Lanes>, length: usize) {
    buffer.clear();
    buffer.resize(length, ZEROS);
}
