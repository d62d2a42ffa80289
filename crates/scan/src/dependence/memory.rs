//! Whether series remember their past, by autocorrelation, seasons, trends or random walks, and how far that misleads.

use std::ops::Range;

use super::cosine::Cosine;
use super::inflation::Inflation;
use super::values::{dot, residuals};
use crate::tails::ChiSquare;

/// One coefficient says little of its own size, so the first band holds this many.
const FIRST_BAND: usize = 7;

/// How a series resembles its past.
pub struct Memory {
    transform: Cosine,
    target: Vec<f64>,
    p_value: f64,
}

impl Memory {
    /// From standardised values, if there are enough.
    pub fn of(target: &[f64]) -> Option<Self> {
        let transform = Cosine::new(target.len())?;
        let target = transform.coefficients(target);
        let mean_square = (dot(&target, &target) / target.len() as f64).max(1e-100);
        let of_trend = ChiSquare::new(1).score(target[0].powi(2) / mean_square);
        // Fisher's test. By its phase, a season's energy falls on either of two neighbouring cosines.
        let highest = target.windows(2).map(|pair| dot(pair, pair)).fold(0.0, f64::max);
        let of_season = highest / mean_square / 2.0 - (target.len() as f64).ln();
        let p_value = (3.0 * (-of_trend.max(of_season).max(unevenness(&target))).exp()).min(1.0);
        Some(Self { transform, target, p_value })
    }

    /// The chance that white noise would show so much memory, of a trend, of a season or of any other kind.
    pub fn p_value(&self) -> f64 {
        self.p_value
    }

    /// Whether a plain test would find the two series correlated, at a level of about 0.01.
    pub fn goes_with(&self, other: &Self) -> bool {
        const CLEAR: f64 = 2.5;
        let (a, b) = (&self.target, &other.target);
        a.len() as f64 * dot(a, b).powi(2) > CLEAR * CLEAR * dot(a, a) * dot(b, b)
    }

    /// How many times too small the variance of a plain test of these standardised values is, if clearly so. It is
    /// right if the column is white, or has only the memory that the target's effect on it brings.
    pub fn inflation(&self, column: &[f64]) -> Option<f64> {
        /// Where one cosine is more of the target than this, any memory of the column's could pass for such an effect.
        const MOST_LEVERAGE: f64 = 1.0 / 3.0;
        let (column, target) = (self.transform.coefficients(column), &self.target);
        let of_column = inflation(&column, target).if_clear()?;
        let most = MOST_LEVERAGE * dot(target, target);
        if target.iter().any(|value| value * value > most) {
            return Some(of_column);
        }
        Some(inflation(&residuals(&column, target), target).if_clear()?.min(of_column))
    }
}

/// Whether a column that follows a pattern, such as a step, a trend or a cycle, acts on a target beyond doubt. A whitened
/// test cannot show that, since such a column has only a few cosines. Least squares can, with the variance that its
/// `errors` have at those frequencies. But a random walk's cannot be measured: its slowest cosines dwarf the next.
pub fn acts_beyond_errors(column: &[f64], target: &[f64], errors: &[f64]) -> bool {
    const SLOW: usize = 15;
    const MOST_FALL: f64 = 3.0;
    /// Student's t with 14 degrees of freedom exceeds this once in 500 times.
    const CLEAR: f64 = 3.8;
    let Some(transform) = Cosine::new(target.len()).filter(|_| target.len() > 3 * SLOW) else { return false };
    let [column, target, errors] = [column, target, errors].map(|series| transform.coefficients(series));
    let energy = |series: &[f64], band: Range<usize>| dot(&series[band.clone()], &series[band]);
    let mean_square = |band: Range<usize>| energy(&errors, band.clone()) / band.len() as f64;
    let is_slow = energy(&column, 0..FIRST_BAND) > 0.25 * dot(&column, &column);
    let is_like_a_walk = mean_square(0..FIRST_BAND) > MOST_FALL * mean_square(FIRST_BAND..3 * SLOW);
    let variance: f64 = bands(column.len(), SLOW)
        .into_iter()
        .map(|band| energy(&column, band.clone()) * mean_square(band))
        .sum();
    !(is_slow && is_like_a_walk) && dot(&column, &target).powi(2) > CLEAR * CLEAR * variance
}

/// −ln p by Bartlett's test that all octaves have one variance. Only an excess counts, since a lack misleads no test.
fn unevenness(coefficients: &[f64]) -> f64 {
    let bands = bands(coefficients.len(), 1);
    let energies = relative_energies(coefficients, &bands).into_iter().map(|energy| energy.max(1.0));
    let divergence = |(band, energy): (&Range<usize>, f64)| band.len() as f64 * (energy - 1.0 - energy.ln());
    let statistic: f64 = bands.iter().zip(energies).map(divergence).sum();
    ChiSquare::new(bands.len().div_ceil(2)).score(statistic)
}

/// Bands of frequencies, each about twice as wide as the one before.
fn bands(count: usize, first: usize) -> Vec<Range<usize>> {
    let next = |band: &Range<usize>| {
        (band.end < count).then(|| band.end..if 3 * band.end < count { 2 * band.end + 1 } else { count })
    };
    std::iter::successors(Some(0..first), next).collect()
}

/// The mean square in each band, over that of all.
fn relative_energies(coefficients: &[f64], bands: &[Range<usize>]) -> Vec<f64> {
    let mean_square = |part: &[f64]| (dot(part, part) / part.len() as f64).max(f64::MIN_POSITIVE);
    let overall = mean_square(coefficients);
    bands.iter().map(|band| mean_square(&coefficients[band.clone()]) / overall).collect()
}

/// How much more the sum of products of two series varies than it would if one were white. Bands measure that
/// steadily, and neighbouring frequencies show a season that both have.
fn inflation(errors: &[f64], other: &[f64]) -> Inflation {
    let (bands, count) = (bands(errors.len(), FIRST_BAND), errors.len() as f64);
    let (mut by_bands, mut variance) = (0.0, 0.0);
    let energies = relative_energies(errors, &bands).into_iter().zip(relative_energies(other, &bands));
    for (band, (of_errors, of_other)) in bands.iter().zip(energies) {
        let share = of_other * band.len() as f64 / count;
        by_bands += share * of_errors;
        variance += 2.0 * share * share / band.len() as f64;
    }
    let of_neighbours = |(errors, other): (&[f64], &[f64])| dot(errors, errors) * dot(other, other) / 4.0;
    let weighted: f64 = errors.windows(2).zip(other.windows(2)).map(of_neighbours).sum();
    let by_neighbours = count * weighted / (dot(errors, errors) * dot(other, other)).max(1e-100);
    Inflation { factor: by_bands.max(by_neighbours), standard_error: variance.sqrt() }
}
