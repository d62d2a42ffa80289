//! Turns a column into one byte a row. Bins depend on ranks alone, so a column's scale never matters.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;
use shadowsel_core::sparse::Sparse;
use shadowsel_core::{Codes, Column, Labels, Random};

use crate::sort::sorted;

/// Codes 1 to 63, with 0 for a missing value, fill a histogram of 64 cells.
const VALUE_BINS: usize = 63;
const LEVEL_BINS: usize = 255;
/// Longer columns choose their edges from this many rows.
const SAMPLE: usize = 4096;

/// The share of rows below each edge. Edges crowd towards both tails, where few rows can matter much.
const QUANTILES: [f64; VALUE_BINS - 1] = {
    let mut quantiles = [0.0; VALUE_BINS - 1];
    let mut edge = 0;
    while edge < quantiles.len() {
        let even = (edge + 1) as f64 / VALUE_BINS as f64;
        quantiles[edge] = even * even * (3.0 - 2.0 * even);
        edge += 1;
    }
    quantiles
};

/// How one column's values map to codes.
#[derive(Debug, Clone, PartialEq)]
pub struct Bins(Kind);

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    /// Code `k` holds the values in `(edges[k - 2], edges[k - 1]]`.
    Numbers { edges: Vec<f64>, lowest: f64, highest: f64 },
    /// Code `k` is `levels[k - 1]`; the code after them pools all other levels.
    Levels(Vec<String>),
}

impl Bins {
    /// Chooses bins for a column: one for each value if there are at most 63 numbers or 254 levels.
    /// Otherwise numbers are cut at quantiles that crowd towards both tails, and the rarest levels are pooled.
    pub fn fit(column: &Column) -> Self {
        match column {
            Column::Categories(labels) => Self(Kind::Levels(commonest_levels(labels))),
            Column::Numbers(values) => Self::of_numbers(values),
            _ => Self::of_numbers(&[]),
        }
    }

    /// Encodes a column of the kind that these bins were chosen for. One of another kind is `None`.
    pub fn encode(&self, column: &Column) -> Option<Codes> {
        match (&self.0, column) {
            (Kind::Numbers { edges, .. }, Column::Numbers(values)) => Some(encode_numbers(edges, values)),
            (Kind::Levels(_), Column::Categories(labels)) => {
                let level_codes = self.codes_of_levels(labels);
                let code = |&level: &u32| level_codes.get(level as usize).copied().unwrap_or(Codes::MISSING);
                Some(Codes::categorical(labels.codes().iter().map(code).collect()))
            }
            _ => None,
        }
    }

    /// Chooses bins for a column and encodes it.
    pub fn fit_encode(column: &Column) -> (Self, Codes) {
        let bins = Self::fit(column);
        let codes =
            bins.encode(column).unwrap_or_else(|| Codes::ordered(vec![Codes::MISSING; column.rows()]));
        (bins, codes)
    }

    /// As [`fit_encode`](Self::fit_encode), for a column that is 0 but for `values` in the ascending `indices`. It
    /// takes no time for each row, and is for columns that [suit](Sparse::suits) sparse storage.
    #[doc(hidden)]
    pub fn fit_encode_sparse(rows: usize, indices: &[u32], values: &[f64]) -> (Self, Codes) {
        let value = |row: usize| indices.binary_search(&(row as u32)).map_or(0.0, |index| values[index]);
        let bins = match rows <= SAMPLE {
            true => Self::of_numbers(&Vec::from_iter((0..rows).map(value))),
            false => Self::of_sorted(&sorted_sample(rows, value, values), true),
        };
        let Kind::Numbers { edges, .. } = &bins.0 else { unreachable!("they were chosen for numbers") };
        let (common, others) = (encode_numbers(edges, &[0.0]).code(0), encode_numbers(edges, values));
        let exceptions = indices.iter().copied().zip(others.cells().iter().copied()).collect();
        (bins, Codes::of_sparse(Sparse::new(rows, common, exceptions)))
    }

    /// A number that stands for a code: the middle of its bin, or the extreme value for the two end
    /// bins. A missing value, or any level, gives NaN.
    pub fn value(&self, code: u8) -> f64 {
        let Kind::Numbers { edges, lowest, highest } = &self.0 else { return f64::NAN };
        match usize::from(code) {
            0 => f64::NAN,
            1 => *lowest,
            code if code > edges.len() => *highest,
            code => edges[code - 2].midpoint(edges[code - 1]),
        }
    }

    /// The level that a code stands for, unless it is a number, missing or the pool of rare levels.
    pub fn level(&self, code: u8) -> Option<&str> {
        let Kind::Levels(levels) = &self.0 else { return None };
        levels.get(usize::from(code).checked_sub(1)?).map(String::as_str)
    }

    /// The greatest number whose code is at most `code`.
    pub fn upper_edge(&self, code: usize) -> f64 {
        match &self.0 {
            Kind::Numbers { edges, .. } if code > 0 => edges.get(code - 1).copied().unwrap_or(f64::INFINITY),
            _ => f64::NEG_INFINITY,
        }
    }

    pub(crate) fn codes_of_levels(&self, labels: &Labels) -> Vec<u8> {
        let Kind::Levels(levels) = &self.0 else { return Vec::new() };
        let known: std::collections::HashMap<&String, u8> = levels.iter().zip(1..=u8::MAX).collect();
        labels
            .levels()
            .iter()
            .map(|level| known.get(level).copied().unwrap_or(levels.len() as u8 + 1))
            .collect()
    }

