//! The one pass over a column: sums of the response by code, for many shuffles side by side.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shadowsel_core::Codes;

use super::contrasts::Contrasts;
use crate::scan::Arrangement;
use crate::series::{LANES, Lanes, Series};
use crate::{Response, ScanError};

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
    /// The sum of squares of each series, and of cubes. They go by arrangement and then output.
    pub(super) moments: Vec<[f64; 2]>,
    pub(super) columns: Vec<ColumnSums>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ColumnSums {
    /// The rows with each code.
    pub rows: Vec<f64>,
    /// The same, where a row counts by its variance over the mean of those. Empty if all are equal.
    pub variances: Vec<f64>,
    /// For each series, its sum times the trend, and then its sum in each bin.
    pub sums: Vec<f32>,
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
            sums: Vec::with_capacity(arrangements.len() * response.outputs.len() * (1 + contrasts.bins())),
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
        for batch in arrangements.chunks((LANES / response.outputs.len()).max(1)) {
            let series = response.series(batch);
            by_view.resize_with(series.len(), empty);
            by_view.iter_mut().zip(series).for_each(|(sums, series)| sums.append(contrasts, columns, series));
        }
        by_view
    }

    fn append(&mut self, contrasts: &[Contrasts], columns: &[&Codes], Series { rows, moments }: Series) {
        let batch = Batch { series: moments.len(), total: total_of(&rows), rows };
        self.moments.extend(moments);
        let (level, columns) = (Level::new(), self.columns.par_iter_mut().zip(columns).zip(contrasts));
        columns.for_each_init(Scratch::default, |scratch, ((column, codes), contrasts)| {
            dispatch!(level, _simd => batch.add_column(codes, contrasts, scratch, &mut column.sums));
        });
    }

    /// Takes in the sums of other rows.
    pub fn add(&mut self, other: &Self) -> Result<(), ScanError> {
        fn add<T: Copy + std::ops::AddAssign>(sums: &mut [T], more: &[T]) {
            sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum += more);
        }
        if self.shape() != other.shape() {
            return Err(ScanError::OtherSums);
        }
        self.rows += other.rows;
        add(&mut self.factors, &other.factors);
        add(self.moments.as_flattened_mut(), other.moments.as_flattened());
        for (column, more) in self.columns.iter_mut().zip(&other.columns) {
            add(&mut column.rows, &more.rows);
            add(&mut column.variances, &more.variances);
            add(&mut column.sums, &more.sums);
        }
        Ok(())
    }

    pub(super) fn arrangements(&self) -> usize {
        self.moments.len() / self.factors.len()
    }

    pub(super) fn belongs_to(&self, contrasts: &[Contrasts]) -> bool {
        let expected = contrasts.iter().map(|it| (it.codes(), self.moments.len() * (1 + it.bins())));
        self.columns.iter().map(|column| (column.rows.len(), column.sums.len())).eq(expected)
    }

    fn shape(&self) -> Vec<[usize; 3]> {
        let columns = self.columns.iter().map(|it| [it.rows.len(), it.variances.len(), it.sums.len()]);
        columns
            .chain([[self.rescaled_shuffles.unwrap_or(0), self.factors.len(), self.moments.len()]])
            .collect()
    }
}

fn rows_by_code(codes: &Codes, contrasts: &Contrasts) -> Vec<f64> {
    let (mut rows, highest) = (vec![0.0; contrasts.codes()], contrasts.codes() - 1);
    codes.counts().into_iter().enumerate().for_each(|(code, count)| rows[code.min(highest)] += count as f64);
    rows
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

fn total_of(rows: &[Lanes]) -> Lanes {
    let add = |sums: [f64; LANES], row: &Lanes| std::array::from_fn(|lane| sums[lane] + f64::from(row[lane]));
    rows.iter().fold([0.0; LANES], add).map(|sum| sum as f32)
}

/// Up to 16 series side by side.
struct Batch {
    series: usize,
    rows: Vec<Lanes>,
    total: Lanes,
}

#[derive(Default)]
struct Scratch {
    by_code: Vec<Lanes>,
    by_bin: Vec<Lanes>,
}

impl Batch {
    /// Appends each series' sum times the column's trend, and then its sum in each bin.
    #[inline(always)]
    fn add_column(&self, codes: &Codes, contrasts: &Contrasts, scratch: &mut Scratch, sums: &mut Vec<f32>) {
        let Scratch { by_code, by_bin } = scratch;
        for (list, length) in [(&mut *by_code, contrasts.codes()), (&mut *by_bin, contrasts.bins())] {
            list.clear();
            list.resize(length, [0.0; LANES]);
        }
        let (by_code, highest) = (by_code.as_mut_slice(), contrasts.codes() - 1);
        if let Some(sparse) = codes.sparse() {
            let mut rest = self.total;
            for &(row, code) in sparse.exceptions() {
                add_scaled(&mut by_code[usize::from(code).min(highest)], 1.0, &self.rows[row as usize]);
                add_scaled(&mut rest, -1.0, &self.rows[row as usize]);
            }
            add_scaled(&mut by_code[usize::from(sparse.common()).min(highest)], 1.0, &rest);
        } else {
            for (&code, values) in codes.cells().iter().zip(&self.rows) {
                add_scaled(&mut by_code[usize::from(code).min(highest)], 1.0, values);
            }
        }
        let mut trend = [0.0; LANES];
        for ((of_code, &slope), &bin) in by_code.iter().zip(&contrasts.trend).zip(&contrasts.bin) {
            add_scaled(&mut by_bin[usize::from(bin)], 1.0, of_code);
            add_scaled(&mut trend, slope, of_code);
        }
        for lane in 0..self.series.min(LANES) {
            sums.push(trend[lane]);
            sums.extend(by_bin.iter().map(|of_bin| of_bin[lane]));
        }
    }
}

#[inline(always)]
fn add_scaled(sums: &mut Lanes, factor: f32, values: &Lanes) {
    *sums = std::array::from_fn(|lane| sums[lane] + factor * values[lane]);
}
