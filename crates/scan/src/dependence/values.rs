//! Arithmetic on a number for each row.

/// The values with mean 0 and mean square 1, unless they are all equal.
pub fn standardised(mut values: Vec<f64>) -> Vec<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
    let deviation = (dot(&values, &values) / values.len() as f64).sqrt();
    let scale = if deviation > 1e-9 * mean.abs() { deviation.recip() } else { 0.0 };
    values.iter_mut().for_each(|value| *value *= scale);
    values
}

/// What least squares on `other` leaves of the values.
pub fn residuals(values: &[f64], other: &[f64]) -> Vec<f64> {
    let slope = dot(values, other) / dot(other, other).max(f64::MIN_POSITIVE);
    values.iter().zip(other).map(|(value, other)| value - slope * other).collect()
}

/// The sum of the products.
pub fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}
