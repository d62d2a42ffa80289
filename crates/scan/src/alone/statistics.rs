//! From a column's sums to its two chi-square statistics, and from those to its score.

use std::array::from_fn;

use rayon::prelude::*;

use super::contrasts::Contrasts;
use super::sums::{ColumnSums, Sums};
use crate::Scan;
use crate::series::{LANES, Lanes};
use crate::tails::{TabulatedChiSquare, shrunk_squares};

/// What the test for any shape gives up beside a trend. Most effects are trends, and without a handicap half of
/// the luck that a trend must beat would come from the other test.
const SHAPE_HANDICAP: f64 = 1.5;
/// A column that no shuffle changes has statistics of mere rounding, which must not be scaled up.
const LEAST_SCALE: f64 = 1e-4;
/// A lower score is a p-value above 0.05, which makes no discovery, so it is spared the costly second test.
const PROMISING: f64 = 3.0;

/// A column's two tests. They number its statistics.
#[derive(Debug, Clone, Copy)]
pub(super) enum Test {
    Trend,
    Shape,
}

/// One column's statistics, for the trend and then the shape.
pub(super) struct Statistics {
    distributions: [TabulatedChiSquare; 2],
    by_arrangement: Vec<[f32; 2]>,
}

/// How a sum of the response times a contrast varies by chance, where the response has variance and skewness 1.
#[derive(Clone, Copy, Default)]
struct Spread {
    variance: f64,
    /// The same, given the variances of the real rows. Where the heavy rows gather in one range of a column, its
    /// sums vary more than a shuffle shows, since that scatters them.
    real_variance: f64,
    skewness: f64,
}

/// What all columns share of a batch of series. Lanes beyond the last series are 0.
struct Batch {
    series: usize,
    per_deviation: Lanes,
    factor: Lanes,
    skewness: Lanes,
}

impl Batch {
    fn new(moments: &[[f64; 2]], sums: &Sums) -> Self {
        let lanes = |value: &dyn Fn(usize, [f64; 2]) -> f64| {
            from_fn(|lane| moments.get(lane).map_or(0.0, |it| value(lane, it.map(|sum| sum / sums.rows)) as f32))
        };
        Self {
            series: moments.len(),
            per_deviation: lanes(&|_, [square, _]| per_root(square)),
            factor: lanes(&|lane, _| sums.factors[lane % sums.factors.len()] / sums.rows),
            skewness: lanes(&|_, [square, cube]| cube * per_root(square).powi(3)),
        }
    }
}

/// What does not vary adds nothing to a statistic.
fn per_root(variance: f64) -> f64 {
    if variance > 0.0 { 1.0 / variance.sqrt() } else { 0.0 }
}

impl Statistics {
    pub fn of_columns(contrasts: &[Contrasts], sums: &Sums) -> Vec<Self> {
        let batches = Vec::from_iter(sums.moments.iter().map(|moments| Batch::new(moments, sums)));
        let columns = contrasts.par_iter().zip(&sums.columns).with_min_len(16);
        columns.map(|(contrasts, column)| Self::new(contrasts, column, sums, &batches)).collect()
    }

    fn new(contrasts: &Contrasts, column: &ColumnSums, sums: &Sums, batches: &[Batch]) -> Self {
        let spreads: Vec<Spread> =
            std::iter::once(trend_spread(contrasts, column)).chain(bin_spreads(contrasts, column)).collect();
        let outputs = sums.factors.len();
        let mut by_arrangement = Vec::with_capacity(sums.arrangements());
        for (batch, totals) in batches.iter().zip(column.sums.chunks(spreads.len())) {
            let real_lanes = if by_arrangement.is_empty() && sums.begins_with_real { outputs } else { 0 };
            let mut statistics = [[0.0; LANES]; 2];
            for (index, (totals, spread)) in totals.iter().zip(&spreads).enumerate() {
                let mut per_deviation = [per_root(spread.variance) as f32; LANES];
                per_deviation[..real_lanes].fill(per_root(spread.real_variance) as f32);
                let z = from_fn(|lane| totals[lane] * per_deviation[lane] * batch.per_deviation[lane]);
                let squares = shrunk_squares(z, batch.skewness.map(|it| it * spread.skewness as f32));
                let sums: &mut Lanes = &mut statistics[index.min(1)];
                *sums = from_fn(|lane| sums[lane] + batch.factor[lane] * squares[lane]);
            }
            let of_arrangement = |first: usize| statistics.each_ref().map(|it| it[first..first + outputs].iter().sum());
            by_arrangement.extend((0..batch.series).step_by(outputs).map(of_arrangement));
        }
        let filled = |spreads: &[Spread]| spreads.iter().filter(|spread| spread.variance > 0.0).count();
        let degrees = [filled(&spreads[..1]), filled(&spreads[1..]).saturating_sub(1)];
        Self {
            distributions: degrees.map(|degrees| TabulatedChiSquare::new(degrees * (outputs - 1).max(1))),
            by_arrangement,
        }
    }