    fn of_numbers(values: &[f64]) -> Self {
        match values.len() <= SAMPLE {
            true => Self::of_sorted(&sorted(values), false),
            false => Self::of_sorted(&sorted_sample(values.len(), |row| values[row], values), true),
        }
    }

    fn of_sorted(sorted: &[f64], is_sample: bool) -> Self {
        let [lowest, highest] = [sorted.first(), sorted.last()].map(|end| end.copied().unwrap_or(f64::NAN));
        Self(Kind::Numbers { edges: edges(sorted, is_sample), lowest, highest })
    }
}

fn commonest_levels(labels: &Labels) -> Vec<String> {
    let counts = labels.counts();
    let mut order: Vec<usize> = (0..counts.len()).collect();
    order.sort_by_key(|&level| std::cmp::Reverse(counts[level]));
    order.truncate(LEVEL_BINS - 1);
    // Alphabetical neighbours are often alike, which helps while the target gives no better order.
    order.sort_unstable();
    order.into_iter().map(|level| labels.levels()[level].clone()).collect()
}

/// `values` are all of the column's, though a common one may be left out.
fn sorted_sample(rows: usize, value: impl Fn(usize) -> f64, values: &[f64]) -> Vec<f64> {
    // One row at random from each stretch, since evenly spaced rows could fall in step with a cycle.
    let mut random = Random::new(0);
    let drawn = (0..SAMPLE).map(|stretch| value((stretch * rows + random.below(rows)) / SAMPLE));
    let mut sample = sorted_around_zeros(drawn.collect());

    let mut distinct = sample.clone();
    distinct.dedup();
    if distinct.len() > VALUE_BINS {
        return sample;
    }
    // With bins to spare, values too rare for the sample get their own.
    let is_new = |value: f64| distinct.get(distinct.partition_point(|&seen| seen < value)) != Some(&value);
    sample.extend(values.iter().filter(|&&value| !value.is_nan() && is_new(value)));
    sorted_around_zeros(sample)
}

/// A sparse column's sample is nearly all zeros, which need no sorting.
fn sorted_around_zeros(mut values: Vec<f64>) -> Vec<f64> {
    let zeros = values.extract_if(.., |value| *value == 0.0).count();
    let mut values = sorted(&values);
    let negatives = values.partition_point(|&value| value < 0.0);
    values.splice(negatives..negatives, std::iter::repeat_n(0.0, zeros));
    values
}

fn edges(sorted: &[f64], is_sample: bool) -> Vec<f64> {
    let edge_before = |index: usize| {
        let (below, above) = (sorted[index - 1], sorted[index]);
        Some(below.midpoint(above)).filter(|&middle| middle < above).unwrap_or(below)
    };
    let changes = sorted.windows(2).filter(|pair| pair[0] != pair[1]).count();
    if changes < VALUE_BINS {
        return (1..sorted.len())
            .filter(|&index| sorted[index - 1] != sorted[index])
            .map(edge_before)
            .collect();
    }
    let starts = (changes + 1 < sorted.len()).then(|| starts_of_values(sorted));
    let positions = starts.as_ref().map_or(sorted.len(), Vec::len) as f64;
    let mut edges = Vec::with_capacity(VALUE_BINS - 1);
    let mut previous = 0;
    for quantile in QUANTILES {
        let index = (quantile * positions) as u32;
        let start = starts.as_ref().map_or(index, |starts| starts[index as usize]) as usize;
        if start > previous {
            // Rows outside a sample could fall on either side of a midpoint, by scale and not by rank.
            edges.push(if is_sample { sorted[start - 1] } else { edge_before(start) });
            previous = start;
        }
    }
    edges
}

/// For each row, where its value starts. A very common value counts as only one bin's worth of rows,
/// which leaves the other bins to the rest.
fn starts_of_values(sorted: &[f64]) -> Vec<u32> {
    let most_repeats = sorted.len().div_ceil(VALUE_BINS);
    let mut starts = vec![0; sorted.len()];
    let (mut start, mut kept) = (0, 0);
    for index in 0..sorted.len() {
        start = if sorted[index] == sorted[start] { start } else { index };
        starts[kept] = start as u32;
        kept += usize::from(index - start < most_repeats);
    }
    starts.truncate(kept);
    starts
}

fn encode_numbers(edges: &[f64], values: &[f64]) -> Codes {
    let mut padded = [f64::INFINITY; VALUE_BINS + 1];
    padded[..edges.len()].copy_from_slice(edges);
    let mut cells = vec![Codes::MISSING; values.len()];
    dispatch!(Level::new(), simd => count_edges_below(simd, &padded, values, &mut cells));
    Codes::ordered(cells)
}

/// Finds the run of 8 edges that holds each value, and then its index in that run.
#[simd]
#[inline(never)]
fn count_edges_below<S: Simd>(simd: S, edges: &[f64; VALUE_BINS + 1], values: &[f64], cells: &mut [u8]) {
    let runs = edges.as_chunks::<8>().0;
    let run_ends = f64x8::load_array(simd, std::array::from_fn(|run| runs[run][7]));
    for (cell, &value) in cells.iter_mut().zip(values) {
        let run = run_ends.simd_lt(value).to_bitmask().count_ones() as usize % 8;
        let index = f64x8::load_array_ref(simd, &runs[run]).simd_lt(value).to_bitmask().count_ones() as usize;
        // No edge is below NaN, so a missing value stays at 0.
        *cell = (8 * run + index) as u8 + u8::from(!value.is_nan());
    }
}
