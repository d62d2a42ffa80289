use shadowsel_core::Codes;

/// One covariate's part in an additive model: a coefficient for each level, or a broken line through its values.
#[derive(Debug, Clone)]
pub struct Term {
    /// For each row, the first of the two neighbouring coefficients that it mixes, and the share of the second.
    pub(crate) mixes: Vec<(u16, f64)>,
    pub(crate) coefficients: usize,
}

impl Term {
    /// A coefficient for each code that occurs, that of missing values included.
    pub fn levels(codes: &Codes) -> Self {
        let (mut index_of, mut coefficients) = ([0; 256], 0);
        for (index, rows) in index_of.iter_mut().zip(codes.counts()) {
            *index = coefficients as u16;
            coefficients += usize::from(rows > 0);
        }
        let mixes = codes.to_dense().iter().map(|&code| (index_of[usize::from(code)], 0.0)).collect();
        Self { mixes, coefficients }
    }

    /// A line of about so many segments, from 1 to 1,000. Values that are not finite share a coefficient of their own.
    pub fn broken_line(values: &[f64], segments: usize) -> Self {
        let knots = knots(values, segments.clamp(1, 1000));
        let mix = |&value: &f64| {
            if !value.is_finite() {
                return (knots.len() as u16, 0.0);
            }
            let below = knots.partition_point(|&knot| knot <= value) - 1;
            // Halves, since the distance between two finite numbers may overflow.
            let from_knot = |value: f64| value / 2.0 - knots[below] / 2.0;
            (below as u16, knots.get(below + 1).map_or(0.0, |&next| from_knot(value) / from_knot(next)))
        };
        let has_missing = values.iter().any(|value| !value.is_finite());
        Self { mixes: values.iter().map(mix).collect(), coefficients: knots.len() + usize::from(has_missing) }
    }

    /// The coefficients that it needs beyond an intercept.
    pub fn degrees(&self) -> usize {
        self.coefficients.saturating_sub(1)
    }

    pub(crate) fn take(&self, rows: &[u32]) -> Self {
        Self { mixes: rows.iter().map(|&row| self.mixes[row as usize]).collect(), ..*self }
    }
}

/// The ascending values at which the line may bend, with both ends.
fn knots(values: &[f64], segments: usize) -> Vec<f64> {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else { return sorted };
    // Knots crowd towards the tails, where values lie far apart and a line would otherwise run straight for long.
    let at_quantile = |knot: usize| {
        let even = knot as f64 / segments as f64;
        sorted[(even * even * (3.0 - 2.0 * even) * last as f64).round() as usize]
    };
    let mut knots: Vec<f64> = (0..=segments).map(at_quantile).collect();
    // A very common value, such as a dose of 0, is often a case apart. Knots on both sides let the line jump there.
    let runs: Vec<&[f64]> = sorted.chunk_by(|a, b| a == b).collect();
    for pair in runs.windows(2).filter(|pair| pair[0].len().max(pair[1].len()) * segments > sorted.len()) {
        knots.extend([pair[0][0], pair[1][0]]);
    }
    if runs.len() <= segments + 1 {
        knots = runs.iter().map(|run| run[0]).collect();
    }
    knots.sort_unstable_by(f64::total_cmp);
    knots.dedup();
    knots
}
