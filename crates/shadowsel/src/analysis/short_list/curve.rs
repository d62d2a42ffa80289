//! The held-out score against the length of a list, and the length that is enough.

use crate::ScoreChoice;
use crate::analysis::validation::{Folds, HeldOut};

/// A minimal list may give up this share of what all the accepted features gain over none, times the share of them
/// that it drops. So it pays little to be rid of a few columns, and more to be rid of most.
const PRICE_OF_ALL: f64 = 0.06;
/// Nor is it further than this many standard errors from the best list, which matters where all of them overfit.
const STANDARD_ERRORS: f64 = 2.0;

pub(super) struct Point {
    pub length: usize,
    pub score: f64,
    pub standard_error: Option<f64>,
    /// The same predictions in the measure that most readers know.
    pub familiar: f64,
}

impl Point {
    pub fn new(folds: &Folds, familiar: ScoreChoice, length: usize, held_out: &[HeldOut]) -> Self {
        let (score, standard_error) = folds.main_score(held_out);
        Self { length, score, standard_error, familiar: folds.score_of(familiar, held_out) }
    }
}

pub(super) struct Curve {
    /// 1 if a higher score is better, and otherwise −1.
    pub sign: f64,
    pub baseline: f64,
    pub all_accepted: f64,
    /// The longest list comes first.
    pub points: Vec<Point>,
}

impl Curve {
    /// The length of the minimal list, which is 0 if no list beats the baseline.
    pub fn enough(&self) -> usize {
        let merit = |score: f64| self.sign * score;
        let scored = || self.points.iter().filter(|point| point.score.is_finite());
        let Some(best) = scored().max_by(|a, b| merit(a.score).total_cmp(&merit(b.score))) else { return 0 };
        let (baseline, best_merit) = (merit(self.baseline), merit(best.score));
        if best_merit <= baseline {
            return 0;
        }
        let gain = merit(self.all_accepted).min(best_merit) - baseline;
        let near_best = best_merit - STANDARD_ERRORS * best.standard_error.unwrap_or(0.0);
        let suffices = |point: &&Point| {
            let dropped = 1.0 - point.length as f64 / self.points[0].length as f64;
            let near_all = baseline + gain * (1.0 - PRICE_OF_ALL * dropped);
            merit(point.score) >= near_all.max(near_best) && merit(point.score) > baseline
        };
        scored().rfind(suffices).map_or(best.length, |point| point.length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The RMSE is 10 with no feature, and `scores` with one, two and so on.
    fn enough(scores: &[f64], standard_error: f64) -> usize {
        let point =
            |(&score, length)| Point { length, score, standard_error: Some(standard_error), familiar: 0.0 };
        let mut points: Vec<Point> = scores.iter().zip(1..).map(point).collect();
        points.reverse();
        Curve { sign: -1.0, baseline: 10.0, all_accepted: points[0].score, points }.enough()
    }

    #[test]
    fn the_list_ends_where_little_is_left_to_gain() {
        assert_eq!(enough(&[7.0, 5.2, 5.05, 5.0], 0.5), 3);
        assert_eq!(enough(&[7.0, 5.2, 5.05, 5.0], 0.01), 4);
        assert_eq!(enough(&[7.0, 5.2, 5.05, 5.0, 5.0, 5.0, 5.0, 5.0], 0.5), 2);
        assert_eq!(enough(&[9.0, 6.0, 8.0, 11.0], 0.5), 2);
        assert_eq!(enough(&[10.5, 10.1], 0.5), 0);
    }
}
