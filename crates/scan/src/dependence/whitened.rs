//! A test of two series that allows for the memory of both.
//!
//! Dividing a series' cosine coefficients by their expected sizes leaves white noise, on which a plain test holds. That
//! works for trends and random walks, where blocks do not.

use super::contrasts::Contrast;
use super::cosine::Cosine;
use super::spectrum::Spectrum;
use super::values::{dot, standardised};
use crate::tails::ChiSquare;

/// A longer series is tested on evenly spaced rows.
const MOST_ROWS: usize = 65_536;

/// How a series is evened out.
#[derive(Clone, Copy)]
enum Filter {
    /// Whitens it, removes its seasons, and cuts it off at one standard deviation, since whitening turns each jump into a spike.
    Clipped,
    /// Leaves the slow swings some more weight, for an effect that shows mostly in those.
    Gentle,
}

const FILTERS: [Filter; 2] = [Filter::Clipped, Filter::Gentle];

/// A contrast after each of the [`FILTERS`], by frequency and by row.
struct Filtered {
    share: f64,
    views: [(Vec<f64>, Vec<f64>); 2],
}

/// Tests columns against some targets, in the order of their rows.
pub struct WhitenedTest {
    transform: Cosine,
    stride: usize,
    targets: Vec<Filtered>,
    /// Each row's period. Rows of one period may depend on each other in any way.
    periods: Vec<u32>,
}

impl WhitenedTest {
    /// From each target's standardised values and each row's period, if there are enough rows.
    pub fn new(targets: &[Vec<f64>], periods: &[u32]) -> Option<Self> {
        // An even stride would see only half of a season's phases.
        let stride = periods.len().div_ceil(MOST_ROWS) | 1;
        let periods: Vec<u32> = periods.iter().copied().step_by(stride).collect();
        let mut test = Self { transform: Cosine::new(periods.len())?, stride, targets: Vec::new(), periods };
        for contrast in targets.iter().flat_map(|values| Contrast::trend_and_bend(values.clone())) {
            let share = contrast.share / targets.len() as f64;
            test.targets.push(test.filtered(&Contrast { share, ..contrast }));
        }
        Some(test)
    }

    /// The weighted harmonic mean of the p-values of all of a column's contrasts with all of the targets'.
    pub fn p_value(&self, contrasts: &[Contrast]) -> f64 {
        let mut sum = 0.0;
        for column in contrasts.iter().map(|contrast| self.filtered(contrast)) {
            for target in &self.targets {
                let scores = column.views.iter().zip(&target.views).map(|(a, b)| self.score(a, b).exp());
                sum += column.share * target.share * scores.sum::<f64>() / FILTERS.len() as f64;
            }
        }
        sum.recip().min(1.0)
    }

    fn filtered(&self, contrast: &Contrast) -> Filtered {
        let values: Vec<f64> = contrast.values.iter().copied().step_by(self.stride).collect();
        let coefficients = self.transform.coefficients(&values);
        let spectrum = Spectrum::of(&coefficients);
        let over = |exponent: f64| {
            Vec::from_iter(
                coefficients.iter().zip(&spectrum.powers).map(|(value, power)| value / power.powf(exponent)),
            )
        };
        let view = |filter| match filter {
            Filter::Clipped => {
                let mut white = over(0.5);
                spectrum.remove_seasons(&mut white);
                let white = standardised(self.transform.series(&white));
                let clipped = standardised(white.iter().map(|value| value.clamp(-1.0, 1.0)).collect());
                (self.transform.coefficients(&clipped), clipped)
            }
            Filter::Gentle => {
                let coefficients = over(0.3);
                let series = self.transform.series(&coefficients);
                (coefficients, series)
            }
        };
        Filtered { share: contrast.share, views: FILTERS.map(view) }
    }

    /// −ln p of the sum of two series' products. A few frequencies may carry that sum, as a season does. So may a few
    /// periods, as when both series jump between subjects. Its variance is the larger that either view shows.
    fn score(&self, column: &(Vec<f64>, Vec<f64>), target: &(Vec<f64>, Vec<f64>)) -> f64 {
        let by_frequency = Vec::from_iter(column.0.iter().zip(&target.0).map(|(a, b)| a * b));
        let mut by_period = vec![0.0; self.periods.iter().max().map_or(0, |&last| last as usize + 1)];
        for ((&period, a), b) in self.periods.iter().zip(&column.1).zip(&target.1) {
            by_period[period as usize] += a * b;
        }
        let variance = variance_of_sum(&by_frequency).max(variance_of_sum(&by_period));
        ChiSquare::new(1).score(by_frequency.iter().sum::<f64>().powi(2) / variance.max(f64::MIN_POSITIVE))
    }
}

/// The sum of the squares, or Newey and West's variance if that is larger. Neighbouring terms go together, since whitening
/// spreads a jump over several rows, and a season over several frequencies.
fn variance_of_sum(terms: &[f64]) -> f64 {
    const WINDOW: usize = 4;
    let mean = terms.iter().sum::<f64>() / terms.len() as f64;
    let square = |window: &[f64]| (window.iter().sum::<f64>() - WINDOW as f64 * mean).powi(2);
    dot(terms, terms).max(terms.windows(WINDOW).map(square).sum::<f64>() / WINDOW as f64)
}
