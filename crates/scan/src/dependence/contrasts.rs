//! Columns as standardised numbers. They are plain ranks: normal scores would bend every trend sharply at its two ends,
//! and unrelated trends would then agree there.

use shadowsel_core::{Codes, Random};

use super::values::standardised;
use crate::ranks::{mid_rank_share, rank_shares};

/// The share of a test's error rate that goes to a trend. A bend and missing values divide the rest.
const TREND_SHARE: f64 = 0.8;
/// So many of a category's commonest levels are each set against the rest.
const MOST_LEVELS: usize = 5;

/// One way in which a column may act, as a number for each row.
#[derive(Debug, Clone)]
pub struct Contrast {
    /// Its part of the column's error rate.
    pub share: f64,
    /// Standardised.
    pub values: Vec<f64>,
}

impl Contrast {
    /// The trend and the bend of standardised values.
    pub fn trend_and_bend(values: Vec<f64>) -> Vec<Self> {
        let bend = standardised(values.iter().map(|value| value.abs()).collect());
        vec![Self { share: TREND_SHARE, values }, Self { share: 1.0 - TREND_SHARE, values: bend }]
    }

    /// The same contrast with other values, such as those of some of its rows.
    pub fn map(&self, change: impl FnOnce(&[f64]) -> Vec<f64>) -> Self {
        Self { share: self.share, values: standardised(change(&self.values)) }
    }
}

/// The ranks of the values, standardised.
pub fn rank_scores(values: &[f64]) -> Vec<f64> {
    standardised(rank_shares(values))
}

/// A column's ranks, standardised, with the middle one for a missing value. Levels get arbitrary scores, which
/// depend on the rows just as the levels do.
pub fn column_scores(codes: &Codes) -> Vec<f64> {
    let (counts, mut scores, mut below) = (codes.counts(), [0.5; 256], 0.0);
    let (present, mut random) = ((codes.rows() - counts[0]) as f64, Random::new(0));
    for (score, &count) in scores.iter_mut().zip(&counts).skip(1).filter(|(_, count)| **count > 0) {
        let count = count as f64;
        *score = if codes.is_categorical() { random.unit() } else { mid_rank_share(below, count, present) };
        below += count;
    }
    by_code(codes, |code| scores[usize::from(code)])
}

/// A column's trend, bend and missing values, or else its commonest levels. Their shares add up to 1.
pub fn column_contrasts(codes: &Codes) -> Vec<Contrast> {
    let counts = codes.counts();
    let mut used: Vec<u8> = (0..=u8::MAX).filter(|&code| counts[usize::from(code)] > 0).collect();
    let indicator = |level: u8| by_code(codes, |code| f64::from(code == level));
    if used.len() <= 2 {
        return vec![Contrast { share: 1.0, values: indicator(used[0]) }];
    }
    if codes.is_categorical() {
        used.sort_by_key(|&code| std::cmp::Reverse(counts[usize::from(code)]));
        let mut all: Vec<Vec<f64>> = used.iter().take(MOST_LEVELS).map(|&level| indicator(level)).collect();
        all.extend((used.len() > MOST_LEVELS).then(|| column_scores(codes)));
        let share = (all.len() as f64).recip();
        return all.into_iter().map(|values| Contrast { share, values }).collect();
    }
    let mut contrasts = Contrast::trend_and_bend(column_scores(codes));
    if used[0] == Codes::MISSING {
        contrasts[1].share /= 2.0;
        contrasts.push(Contrast { share: contrasts[1].share, values: indicator(Codes::MISSING) });
    }
    contrasts
}

fn by_code(codes: &Codes, value: impl Fn(u8) -> f64) -> Vec<f64> {
    standardised(codes.to_dense().iter().map(|&code| value(code)).collect())
}
