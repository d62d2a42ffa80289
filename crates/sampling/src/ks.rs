//! The two-sided, two-sample Kolmogorov-Smirnov test.
//!
//! Merging samples of sizes m and n in order is a path from (0, 0) to (m, n). At (i, j) their
//! distribution functions differ by |i·n − j·m| / (m·n), and D is the largest such gap.

use std::f64::consts::PI;

use crate::error::{SamplingError, check_count};

/// The most lattice points for which the p-value is exact.
const EXACT_POINTS: u64 = 100_000_000;

/// The result of [`ks_test`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KsTest {
    statistic: f64,
    p_value: f64,
}

impl KsTest {
    /// D: the largest difference between the two empirical distribution functions.
    pub fn statistic(&self) -> f64 {
        self.statistic
    }

    /// The chance of at least this D, were both samples from one continuous distribution.
    pub fn p_value(&self) -> f64 {
        self.p_value
    }
}

/// Tests whether two samples come from one distribution (two-sided).
///
/// The p-value is exact while the sizes multiply to at most 10⁸. Beyond, it is Kolmogorov's limit
/// with a finite-size correction, which is rough in the far tail. As in SciPy, ties make the
/// p-value conservative.
pub fn ks_test(first: &[f64], second: &[f64]) -> Result<KsTest, SamplingError> {
    let sorted = |values: &[f64], sample| {
        check_count("values in a sample", values.len())?;
        if let Some(index) = values.iter().position(|value| value.is_nan()) {
            return Err(SamplingError::NotANumber { sample, index });
        }
        let mut values = values.to_vec();
        values.sort_unstable_by(f64::total_cmp);
        Ok(values)
    };
    let distance = Distance::between(&sorted(first, "first")?, &sorted(second, "second")?);
    Ok(KsTest { statistic: distance.statistic(), p_value: distance.p_value() })
}

/// D as a whole number, so that the exact test compares with no rounding.
pub(crate) struct Distance {
    m: u64,
    n: u64,
    widest: u64,
}

impl Distance {
    /// Both samples must be sorted.
    pub(crate) fn between(first: &[f64], second: &[f64]) -> Self {
        let (m, n) = (first.len() as u64, second.len() as u64);
        let (mut i, mut j, mut widest) = (0, 0, 0);
        while i < first.len() && j < second.len() {
            let next = first[i].min(second[j]);
            i += first[i..].iter().take_while(|&&value| value == next).count();
            j += second[j..].iter().take_while(|&&value| value == next).count();
            widest = widest.max((i as u64 * n).abs_diff(j as u64 * m));
        }
        Self { m: m.max(n), n: m.min(n), widest }
    }

    fn statistic(&self) -> f64 {
        self.widest as f64 / (self.m * self.n) as f64
    }

    fn effective_size(&self) -> f64 {
        (self.m * self.n) as f64 / (self.m + self.n) as f64
    }

    /// D on the scale of Kolmogorov's distribution.
    pub(crate) fn scaled(&self) -> f64 {
        self.statistic() * self.effective_size().sqrt()
    }

    pub(crate) fn p_value(&self) -> f64 {
        if self.widest == 0 {
            1.0
        } else if self.m * self.n <= EXACT_POINTS {
            self.exact_p_value()
        } else {
            // Vrbik's (2018) correction for a finite sample.
            let (z, size) = (self.scaled(), self.effective_size());
            kolmogorov_tail(z + 1.0 / (6.0 * size.sqrt()) + (z - 1.0) / (4.0 * size))
        }
    }

    /// The share of paths to (i, j) that have met the gap is 1 outside the band, and inside it
    /// (i·P(i − 1, j) + j·P(i, j − 1)) / (i + j). Nothing is subtracted, so tiny p-values keep
    /// their digits (Viehmann, 2021).
    fn exact_p_value(&self) -> f64 {
        let Self { m, n, widest } = *self;
        let mut met = vec![1.0; n as usize + 1];
        let mut start = 0;
        for i in 0..=m {
            while start * m + widest <= i * n {
                met[start as usize] = 1.0;
                start += 1;
            }
            let mut before = 1.0;
            for j in start..=n.min((i * n + widest - 1) / m) {
                let share = i as f64 / (i + j) as f64;
                let cell = &mut met[j as usize];
                *cell = if i == 0 { 0.0 } else { share * *cell + (1.0 - share) * before };
                before = *cell;
            }
        }
        met[n as usize].min(1.0)
    }
}

/// Each of the two series is at full precision after six terms on its side of 1.
fn kolmogorov_tail(z: f64) -> f64 {
    let terms = (1..=6).map(f64::from);
    if z <= 0.0 {
        1.0
    } else if z < 1.0 {
        let term = |k: f64| (-((2.0 * k - 1.0) * PI / z).powi(2) / 8.0).exp();
        1.0 - (2.0 * PI).sqrt() / z * terms.map(term).sum::<f64>()
    } else {
        let term = |k: f64| (if k % 2.0 == 1.0 { 2.0 } else { -2.0 }) * (-2.0 * (k * z).powi(2)).exp();
        terms.map(term).sum()
    }
}
