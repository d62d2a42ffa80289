//! The one pass over a column: sums of the response by code, for many shuffles side by side.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shadowsel_core::Codes;

use super::contrasts::Contrasts;
use crate::scan::Arrangement;
use crate::series::{FAMILY, LANES, Lanes, Series};
use crate::{Response, ScanError};

/// The series of so many rows stay in a core's cache while every column is summed over them.
const BLOCK: usize = 4096;
/// A thread takes so many rows at a time. Their sums are added in order, so the threads' number changes no bit.
const STRETCH: usize = 8 * BLOCK;

/// All that the tests of columns alone need to know of some rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sums {
    /// Whether the first arrangement is the real target.
    pub(super) begins_with_real: bool,
    /// With strata, clusters or covariates, the shuffles that are scored. Each column's statistics then vary in a way
    /// of their own, which all the shuffles measure.
    pub(super) rescaled_shuffles: Option<usize>,
    pub(super) rows: f64,
    /// Each output's factor, summed over the rows.
    pub(super) factors: Vec<f64>,
    /// For each batch of series, the sum of squares of each, and of cubes. They go by arrangement and then output.
    pub(super) moments: Vec<Vec<[f64; 2]>>,
    pub(super) columns: Vec<ColumnSums>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ColumnSums {
    /// The rows with each code.
    pub rows: Vec<f64>,
    /// The same, where a row counts by its variance over the mean of those. Empty if all are equal.
    pub variances: Vec<f64>,
    /// For each batch of series, their sums times the trend, and then their sums in each bin.
    pub sums: Vec<Lanes>,
}

impl Sums {
    /// The sums in each of the response's views.
    pub(super) fn by_view(
        contrasts: &[Contrasts],
        columns: &[&Codes],
        response: &Response,
        arrangements: &[Arrangement],
        shuffles: usize,
    ) -> Vec<Self> {
        let variances = response.variances.as_ref().map(|variances| {
            let mean = variances.iter().sum::<f64>() / variances.len() as f64;
            Vec::from_iter(variances.iter().map(|variance| variance / mean.max(f64::MIN_POSITIVE)))
        });
        let counted = |(codes, contrasts): (&&Codes, &Contrasts)| ColumnSums {
            rows: rows_by_code(codes, contrasts),
            variances: variances.as_ref().map_or(Vec::new(), |all| variances_by_code(codes, contrasts, all)),
            sums: Vec::new(),
        };
        let rows = response.rows() as f64;
        let empty = || Self {
            begins_with_real: arrangements.first() == Some(&Arrangement::Real),
            rescaled_shuffles: response.working_model.as_ref().map(|_| shuffles),
            rows,
            factors: response.outputs.iter().map(|output| output.factor * rows).collect(),
            moments: Vec::new(),
            columns: columns.par_iter().zip(contrasts).map(&counted).collect(),
        };
        let mut by_view = Vec::new();
        for family in arrangements.chunks(FAMILY) {
            response.for_each_batch(family, |in_views| {
                by_view.resize_with(in_views.len(), empty);
                by_view.iter_mut().zip(in_views).for_each(|(sums, it)| sums.append(contrasts, columns, it));
            });
        }
        by_view
    }

    fn append(&mut self, contrasts: &[Contrasts], columns: &[&Codes], series: Series) {
        let (level, rows) = (Level::new(), self.rows as usize);
        let of_stretch = |start: usize| {
            let mut sums = Vec::from_iter(contrasts.iter().map(|it| vec![[0.0; LANES]; 1 + it.bins()]));
            for start in (start..rows.min(start + STRETCH)).step_by(BLOCK) {
                let rows = start..rows.min(start + BLOCK);
                let values = series.rows(rows.clone());
                let block = Block::new(rows, &values);
                let columns = (&mut sums, columns, contrasts).into_par_iter().with_min_len(16);
                columns.for_each(|(sums, codes, contrasts)| {
                    dispatch!(level, simd => block.add_column(simd, codes, contrasts, sums));
                });
            }
            sums
        };
        let stretches: Vec<_> = (0..rows).into_par_iter().step_by(STRETCH).map(of_stretch).collect();
        self.columns.par_iter_mut().enumerate().with_min_len(256).for_each(|(index, column)| {
            let start = column.sums.len();
            column.sums.extend(&stretches[0][index]);
            for more in &stretches[1..] {
                add(column.sums[start..].as_flattened_mut(), more[index].as_flattened());
            }
        });
        self.moments.push(series.moments);
    }

    /// Takes in the sums of other rows.
    pub fn add(&mut self, other: &Self) -> Result<(), ScanError> {
        if self.shape() != other.shape() {
            return Err(ScanError::OtherSums);
        }
        self.rows += other.rows;
        add(&mut self.factors, &other.factors);
        for (moments, more) in self.moments.iter_mut().zip(&other.moments) {
            add(moments.as_flattened_mut(), more.as_flattened());
        }
        for (column, more) in self.columns.iter_mut().zip(&other.columns) {
            add(&mut column.rows, &more.rows);
            add(&mut column.variances, &more.variances);
            add(column.sums.as_flattened_mut(), more.sums.as_flattened());
        }
        Ok(())
    }

