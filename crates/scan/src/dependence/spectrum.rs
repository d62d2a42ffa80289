//! How large a series' cosine coefficients are, from the slowest to the quickest.

/// A season's peak is as wide as this on each side, and so many times as high as the spectrum around it.
const PEAK_WIDTH: usize = 4;
const PEAK_HEIGHT: f64 = 3.0;

pub(super) struct Spectrum {
    /// The mean square to expect of each coefficient: that of its neighbours, or of the nearest few in a peak.
    pub powers: Vec<f64>,
    /// The coefficients that make the peaks.
    peaks: Vec<usize>,
}

impl Spectrum {
    pub fn of(coefficients: &[f64]) -> Self {
        let mut totals = vec![0.0];
        coefficients.iter().for_each(|value| totals.push(totals[totals.len() - 1] + value * value));
        let mean_near = |index: usize, reach: usize| {
            let (start, end) = (index.saturating_sub(reach), coefficients.len().min(index + reach + 1));
            (totals[end] - totals[start]) / (end - start) as f64
        };
        let least = 1e-12 * totals[coefficients.len()] / coefficients.len() as f64 + f64::MIN_POSITIVE;
        let (mut powers, mut peaks) = (Vec::new(), Vec::new());
        for (index, value) in coefficients.iter().enumerate() {
            let around = mean_near(index, ((index + 1) / 3).max(2));
            let here = mean_near(index, PEAK_WIDTH.min(index + 1));
            let is_in_a_peak = here > PEAK_HEIGHT * around;
            powers.push(if is_in_a_peak { here } else { around }.max(least));
            peaks.extend((is_in_a_peak && value * value > PEAK_HEIGHT * around).then_some(index));
        }
        Self { powers, peaks }
    }

    /// Zeroes the peaks and their slopes. A season leaks into those, with signs that any other of its length shares.
    pub fn remove_seasons(&self, coefficients: &mut [f64]) {
        for &peak in &self.peaks {
            let end = coefficients.len().min(peak + 2 * PEAK_WIDTH + 1);
            coefficients[peak.saturating_sub(2 * PEAK_WIDTH)..end].fill(0.0);
        }
    }
}
