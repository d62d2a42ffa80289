//! From a column's sums to its two chi-square statistics, and from those to its score.

use std::array::from_fn;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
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
            from_fn(|lane| {
                moments.get(lane).map_or(0.0, |it| value(lane, it.map(|sum| sum / sums.rows)) as f32)
            })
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
        let level = Level::new();
        columns.map(|(contrasts, column)| dispatch!(level, simd => Self::new(simd, contrasts, column, sums, &batches))).collect()
    }

    #[simd]
    #[inline(never)]
    fn new<S: Simd>(
        _: S,
        contrasts: &Contrasts,
        column: &ColumnSums,
        sums: &Sums,
        batches: &[Batch],
    ) -> Self {
        let spreads: Vec<Spread> =
            std::iter::once(trend_spread(contrasts, column)).chain(bin_spreads(contrasts, column)).collect();
        let outputs = sums.factors.len();
        let scale = |it: &Spread| {
            [per_root(it.real_variance), per_root(it.variance), it.skewness].map(|it| it as f32)
        };
        let scales = Vec::from_iter(spreads.iter().map(scale));
        let mut by_arrangement = Vec::with_capacity(sums.arrangements());
        for (batch, totals) in batches.iter().zip(column.sums.chunks(spreads.len())) {
            let real_lanes = if by_arrangement.is_empty() && sums.begins_with_real { outputs } else { 0 };
            let mut statistics = [[0.0; LANES]; 2];
            for (index, (totals, &[real, shuffled, skewness])) in totals.iter().zip(&scales).enumerate() {
                let per_deviation = |lane: usize| if lane < real_lanes { real } else { shuffled };
                let z: Lanes = from_fn(|lane| totals[lane] * per_deviation(lane) * batch.per_deviation[lane]);
                let squares = shrunk_squares(z, from_fn(|lane| batch.skewness[lane] * skewness));
                let sums: &mut Lanes = &mut statistics[index.min(1)];
                *sums = from_fn(|lane| sums[lane] + batch.factor[lane] * squares[lane]);
            }
            let start = by_arrangement.len();
            by_arrangement.resize(start + batch.series / outputs, [0.0; 2]);
            for (sums, first) in by_arrangement[start..].iter_mut().zip((0..).step_by(outputs)) {
                (first..first + outputs)
                    .for_each(|lane| *sums = [sums[0] + statistics[0][lane], sums[1] + statistics[1][lane]]);
            }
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
    let scored = rescaled_shuffles.map_or(arrangements, |shuffles| 1 + shuffles);
    let mut scores = Vec::from_iter((0..scored).map(|_| Vec::with_capacity(columns.len())));
    // Eight of a column's scores share a cache line.
    scores.par_chunks_mut(8).enumerate().for_each(|(chunk, lists)| {
        for of_column in &by_column {
            lists.iter_mut().zip(&of_column[8 * chunk..]).for_each(|(list, &score)| list.push(score));
        }
    });
    Scan { scores }
}

fn trend_spread(contrasts: &Contrasts, column: &ColumnSums) -> Spread {
    // One pass gives the rows and the sums of the slopes' first three powers.
    let sums_of_powers = |rows: &[f64]| {
        let add = |[count, sum, squares, cubes]: [f64; 4], (rows, &slope): (&f64, &f32)| {
            let slope = f64::from(slope);
            [
                count + rows,
                sum + rows * slope,
                squares + rows * slope * slope,
                cubes + rows * slope * slope * slope,
            ]
        };
        rows.iter().zip(&contrasts.trend).fold([0.0; 4], add)
    };
    let [rows, sum, squares, cubes] = sums_of_powers(&column.rows);
    let mean = sum / rows;
    let variance = squares - mean * sum;
    // A single value, with or without missing values, has no trend but rounding.
    if variance < 1e-9 {
        return Spread::default();
    }
    let [weight, weighted_sum, weighted_squares, _] = sums_of_powers(&column.variances);
    let real_variance = (weighted_squares - mean * (2.0 * weighted_sum - mean * weight)).max(variance);
    let third_moment = cubes - mean * (3.0 * squares - 2.0 * mean * sum);
    Spread { variance, real_variance, skewness: third_moment / (variance * variance.sqrt()) }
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
