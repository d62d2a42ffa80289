//! How one column goes with one series.

use shadowsel_core::Codes;
use shadowsel_report::Direction;
use shadowsel_scan::normal_scores;

use crate::strata::centred;

/// A trend of fewer standard errors may have its sign by chance.
const CLEAR: f64 = 2.5;
const RANGES: usize = 5;

#[derive(Debug, Clone, Copy)]
pub(super) struct Trend {
    pub direction: Direction,
    /// The code of the level at which the series is highest, if the column is a category.
    pub level: Option<u8>,
    /// The root of the larger of two chi-square statistics, for a trend and for any shape, less its mean by chance.
    pub strength: f64,
}

/// A column, ready to be held against any series with these strata.
pub(super) struct Profile<'a> {
    codes: &'a Codes,
    /// Each row's normal score less its stratum's mean, which is what a trend follows. A missing value has 0.
    slopes: Vec<f64>,
    /// Each code's range or level.
    parts: [u8; 256],
    rows_by_part: [f64; 256],
}

impl<'a> Profile<'a> {
    pub fn new(codes: &'a Codes, strata: &[usize]) -> Self {
        let counts = codes.counts();
        let present: usize = counts[1..].iter().sum();
        // Scores of a few evenly spread ranks serve as a table of normal quantiles.
        let quantiles = normal_scores(&Vec::from_iter((0..256).map(f64::from)));
        let has_few_values = counts[1..].iter().filter(|&&count| count > 0).count() <= RANGES;
        let (mut scores, mut parts, mut below) = ([0.0; 256], [0; 256], 0);
        for code in (1..256).filter(|&code| counts[code] > 0) {
            let middle = below + counts[code] / 2;
            scores[code] = quantiles[middle * quantiles.len() / present];
            let stands_alone = codes.is_categorical() || has_few_values;
            parts[code] = if stands_alone { code } else { 1 + middle * RANGES / present } as u8;
            below += counts[code];
        }
        let mut rows_by_part = [0.0; 256];
        counts.iter().zip(parts).for_each(|(&count, part)| rows_by_part[usize::from(part)] += count as f64);
        let slopes =
            centred(codes.cells().iter().map(|&code| scores[usize::from(code)]).collect(), None, strata);
        Self { codes, slopes, parts, rows_by_part }
    }

    /// `values` must have a sum of 0.
    pub fn trend(&self, values: &[f64]) -> Trend {
        let (mut sums, mut along, mut slope_squares, mut squares) = ([0.0; 256], 0.0, 0.0, 0.0);
        for ((&code, slope), value) in self.codes.cells().iter().zip(&self.slopes).zip(values) {
            sums[usize::from(self.parts[usize::from(code)])] += value;
            (along, slope_squares) = (along + slope * value, slope_squares + slope * slope);
            squares += value * value;
        }
        let rows = values.len() as f64;
        let standardised =
            |sum: f64, count: f64| sum / (count * squares / rows).sqrt().max(f64::MIN_POSITIVE);
        let filled = || (0..256).filter(|&part| self.rows_by_part[part] > 0.0);
        let excess = |part: usize| standardised(sums[part], self.rows_by_part[part]).powi(2) - 1.0;
        let shape = (filled().map(excess).sum::<f64>() + 1.0).max(0.0);

        if self.codes.is_categorical() {
            let against_rest = |part: usize| {
                let count = self.rows_by_part[part];
                standardised(sums[part], count * (1.0 - count / rows))
            };
            let highest = filled()
                .filter(|&part| part > 0)
                .max_by(|&a, &b| against_rest(a).total_cmp(&against_rest(b)));
            let level = highest.filter(|&part| against_rest(part) >= CLEAR).map(|part| part as u8);
            let direction = if level.is_some() { Direction::Higher } else { Direction::Neither };
            return Trend { direction, level, strength: shape.sqrt() };
        }
        let z = if slope_squares > 1e-9 { standardised(along, slope_squares) } else { 0.0 };
        // A lopsided U has a trend too, but that is the lesser part of it. What the missing values tell has no bearing on that.
        let missing_values = self.rows_by_part[0];
        let of_missing = if missing_values > 0.0 {
            standardised(sums[0], missing_values * (1.0 - missing_values / rows)).powi(2)
        } else {
            0.0
        };
        let direction = match z.abs() >= CLEAR && 2.0 * z * z >= shape - of_missing {
            true if z > 0.0 => Direction::Higher,
            true => Direction::Lower,
            false => Direction::Neither,
        };
        Trend { direction, level: None, strength: shape.max(z * z - 1.0).sqrt() }
    }
}

impl Trend {
    /// Whether the column tells anything of the series by itself.
    pub fn is_clear(&self) -> bool {
        self.direction != Direction::Neither || self.strength >= 1.5 * CLEAR
    }
}
