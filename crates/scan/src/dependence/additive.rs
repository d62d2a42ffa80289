//! A quick additive model, to see what a few columns leave of a target.

use rayon::prelude::*;
use shadowsel_core::Codes;

use super::values::dot;

const MOST_SEGMENTS: usize = 24;
const ROWS_A_SEGMENT: usize = 40;

/// The values less a smooth effect of each column.
pub fn less_effects(columns: &[&Codes], mut values: Vec<f64>) -> Vec<f64> {
    // Correlated columns share their effects out over several sweeps.
    for codes in columns.iter().cycle().take(columns.len() * columns.len().min(2)) {
        let cells = codes.to_dense();
        let effects = effects(codes, cells.iter().copied().zip(values.iter().copied()));
        values.iter_mut().zip(cells.iter()).for_each(|(value, &code)| *value -= effects[usize::from(code)]);
    }
    values
}

/// The few dense columns that each explain a tenth or more of standardised values, the strongest first.
pub fn strongest<'a>(columns: &[&'a Codes], values: &[f64]) -> Vec<&'a Codes> {
    const MOST_COLUMNS: usize = 6;
    const ROWS_LOOKED_AT: usize = 1000;
    const LEAST_SHARE: f64 = 0.1;
    let stride = values.len().div_ceil(ROWS_LOOKED_AT);
    let sample: Vec<f64> = values.iter().copied().step_by(stride).collect();
    let explained = |&codes: &&'a Codes| {
        let cells = || codes.cells().iter().copied().step_by(stride);
        let effects = effects(codes, cells().zip(sample.iter().copied()));
        let fitted: f64 = cells().zip(&sample).map(|(code, value)| effects[usize::from(code)] * value).sum();
        (fitted > LEAST_SHARE * dot(&sample, &sample)).then_some((fitted, codes))
    };
    let mut strong: Vec<_> =
        columns.par_iter().filter(|codes| codes.sparse().is_none()).filter_map(explained).collect();
    strong.sort_by(|a, b| b.0.total_cmp(&a.0));
    strong.into_iter().take(MOST_COLUMNS).map(|(_, codes)| codes).collect()
}

/// For each code, the values' mean at its level, or their straight line in its range of codes.
fn effects(codes: &Codes, rows: impl ExactSizeIterator<Item = (u8, f64)>) -> [f64; 256] {
    let segments = (rows.len() / ROWS_A_SEGMENT).clamp(1, MOST_SEGMENTS);
    let mut sums = [(0.0, 0.0); 256];
    for (code, value) in rows {
        let (count, sum) = &mut sums[usize::from(code)];
        (*count, *sum) = (*count + 1.0, *sum + value);
    }
    let (mut effects, (missing, their_sum)) = ([0.0; 256], sums[0]);
    effects[0] = their_sum / f64::max(missing, 1.0);
    let used = sums.iter().rposition(|(count, _)| *count > 0.0).unwrap_or(0);
    let width = if codes.is_categorical() { 1 } else { used.div_ceil(segments).max(1) };
    for (effects, sums) in effects[1..=used].chunks_mut(width).zip(sums[1..=used].chunks(width)) {
        let total = |part: &dyn Fn(f64, f64, f64) -> f64| {
            sums.iter().zip(0..).map(|(&(count, sum), code)| part(f64::from(code), count, sum)).sum::<f64>()
        };
        let count = total(&|_, count, _| count).max(1.0);
        let (middle, mean) = (total(&|code, count, _| code * count) / count, total(&|_, _, sum| sum) / count);
        let spread = total(&|code, count, _| count * (code - middle).powi(2));
        let slope = total(&|code, _, sum| (code - middle) * sum) / spread.max(1e-9);
        effects
            .iter_mut()
            .zip(0..)
            .for_each(|(effect, code)| *effect = mean + slope * (f64::from(code) - middle));
    }
    effects
}
