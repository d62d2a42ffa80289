//! A series as a sum of cosines.
//!
//! That transform turns nearly any series with memory, a random walk included, into independent coefficients whose
//! sizes follow its spectrum.

use std::f64::consts::PI;
use std::sync::Arc;

use rustfft::num_complex::Complex;
use rustfft::{Fft, FftPlannerScalar};

/// The orthonormal cosine transform without its constant, by Makhoul's method.
pub(super) struct Cosine {
    fourier: Arc<dyn Fft<f64>>,
    /// Each frequency's [turn](Self::turns) is a coarse one times a fine one. A list of all would be as large as two series.
    coarse: Vec<Complex<f64>>,
    fine: Vec<Complex<f64>>,
}

const FINE_TURNS: usize = 4096;

impl Cosine {
    /// `None` if there are too few rows to say anything of a spectrum. Of a long series, up to one row in 64 is left off
    /// the end, since a length with small factors is several times as quick.
    pub fn new(rows: usize) -> Option<Self> {
        const FEWEST_ROWS: usize = 20;
        const LONG: usize = 4096;
        let step = if rows > LONG { 1 << (rows.ilog2() - 6) } else { 1 };
        (rows >= FEWEST_ROWS).then(|| Self::of_length(rows / step * step))
    }

    fn of_length(points: usize) -> Self {
        let length = (2.0 / points as f64).sqrt();
        let turn =
            |length, index: usize| Complex::from_polar(length, -PI * index as f64 / (2 * points) as f64);
        // SIMD would round differently on each kind of processor.
        Self {
            fourier: FftPlannerScalar::new().plan_fft_forward(points),
            coarse: (0..points).step_by(FINE_TURNS).map(|index| turn(1.0, index)).collect(),
            fine: (0..points.min(FINE_TURNS)).map(|index| turn(length, index)).collect(),
        }
    }

    /// For each frequency, the turn by half a row, with the factor that keeps a series' length.
    fn turns(&self) -> impl Iterator<Item = Complex<f64>> {
        (1..self.fourier.len()).map(|index| self.coarse[index / FINE_TURNS] * self.fine[index % FINE_TURNS])
    }

    /// From the slowest cosine to the quickest.
    pub fn coefficients(&self, series: &[f64]) -> Vec<f64> {
        let mut values = vec![Complex::ZERO; self.fourier.len()];
        self.positions().zip(series).for_each(|(position, value)| values[position] = value.into());
        self.fourier.process(&mut values);
        values[1..].iter().zip(self.turns()).map(|(value, turn)| (value * turn).re).collect()
    }

    pub fn series(&self, coefficients: &[f64]) -> Vec<f64> {
        let turned = coefficients.iter().zip(self.turns()).map(|(value, turn)| value * turn);
        let mut values: Vec<Complex<f64>> = [Complex::ZERO].into_iter().chain(turned).collect();
        self.fourier.process(&mut values);
        self.positions().map(|position| values[position].re).collect()
    }

    /// The even rows go in order, and then the odd ones backwards.
    fn positions(&self) -> impl Iterator<Item = usize> {
        let points = self.fourier.len();
        (0..points).map(move |row| if row % 2 == 0 { row / 2 } else { points - 1 - row / 2 })
    }
}

#[cfg(test)]
mod tests {
    use super::Cosine;

    /// The expected values are SciPy's `dct(series, norm="ortho")[1:]`.
    #[test]
    fn it_equals_scipys_and_is_undone() {
        let is_near =
            |a: &[f64], b: &[f64]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-7);
        let cases: [(&[f64], &[f64]); 2] = [
            (&[1.0, -2.0, 4.0, -3.0], &[0.989_537_63, -2.0, 5.002_081_09]),
            (&[1.0, -3.0, 2.0], &[-std::f64::consts::FRAC_1_SQRT_2, 3.674_234_61]),
        ];
        for (series, expected) in cases {
            let cosine = Cosine::of_length(series.len());
            assert!(is_near(&cosine.coefficients(series), expected));
            assert!(is_near(&cosine.series(&cosine.coefficients(series)), series));
        }
    }

    #[test]
    fn a_long_cosine_has_one_coefficient() {
        let (points, frequency) = (10_240, 9000);
        let angle = |row: usize| std::f64::consts::PI * frequency as f64 * (row as f64 + 0.5) / points as f64;
        let series = Vec::from_iter((0..points).map(|row| angle(row).cos()));
        for (coefficient, at) in Cosine::of_length(points).coefficients(&series).into_iter().zip(1..) {
            let expected = if at == frequency { (points as f64 / 2.0).sqrt() } else { 0.0 };
            assert!((coefficient - expected).abs() < 1e-7, "{at}");
        }
    }
}