    pub fn extend(&mut self, more: Self) {
        self.by_arrangement.extend(more.by_arrangement);
    }

    /// The score of the real target, and then of each shuffle. `ceiling` gives the most that the real one may be, for
    /// a test with so many degrees of freedom.
    fn scores(&self, rescaled_shuffles: Option<usize>, ceiling: impl Fn(Test, usize) -> f64) -> Vec<f64> {
        let nulls = &self.by_arrangement[1..];
        let totals = [0, 1].map(|test| nulls.iter().map(|it| f64::from(it[test])).sum::<f64>());
        let score = |arrangement: usize, test: Test| {
            let distribution = &self.distributions[test as usize];
            let mut statistic = f64::from(self.by_arrangement[arrangement][test as usize]);
            if rescaled_shuffles.is_some() {
                // A shuffle that helped to set its own scale would seem less extreme than the real target can.
                let (own, others) =
                    if arrangement > 0 { (statistic, nulls.len() - 1) } else { (0.0, nulls.len()) };
                let mean = (totals[test as usize] - own) / others as f64;
                statistic /= (mean / distribution.degrees()).max(LEAST_SCALE);
            }
            match distribution.score(statistic) {
                score if arrangement == 0 && score > PROMISING => {
                    score.min(ceiling(test, distribution.degrees() as usize))
                }
                score => score,
            }
        };
        let handicap = if self.distributions[0].degrees() > 0.0 { SHAPE_HANDICAP } else { 0.0 };
        let best = |it: usize| score(it, Test::Trend).max(score(it, Test::Shape) - handicap);
        (0..=rescaled_shuffles.unwrap_or(nulls.len())).map(best).collect()
    }
}

/// `ceiling` is as for one column, with that column's index first.
pub(super) fn scores(
    columns: &[Statistics],
    rescaled_shuffles: Option<usize>,
    arrangements: usize,
    ceiling: impl Fn(usize, Test, usize) -> f64 + Sync,
) -> Scan {
    let of_column = |(index, column): (usize, &Statistics)| {
        column.scores(rescaled_shuffles, |test, degrees| ceiling(index, test, degrees))
    };
    let by_column: Vec<Vec<f64>> = columns.par_iter().enumerate().map(of_column).collect();
    let of_arrangement = |arrangement: usize| by_column.iter().map(|scores| scores[arrangement]).collect();
    let scored = rescaled_shuffles.map_or(arrangements, |shuffles| 1 + shuffles);
    Scan { scores: (0..scored).into_par_iter().map(of_arrangement).collect() }
}

fn trend_spread(contrasts: &Contrasts, column: &ColumnSums) -> Spread {
    let moment = |rows: &[f64], centre: f64, power: i32| -> f64 {
        rows.iter()
            .zip(&contrasts.trend)
            .map(|(rows, &slope)| rows * (f64::from(slope) - centre).powi(power))
            .sum()
    };
    let rows = &column.rows;
    let mean = moment(rows, 0.0, 1) / rows.iter().sum::<f64>();
    let variance = moment(rows, mean, 2);
    // A single value, with or without missing values, has no trend but rounding.
    if variance < 1e-9 {
        return Spread::default();
    }
    let real_variance = moment(&column.variances, mean, 2).max(variance);
    Spread { variance, real_variance, skewness: moment(rows, mean, 3) / variance.powf(1.5) }
}

/// As in Pearson's test, a bin's variance is its number of rows, and the bins together lose a degree of freedom.
fn bin_spreads(contrasts: &Contrasts, column: &ColumnSums) -> Vec<Spread> {
    let by_bin = |by_code: &[f64]| {
        let mut sums = vec![0.0; contrasts.bins()];
        by_code.iter().zip(&contrasts.bin).for_each(|(amount, &bin)| sums[usize::from(bin)] += amount);
        sums
    };
    let all: f64 = column.rows.iter().sum();
    let spread = |(rows, variances): (f64, f64)| Spread {
        variance: rows,
        real_variance: variances.max(rows),
        skewness: (1.0 - 2.0 * rows / all) * per_root(rows),
    };
    by_bin(&column.rows).into_iter().zip(by_bin(&column.variances)).map(spread).collect()
}