    pub(super) fn arrangements(&self) -> usize {
        self.moments.iter().map(Vec::len).sum::<usize>() / self.factors.len()
    }

    pub(super) fn belongs_to(&self, contrasts: &[Contrasts]) -> bool {
        let expected = contrasts.iter().map(|it| (it.codes(), self.moments.len() * (1 + it.bins())));
        self.columns.iter().map(|column| (column.rows.len(), column.sums.len())).eq(expected)
    }

    fn shape(&self) -> Vec<[usize; 3]> {
        let columns = self.columns.iter().map(|it| [it.rows.len(), it.variances.len(), it.sums.len()]);
        columns
            .chain([[self.rescaled_shuffles.unwrap_or(0), self.factors.len(), self.arrangements()]])
            .collect()
    }
}

fn add<T: Copy + std::ops::AddAssign>(sums: &mut [T], more: &[T]) {
    sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum += more);
}

fn rows_by_code(codes: &Codes, contrasts: &Contrasts) -> Vec<f64> {
    let counts = codes.counts();
    let (lower, from_highest) = counts.split_at(contrasts.codes() - 1);
    lower.iter().copied().chain([from_highest.iter().sum()]).map(|count| count as f64).collect()
}

/// The variances have a mean of 1.
fn variances_by_code(codes: &Codes, contrasts: &Contrasts, variances: &[f64]) -> Vec<f64> {
    let (mut sums, highest) = (vec![0.0; contrasts.codes()], contrasts.codes() - 1);
    let mut add = |code: u8, amount: f64| sums[usize::from(code).min(highest)] += amount;
    match codes.sparse() {
        None => codes.cells().iter().zip(variances).for_each(|(&code, &variance)| add(code, variance)),
        Some(sparse) => {
            add(sparse.common(), variances.len() as f64);
            for &(row, code) in sparse.exceptions() {
                add(code, variances[row as usize]);
                add(sparse.common(), -variances[row as usize]);
            }
        }
    }
    sums
}

/// Some consecutive rows of a batch of series.
struct Block<'a> {
    rows: Range<usize>,
    values: &'a [Lanes],
    total: Lanes,
}

/// A sum for each code, on a cache line of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct OfCode(Lanes);

impl<'a> Block<'a> {
    fn new(rows: Range<usize>, values: &'a [Lanes]) -> Self {
        let total = values.iter().fold([0.0; LANES], |sums, row| from_fn(|lane| sums[lane] + row[lane]));
        Self { rows, values, total }
    }

    /// Adds the series' sums times the column's trend, and then their sums in each bin.
    #[simd]
    #[inline(never)]
    fn add_column<S: Simd>(&self, _: S, codes: &Codes, contrasts: &Contrasts, sums: &mut [Lanes]) {
        // Numbers have no more codes than this.
        match contrasts.codes() {
            ..=64 => self.add_by_code::<64>(codes, contrasts, sums),
            _ => self.add_by_code::<256>(codes, contrasts, sums),
        }
    }

    #[inline(always)]
    fn add_by_code<const CODES: usize>(&self, codes: &Codes, contrasts: &Contrasts, sums: &mut [Lanes]) {
        let (mut by_code, highest) = ([OfCode([0.0; LANES]); CODES], contrasts.codes() - 1);
        // The remainder changes no code, and spares a bounds check on each row.
        let mut add = |code: u8, values: &Lanes| {
            add_scaled(&mut by_code[usize::from(code).min(highest) % CODES].0, 1.0, values);
        };
        if let Some(sparse) = codes.sparse() {
            let before = |end: usize| sparse.exceptions().partition_point(|&(row, _)| (row as usize) < end);
            let mut rest = self.total;
            for &(row, code) in &sparse.exceptions()[before(self.rows.start)..before(self.rows.end)] {
                let values = &self.values[row as usize - self.rows.start];
                add(code, values);
                add_scaled(&mut rest, -1.0, values);
            }
            add(sparse.common(), &rest);
        } else {
            for (&code, values) in codes.cells()[self.rows.clone()].iter().zip(self.values) {
                add(code, values);
            }
        }
        let mut trend = [0.0; LANES];
        for ((OfCode(of_code), &slope), &bin) in by_code.iter().zip(&contrasts.trend).zip(&contrasts.bin) {
            add_scaled(&mut sums[1 + usize::from(bin)], 1.0, of_code);
            add_scaled(&mut trend, slope, of_code);
        }
        add_scaled(&mut sums[0], 1.0, &trend);
    }
}

#[inline(always)]
fn add_scaled(sums: &mut Lanes, factor: f32, values: &Lanes) {
    *sums = from_fn(|lane| sums[lane] + factor * values[lane]);
}
