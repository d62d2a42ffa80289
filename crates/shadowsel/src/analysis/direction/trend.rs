//! How one column goes with one series.

use shadowsel_core::Codes;
use shadowsel_report::Direction;
use shadowsel_scan::normal_scores;

use crate::strata::centred;

/// A trend of fewer standard errors may have its sign by chance.
pub(super) const CLEAR: f64 = 2.5;
const RANGES: usize = 5;
/// A level of so many rows gets half the credit for standing out. A few rare events would otherwise decide.
const ROWS_FOR_HALF: f64 = 30.0;
/// The part of the missing values, and that of the levels that are too small to name.
const MISSING: usize = 0;
const SMALL_LEVELS: u8 = 255;

#[derive(Debug, Clone, Copy)]
pub(super) struct Trend {
    /// Of its values, in the rows that have one.
    pub direction: Direction,
    /// The code of the level that stands out, if the column is a category.
    pub level: Option<u8>,
    /// The root of the larger of two chi-square statistics, for a trend and for any shape, less its mean by chance.
    pub strength: f64,
    /// The evidence that its values tell something, and that being missing does, each in standard errors.
    pub of_values: f64,
    pub of_missing: f64,
}

/// A column, ready to be held against any series with these strata.
pub(super) struct Profile<'a> {
    codes: &'a Codes,
    /// Each row's normal score less its stratum's mean, which is what a trend follows. A missing value has 0.
    slopes: Vec<f64>,
    /// Each code's range or level.
    parts: [u8; 256],
    rows_by_part: [f64; 256],
    nameable: &'a [bool; 256],
}

impl<'a> Profile<'a> {
    pub fn new(codes: &'a Codes, nameable: &'a [bool; 256], strata: &[usize]) -> Self {
        let counts = codes.counts();
        let present: usize = counts[1..].iter().sum();
        // Scores of a few evenly spread ranks serve as a table of normal quantiles.
        let quantiles = normal_scores(&Vec::from_iter((0..256).map(f64::from)));
        let distinct = counts[1..].iter().filter(|&&count| count > 0).count();
        let (mut scores, mut parts, mut below) = ([0.0; 256], [0; 256], 0);
        for code in (1..256).filter(|&code| counts[code] > 0) {
            let middle = below + counts[code] / 2;
            scores[code] = quantiles[middle * quantiles.len() / present];
            parts[code] = match codes.is_categorical() {
                true if distinct > 2 && counts[code] < 5 => SMALL_LEVELS,
                false if distinct > RANGES => (1 + middle * RANGES / present) as u8,
                _ => code as u8,
            };
            below += counts[code];
        }
        let mut rows_by_part = [0.0; 256];
        counts.iter().zip(parts).for_each(|(&count, part)| rows_by_part[usize::from(part)] += count as f64);
        let is_present = || codes.cells().iter().map(|&code| f64::from(code != Codes::MISSING));
        let weights: Option<Vec<f64>> = (present < codes.rows()).then(|| is_present().collect());
        let slopes = codes.cells().iter().map(|&code| scores[usize::from(code)]).collect();
        let mut slopes = centred(slopes, weights.as_deref(), strata);
        slopes.iter_mut().zip(is_present()).for_each(|(slope, is_present)| *slope *= is_present);
        Self { codes, slopes, parts, rows_by_part, nameable }
    }

    /// `values` must have a sum of 0.
    pub fn trend(&self, values: &[f64]) -> Trend {
        let (mut sums, mut along, mut slope_squares, mut squares) = ([0.0; 256], 0.0, 0.0, [0.0; 2]);
        for ((&code, slope), value) in self.codes.cells().iter().zip(&self.slopes).zip(values) {
            sums[usize::from(self.parts[usize::from(code)])] += value;
            (along, slope_squares) = (along + slope * value, slope_squares + slope * slope);
            squares[usize::from(code != Codes::MISSING)] += value * value;
        }
        let (rows, missing) = (values.len() as f64, self.rows_by_part[MISSING]);
        let (present, in_errors) =
            (
                rows - missing,
                |sum: f64, variance: f64| if variance > 1e-12 { sum / variance.sqrt() } else { 0.0 },
            );
        let of_missing =
            in_errors(sums[MISSING], missing * present / rows * (squares[0] + squares[1]) / rows).abs();

        // The rest is about the rows that have a value, around their own mean.
        let mean = -sums[MISSING] / present.max(1.0);
        let variance = squares[1] / present.max(1.0) - mean * mean;
        let filled = || (1..256).filter(|&part| self.rows_by_part[part] > 0.0);
        let excess = |part: usize| sums[part] - mean * self.rows_by_part[part];
        let chi_square: f64 =
            filled().map(|part| in_errors(excess(part), self.rows_by_part[part] * variance).powi(2)).sum();
        let degrees = filled().count().saturating_sub(1) as f64;
        let (shape, of_shape) = ((chi_square - degrees).max(0.0), as_standard_errors(chi_square, degrees));
        let sign = |z: f64| if z > 0.0 { Direction::Higher } else { Direction::Lower };
        let with_missing = |values: f64| (values + (of_missing * of_missing - 1.0).max(0.0)).sqrt();

        if self.codes.is_categorical() {
            let against_rest = |part: usize| {
                let count = self.rows_by_part[part];
                in_errors(excess(part), count * (1.0 - count / present) * variance)
            };
            // Each of two levels stands out as much as the other, and the higher one is named.
            let credit = |&part: &usize| match degrees == 1.0 {
                true => against_rest(part),
                false => against_rest(part).powi(2) / (1.0 + ROWS_FOR_HALF / self.rows_by_part[part]),
            };
            let level =
                filled().filter(|&part| self.nameable[part]).max_by(|a, b| credit(a).total_cmp(&credit(b)));
            let level = level.filter(|&part| degrees == 1.0 || against_rest(part).abs() >= CLEAR);
            let direction = level.map_or(Direction::Neither, |part| sign(against_rest(part)));
            let level = level.map(|part| part as u8);
            return Trend {
                direction,
                level,
                strength: with_missing(shape),
                of_values: of_shape,
                of_missing,
            };
        }
        let z = in_errors(along, slope_squares * variance);
        // A lopsided U has a trend too, but that is the lesser part of it.
        let has_trend = degrees == 1.0 || (z.abs() >= CLEAR && 2.0 * z * z >= shape);
        Trend {
            direction: if has_trend { sign(z) } else { Direction::Neither },
            level: None,
            strength: with_missing(shape.max(z * z - 1.0)),
            of_values: z.abs().max(of_shape),
            of_missing,
        }
    }
}

/// The size of a normal statistic that is as surprising, after Wilson and Hilferty.
fn as_standard_errors(chi_square: f64, degrees: f64) -> f64 {
    let variance = 2.0 / (9.0 * degrees);
    match degrees {
        ..=1.0 => chi_square.sqrt(),
        _ => ((chi_square / degrees).cbrt() - 1.0 + variance) / variance.sqrt(),
    }
}

impl Trend {
    /// Whether the column tells anything of the series by itself.
    pub fn is_clear(&self) -> bool {
        self.of_values.max(self.of_missing) >= CLEAR
    }
}
