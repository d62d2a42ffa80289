//! From sums to scores.

use std::array::from_fn;
use std::sync::OnceLock;

use statrs::function::gamma::ln_gamma;

/// The upper tail of a chi-square distribution. It is taken as a logarithm throughout, since the p-value of a
/// strong column is far too small for a float.
#[derive(Debug, Clone, Copy)]
pub struct ChiSquare {
    half_degrees: f64,
    ln_gamma: f64,
}

impl ChiSquare {
    /// With so many degrees of freedom.
    pub fn new(degrees: usize) -> Self {
        let half_degrees = degrees as f64 / 2.0;
        Self { half_degrees, ln_gamma: if degrees == 0 { 0.0 } else { ln_gamma(half_degrees) } }
    }

    pub(crate) fn degrees(&self) -> f64 {
        2.0 * self.half_degrees
    }

    /// −ln of the chance of a statistic at least this high. Without degrees of freedom there is no test, and it is 0.
    pub fn score(&self, statistic: f64) -> f64 {
        const PRECISION: f64 = 1e-6;
        let (a, x) = (self.half_degrees, statistic / 2.0);
        if a == 0.0 || x <= 0.0 {
            return 0.0;
        }
        let ln_density = a * x.ln() - x - self.ln_gamma;
        if x < a + 1.0 {
            // The series of the lower incomplete gamma function.
            let (mut term, mut sum, mut divisor) = (1.0 / a, 1.0 / a, a);
            while term > PRECISION * sum {
                divisor += 1.0;
                term *= x / divisor;
                sum += term;
            }
            return -(-sum * ln_density.exp()).ln_1p();
        }
        // Legendre's continued fraction for the upper one, by Lentz's method.
        let mut offset = x + 1.0 - a;
        let (mut fraction, mut above, mut below, mut step) = (offset, offset, 0.0, 0.0);
        loop {
            step += 1.0;
            offset += 2.0;
            let numerator = step * (a - step);
            below = 1.0 / (offset + numerator * below);
            above = offset + numerator / above;
            fraction *= above * below;
            if (above * below - 1.0).abs() <= PRECISION {
                return fraction.ln() - ln_density;
            }
        }
    }
}

/// The same tail from a table, since a scan takes millions. It is within about 1e-5 of the exact score.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TabulatedChiSquare {
    exact: &'static ChiSquare,
    /// The scores at evenly spaced roots of the statistic, in which they are smooth even near 0.
    table: &'static [f64],
}

impl TabulatedChiSquare {
    const STEPS_A_UNIT: f64 = 128.0;
    /// The levels of a category times the classes.
    const MOST_DEGREES: usize = 256 * 16;

    pub fn new(degrees: usize) -> Self {
        type Entry = OnceLock<(ChiSquare, Vec<f64>)>;
        static TABLES: [Entry; TabulatedChiSquare::MOST_DEGREES] =
            [const { OnceLock::new() }; TabulatedChiSquare::MOST_DEGREES];
        let (exact, table) = TABLES[degrees].get_or_init(|| {
            // By chance, a root is seldom more than a unit or two above that of the degrees.
            let (exact, steps) =
                (ChiSquare::new(degrees), (degrees.isqrt() + 6) * Self::STEPS_A_UNIT as usize);
            (exact, (0..steps).map(|step| exact.score((step as f64 / Self::STEPS_A_UNIT).powi(2))).collect())
        });
        Self { exact, table }
    }

    pub fn degrees(&self) -> f64 {
        self.exact.degrees()
    }

    #[inline]
    pub fn score(&self, statistic: f64) -> f64 {
        let position = statistic.max(0.0).sqrt() * Self::STEPS_A_UNIT;
        let step = position as u32;
        match self.table.get(step as usize..) {
            Some([below, above, ..]) => below + (position - f64::from(step)) * (above - below),
            _ => self.exact.score(statistic),
        }
    }
}

/// Up to this product of a sum and its skewness, the first terms of a series give five digits, and spare a logarithm.
const SMALL: f64 = 0.25;
const SERIES: [f64; 6] = [1.0, -1.0 / 3.0, 1.0 / 6.0, -1.0 / 10.0, 1.0 / 15.0, -1.0 / 21.0];

/// [`shrunk_square`] in each lane.
#[inline(always)]
pub(crate) fn shrunk_squares<const N: usize>(z: [f32; N], skewness: [f32; N]) -> [f32; N] {
    let excess: [f32; N] = from_fn(|lane| (z[lane] * skewness[lane]).max(0.0));
    let series =
        |excess: f32| SERIES.iter().rev().fold(0.0, |sum, &coefficient| sum * excess + coefficient as f32);
    let mut squares = from_fn(|lane| z[lane] * z[lane] * series(excess[lane]));
    if excess.iter().fold(false, |any, &excess| any | (excess >= SMALL as f32)) {
        for lane in (0..N).filter(|&lane| excess[lane] >= SMALL as f32) {
            squares[lane] = shrunk_square(z[lane].into(), skewness[lane].into()) as f32;
        }
    }
    squares
}

/// The square of a standardised sum, shrunk where the sum's skewness makes such a value likelier than a normal one.
///
/// A rare flag meets a rare class like a Poisson count, so this is that count's deviance. Without it, chance
/// meetings of the two would outscore real effects in other columns.
#[inline]
pub fn shrunk_square(z: f64, skewness: f64) -> f64 {
    let excess = (z * skewness).max(0.0);
    if excess < SMALL {
        return z * z * SERIES.iter().rev().fold(0.0, |sum, coefficient| sum * excess + coefficient);
    }
    2.0 * ((1.0 + excess) * excess.ln_1p() - excess) / (skewness * skewness)
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ChiSquared, ContinuousCDF};

    use super::*;

    #[test]
    fn the_table_is_the_tail() {
        for degrees in [1, 2, 5, 60, 3825] {
            let (ours, theirs) = (TabulatedChiSquare::new(degrees), ChiSquared::new(degrees as f64).unwrap());
            for statistic in (0..300).map(|step| 0.37 * f64::from(step) + 0.9 * (degrees - 1) as f64) {
                assert!(
                    (ours.score(statistic) + theirs.sf(statistic).ln()).abs() < 1e-4,
                    "{degrees} {statistic}"
                );
            }
        }
    }

    #[test]
    fn the_series_is_a_poisson_counts_deviance() {
        for count in [401.0_f64, 450.0, 499.0, 501.0, 900.0] {
            let deviance = 2.0 * (count * (count / 400.0).ln() - (count - 400.0));
            assert!((shrunk_square((count - 400.0) / 20.0, 1.0 / 20.0) / deviance - 1.0).abs() < 2e-5);
        }
    }
}
