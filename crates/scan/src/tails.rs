//! From sums to scores.

use statrs::function::gamma::ln_gamma;

/// The upper tail of a chi-square distribution. It is taken as a logarithm throughout, since the p-value of a
/// strong column is far too small for a float.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ChiSquare {
    half_degrees: f64,
    ln_gamma: f64,
}

impl ChiSquare {
    pub fn new(degrees: usize) -> Self {
        let half_degrees = degrees as f64 / 2.0;
        Self { half_degrees, ln_gamma: if degrees == 0 { 0.0 } else { ln_gamma(half_degrees) } }
    }

    pub fn degrees(&self) -> f64 {
        2.0 * self.half_degrees
    }

    /// A number that the [score](Self::score) never exceeds, at almost no cost.
    pub fn score_bound(&self, statistic: f64) -> f64 {
        // With two degrees of freedom the score is half of the statistic, and with more it is less.
        if self.half_degrees < 1.0 { 0.6 * statistic + 1.0 } else { 0.51 * statistic }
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

/// The square of a standardised sum, shrunk where the sum's skewness makes such a value likelier than a normal one.
///
/// A rare flag meets a rare class like a Poisson count, so this is that count's deviance. Without it, chance
/// meetings of the two would outscore real effects in other columns.
pub(crate) fn shrunk_square(z: f64, skewness: f64) -> f64 {
    const NEGLIGIBLE: f64 = 1e-3;
    let excess = z * skewness;
    if excess < NEGLIGIBLE {
        return z * z;
    }
    2.0 * ((1.0 + excess) * excess.ln_1p() - excess) / (skewness * skewness)
}
