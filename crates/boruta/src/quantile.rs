/// The linearly interpolated percentile of at least one value. It reorders them.
pub(crate) fn percentile(values: &mut [f64], percent: f64) -> f64 {
    let position = (values.len() - 1) as f64 * (percent / 100.0);
    let (_, &mut low, higher) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    let high = higher.iter().copied().reduce(f64::min).unwrap_or(low);
    // The ends are scaled apart, since their difference may overflow.
    (low * (1.0 - position.fract()) + high * position.fract()).clamp(low, high)
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    (!values.is_empty()).then(|| percentile(&mut values, 50.0))
}
