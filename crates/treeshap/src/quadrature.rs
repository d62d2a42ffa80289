/// Points `t` and weights `w` on [0, 1] that integrate polynomials of degree below `2 * count` exactly.
pub(crate) fn gauss_legendre(count: usize) -> Vec<(f64, f64)> {
    const NEWTON_STEPS: usize = 8;
    (0..count)
        .map(|index| {
            let mut x = (std::f64::consts::PI * (index as f64 + 0.75) / (count as f64 + 0.5)).cos();
            // Platforms round a cosine differently; all agree on it at this coarser precision.
            x = (x * 1e9).round() / 1e9;
            for _ in 0..NEWTON_STEPS {
                let (value, slope) = legendre(count, x);
                x -= value / slope;
            }
            let (_, slope) = legendre(count, x);
            ((1.0 - x) / 2.0, 1.0 / ((1.0 - x * x) * slope * slope))
        })
        .collect()
}

/// The Legendre polynomial of this degree at `x`, and its slope.
fn legendre(degree: usize, x: f64) -> (f64, f64) {
    let (mut previous, mut value) = (1.0, x);
    for n in (2..=degree).map(|n| n as f64) {
        (previous, value) = (value, ((2.0 * n - 1.0) * x * value - (n - 1.0) * previous) / n);
    }
    (value, degree as f64 * (x * value - previous) / (x * x - 1.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn integrates_the_highest_power_that_it_should() {
        for count in [1, 2, 3, 7, 14, 100, 500] {
            let power = 2 * count as i32 - 1;
            let integral: f64 = super::gauss_legendre(count).iter().map(|(t, w)| w * t.powi(power)).sum();
            assert!((integral * f64::from(power + 1) - 1.0).abs() < 1e-11, "{count} points");
        }
    }
}
