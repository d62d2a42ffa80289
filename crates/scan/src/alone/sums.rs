//! The one pass over a column: sums of the response by code, for many shuffles side by side.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shadowsel_core::Codes;

use super::contrasts::Contrasts;
use crate::scan::Arrangement;
use crate::{Response, ScanError};

/// A *series* is one output of the response in one arrangement. A row's values in this many fill a cache line.
const LANES: usize = 16;
type Lanes = [f32; LANES];

/// All that the tests of columns alone need to know of some rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sums {
    /// Whether the first arrangement is the real target.
    pub(super) begins_with_real: bool,
    /// How many arrangements at the end of the whole scan are pilots.
    pub(super) pilots: usize,
    pub(super) rows: f64,
    /// For each output, its factor and the sum of its cubes, both summed over the rows.
    pub(super) outputs: Vec<[f64; 2]>,
    /// The sum of squares of each series. They go by arrangement and then output.
    pub(super) squares: Vec<f64>,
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
    pub(super) fn new(
        contrasts: &[Contrasts],
        columns: &[&Codes],
        response: &Response,
        arrangements: &[Arrangement],
        pilots: usize,
    ) -> Self {
        let variances = response.variances.as_ref().map(|variances| {
            let mean = variances.iter().sum::<f64>() / variances.len() as f64;
            Vec::from_iter(variances.iter().map(|variance| variance / mean.max(f64::MIN_POSITIVE)))
        });
        let counted = |(codes, contrasts): (&&Codes, &Contrasts)| ColumnSums {
            rows: by_code(codes, contrasts, std::iter::repeat(1.0)),
            variances: (variances.as_ref())
                .map_or(Vec::new(), |all| by_code(codes, contrasts, all.iter().copied())),
            sums: Vec::new(),
        };
        let rows = response.rows() as f64;
        let real = response.arranged(Arrangement::Real);
        let outputs =
            response.outputs.iter().zip(&real).map(|(it, values)| [it.factor * rows, power_sum(values, 3)]);
        let mut sums = Self {
            begins_with_real: arrangements.first() == Some(&Arrangement::Real),
            pilots,
            rows,
            outputs: outputs.collect(),
            squares: Vec::new(),
            columns: columns.par_iter().zip(contrasts).map(counted).collect(),
        };
        for batch in arrangements.chunks((LANES / response.outputs()).max(1)) {
            let series: Vec<_> = batch.par_iter().flat_map_iter(|&it| response.arranged(it)).collect();
            sums.squares.par_extend(series.par_iter().map(|values| power_sum(values, 2)));
            let side_by_side =
                |row: usize| std::array::from_fn(|lane| series.get(lane).map_or(0.0, |it| it[row]));
            let lanes: Vec<Lanes> = (0..response.rows()).into_par_iter().map(side_by_side).collect();
            let level = Level::new();
            sums.columns.par_iter_mut().zip(columns).zip(contrasts).for_each(
                |((column, codes), contrasts)| {
                    let totals = dispatch!(level, _simd => sum_lanes(codes.cells(), contrasts, &lanes));
                    column.sums.extend(
                        (0..series.len()).flat_map(|lane| totals.iter().map(move |total| total[lane])),
                    );
                },
            );
        }
        sums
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
        add(self.outputs.as_flattened_mut(), other.outputs.as_flattened());
        add(&mut self.squares, &other.squares);
        for (column, more) in self.columns.iter_mut().zip(&other.columns) {
            add(&mut column.rows, &more.rows);
            add(&mut column.variances, &more.variances);
            add(&mut column.sums, &more.sums);
        }
        Ok(())
    }

    pub(super) fn arrangements(&self) -> usize {
        self.squares.len() / self.outputs.len()
    }

    pub(super) fn belongs_to(&self, contrasts: &[Contrasts]) -> bool {
        let expected = contrasts.iter().map(|it| (it.codes(), self.squares.len() * (1 + it.bins())));
        self.columns.iter().map(|column| (column.rows.len(), column.sums.len())).eq(expected)
    }

    fn shape(&self) -> Vec<[usize; 3]> {
        let columns = self.columns.iter().map(|it| [it.rows.len(), it.variances.len(), it.sums.len()]);
        columns.chain([[self.pilots, self.outputs.len(), self.squares.len()]]).collect()
    }
}

fn power_sum(values: &[f32], power: i32) -> f64 {
    values.iter().map(|&value| f64::from(value).powi(power)).sum()
}

fn by_code(codes: &Codes, contrasts: &Contrasts, amounts: impl Iterator<Item = f64>) -> Vec<f64> {
    let (mut sums, highest) = (vec![0.0; contrasts.codes()], contrasts.codes() - 1);
    codes
        .cells()
        .iter()
        .zip(amounts)
        .for_each(|(&code, amount)| sums[usize::from(code).min(highest)] += amount);
    sums
}

/// Each lane's sum times the trend, and then its sum in each bin.
#[inline(always)]
fn sum_lanes(cells: &[u8], contrasts: &Contrasts, rows: &[Lanes]) -> Vec<Lanes> {
    let mut by_code = [[0.0; LANES]; 256];
    for (&code, values) in cells.iter().zip(rows) {
        let sums = &mut by_code[usize::from(code)];
        *sums = std::array::from_fn(|lane| sums[lane] + values[lane]);
    }
    let (mut totals, mut trend) = (vec![[0.0; LANES]; 1 + contrasts.bins()], [0.0; LANES]);
    for (code, sums) in by_code.iter().enumerate() {
        let code = code.min(contrasts.codes() - 1);
        let (slope, bin) = (contrasts.trend[code], &mut totals[1 + usize::from(contrasts.bin[code])]);
        *bin = std::array::from_fn(|lane| bin[lane] + sums[lane]);
        trend = std::array::from_fn(|lane| trend[lane] + slope * sums[lane]);
    }
    totals[0] = trend;
    totals
}
