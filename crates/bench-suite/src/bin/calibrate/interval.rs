//! Means and shares, with 95% confidence intervals.

use std::fmt;

use statrs::distribution::{Beta, ContinuousCDF, StudentsT};

const FEWEST_FOR_AN_INTERVAL: usize = 10;

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// With Student's interval, unless all values are the same, or too few for their spread to mean much.
pub fn mean_with_interval(values: &[f64], decimals: usize, unit: &str) -> String {
    let (mean, count) = (mean(values), values.len() as f64);
    let varies = values.iter().any(|&value| value != values[0]);
    match StudentsT::new(0.0, 1.0, count - 1.0) {
        Ok(student) if varies && values.len() >= FEWEST_FOR_AN_INTERVAL => {
            let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
            let half_width = student.inverse_cdf(0.975) * (variance / count).sqrt();
            format!("{mean:.decimals$}{unit} ± {half_width:.decimals$}")
        }
        _ if !varies && values[0].fract() == 0.0 => format!("{}{unit}", values[0]),
        _ => format!("{mean:.decimals$}{unit}"),
    }
}

/// In how many of some runs a thing happened.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub count: usize,
    pub total: usize,
}

impl Share {
    /// Clopper and Pearson's exact interval. It reaches 0 or 1 where a beta distribution would have a shape of 0.
    pub fn interval(self) -> (f64, f64) {
        let (yes, no) = (self.count as f64, (self.total - self.count) as f64);
        let low = Beta::new(yes, no + 1.0).map_or(0.0, |beta| beta.inverse_cdf(0.025));
        let high = Beta::new(yes + 1.0, no).map_or(1.0, |beta| beta.inverse_cdf(0.975));
        (low, high)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (share, (low, high)) = (self.count as f64 / self.total as f64, self.interval());
        write!(out, "{:.1}% ({:.1}–{:.1})", 100.0 * share, 100.0 * low, 100.0 * high)
    }
}
