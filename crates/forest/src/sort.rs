//! A bitonic sorting network in SIMD lanes. Binning a wide table is mostly sorting short columns.
//!
//! The order runs down each lane and then on to the next, so all but six steps compare whole rows.

use fearless_simd::{Level, dispatch, f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;

const LANES: usize = 8;
/// Steps within this many rows are written out, so that the rows stay in registers.
const HELD: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f64; LANES]);

/// The values other than NaN, ascending, with -0 as 0.
pub(crate) fn sorted(values: &[f64]) -> Vec<f64> {
    let height = values.len().div_ceil(LANES).next_power_of_two().max(HELD);
    let mut rows = vec![Row([f64::INFINITY; LANES]); height];
    let mut numbers = 0;
    dispatch!(Level::new(), simd => {
        let (whole, rest) = values.as_chunks::<LANES>();
        let mut last = [f64::NAN; LANES];
        last[..rest.len()].copy_from_slice(rest);
        for (row, values) in rows.iter_mut().zip(whole.iter().chain([&last])) {
            let values = f64x8::load_array_ref(simd, values);
            let is_number = values.simd_le(f64::INFINITY);
            numbers += is_number.to_bitmask().count_ones() as usize;
            row.0 = *is_number.select(values + 0.0, f64x8::splat(simd, f64::INFINITY));
        }
        sort(simd, &mut rows);
    });
    let mut sorted = Vec::with_capacity(height * LANES);
    (0..LANES).for_each(|lane| sorted.extend(rows.iter().map(|row| row.0[lane])));
    sorted.truncate(numbers);
    sorted
}

#[simd]
#[inline(never)]
fn sort<S: Simd>(simd: S, rows: &mut [Row]) {
    for block in rows.as_chunks_mut::<HELD>().0 {
        mirror(simd, block, 1);
        mirror(simd, block, 2);
        halve(simd, block, 1);
        mirror(simd, block, 4);
        halve(simd, block, 2);
        halve(simd, block, 1);
    }
    for power in HELD.ilog2()..rows.len().ilog2() {
        mirror(simd, rows, 1 << power);
        settle(simd, rows, 1 << power);
    }
    merge_lanes::<S, 1>(simd, rows);
    merge_lanes::<S, 3>(simd, rows);
    merge_lanes::<S, 7>(simd, rows);
}

/// Sorts each block of `size` rows, in which each lane rises and then falls, or the reverse.
#[inline(always)]
fn settle<S: Simd>(simd: S, rows: &mut [Row], size: usize) {
    for power in (HELD.ilog2()..size.ilog2()).rev() {
        halve(simd, rows, 1 << power);
    }
    for block in rows.as_chunks_mut::<HELD>().0 {
        halve(simd, block, 4);
        halve(simd, block, 2);
        halve(simd, block, 1);
    }
}

/// Orders each run of `half` rows against the next, read backwards.
#[inline(always)]
fn mirror<S: Simd>(simd: S, rows: &mut [Row], half: usize) {
    for block in rows.chunks_exact_mut(2 * half) {
        let (upper, lower) = block.split_at_mut(half);
        for (first, second) in upper.iter_mut().zip(lower.iter_mut().rev()) {
            order(simd, first, second);
        }
    }
}

/// Orders each run of `half` rows against the next.
#[inline(always)]
fn halve<S: Simd>(simd: S, rows: &mut [Row], half: usize) {
    for block in rows.chunks_exact_mut(2 * half) {
        let (upper, lower) = block.split_at_mut(half);
        for (first, second) in upper.iter_mut().zip(lower) {
            order(simd, first, second);
        }
    }
}

/// Merges pairs of sorted runs into runs of `MIRROR + 1` lanes.
#[inline(always)]
fn merge_lanes<S: Simd, const MIRROR: usize>(simd: S, rows: &mut [Row]) {
    let (upper, lower) = rows.split_at_mut(rows.len() / 2);
    for (first, second) in upper.iter_mut().zip(lower.iter_mut().rev()) {
        (*first, *second) = (meet::<S, MIRROR>(simd, first, second), meet::<S, MIRROR>(simd, second, first));
        for row in [first, second] {
            if MIRROR > 3 {
                *row = meet::<S, 2>(simd, row, row);
            }
            if MIRROR > 1 {
                *row = meet::<S, 1>(simd, row, row);
            }
        }
    }
    settle(simd, rows, rows.len());
}

#[inline(always)]
fn order<S: Simd>(simd: S, first: &mut Row, second: &mut Row) {
    let (a, b) = (f64x8::load_array_ref(simd, &first.0), f64x8::load_array_ref(simd, &second.0));
    (first.0, second.0) = (*a.min(b), *a.max(b));
}

/// Each lane of `own` meets lane `lane ^ FLIP` of `other`, and keeps the lesser value if it comes first.
#[inline(always)]
fn meet<S: Simd, const FLIP: usize>(simd: S, own: &Row, other: &Row) -> Row {
    let comes_first = (0..LANES).fold(0, |lanes, lane| lanes | u64::from(lane < lane ^ FLIP) << lane);
    let own = f64x8::load_array_ref(simd, &own.0);
    let other = f64x8::load_array(simd, std::array::from_fn(|lane| other.0[lane ^ FLIP]));
    Row(*mask64x8::from_bitmask(simd, comes_first).select(own.min(other), own.max(other)))
}

#[cfg(test)]
mod tests {
    use shadowsel_core::Random;

    #[test]
    fn agrees_with_the_standard_sort() {
        let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324, f64::MAX];
        let mut random = Random::new(0);
        for length in (0..300).chain([1023, 1024, 1025, 4096, 5000]) {
            let spread = 1 + random.below(2 * length + 1);
            let value = |_| match random.below(60) {
                kind if kind < special.len() => special[kind],
                _ => random.below(spread) as f64 - 3.0,
            };
            let values: Vec<f64> = (0..length).map(value).collect();
            let mut expected: Vec<f64> = values.iter().filter(|v| !v.is_nan()).map(|v| v + 0.0).collect();
            expected.sort_by(f64::total_cmp);
            assert_eq!(format!("{:?}", super::sorted(&values)), format!("{expected:?}"));
        }
    }
}
