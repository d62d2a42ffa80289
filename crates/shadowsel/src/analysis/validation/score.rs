//! Scores of predictions, as scikit-learn defines them.

use shadowsel_core::Target;
use shadowsel_report::Task;

use crate::ScoreChoice;
use crate::dataset::Table;

impl ScoreChoice {
    /// A score with the sign that makes higher better.
    pub(crate) fn merit(self, score: f64) -> f64 {
        if self.higher_is_better() { score } else { -score }
    }

    /// The measure that most readers know for this table's target.
    pub(crate) fn familiar(table: &Table) -> Self {
        match table.classes().len() {
            _ if table.task() == Task::Survival => Self::Concordance,
            0 => Self::R2,
            2 => Self::Auc,
            _ => Self::Accuracy,
        }
    }

    /// Scores predictions on the scale of [`Target::value`], which lie by row and then by output.
    pub(crate) fn of(self, target: &Target, predictions: &[f64], weights: &[f64]) -> f64 {
        let outputs = target.outputs();
        let mean = |value: &dyn Fn(usize) -> f64| {
            let sum: f64 = weights.iter().enumerate().map(|(row, weight)| weight * value(row)).sum();
            sum / weights.iter().sum::<f64>()
        };
        let squared_error = || mean(&|row| (target.value(row, 0) - predictions[row]).powi(2));
        let (labels, classes) = (target.labels().unwrap_or_default(), target.class_count().unwrap_or(0));
        let chance = |row: usize, class: usize| match (outputs, class) {
            (1, 0) => 1.0 - predictions[row],
            (1, _) => predictions[row],
            _ => predictions[row * outputs + class],
        };
        match self {
            Self::Rmse => squared_error().sqrt(),
            Self::Mae => mean(&|row| (target.value(row, 0) - predictions[row]).abs()),
            Self::R2 => {
                let (mut error, mut variance) = (0.0, 0.0);
                for output in 0..outputs {
                    let centre = mean(&|row| target.value(row, output));
                    error += mean(&|row| {
                        (target.value(row, output) - predictions[row * outputs + output]).powi(2)
                    });
                    variance += mean(&|row| (target.value(row, output) - centre).powi(2));
                }
                1.0 - error / variance
            }
            Self::Concordance => unreachable!("it suits only a survival time, which has its own function"),
            Self::LogLoss => mean(&|row| -chance(row, labels[row] as usize).max(f64::EPSILON).ln()),
            Self::Accuracy => mean(&|row| {
                let likelier =
                    |best, class| if chance(row, class) > chance(row, best) { class } else { best };
                f64::from((1..classes).fold(0, likelier) == labels[row] as usize)
            }),
            Self::Auc | Self::AveragePrecision => {
                let area = |class| {
                    let case = |row: usize| (chance(row, class), labels[row] as usize == class, weights[row]);
                    let cases = (0..labels.len()).map(case).collect();
                    if self == Self::Auc { area_under_curve(cases) } else { average_precision(cases) }
                };
                let rarer = usize::from(mean(&|row| labels[row].into()) <= 0.5);
                let scored = if outputs == 1 { rarer..rarer + 1 } else { 0..classes };
                // A class without rows has no area.
                let areas: Vec<f64> = scored.map(area).filter(|a| !a.is_nan()).collect();
                areas.iter().sum::<f64>() / areas.len() as f64
            }
        }
    }
}

/// The chance that a positive outranks a negative, with ties as halves. A case is (rank, is positive, weight).
fn area_under_curve(mut cases: Vec<(f64, bool, f64)>) -> f64 {
    cases.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut positives, mut negatives, mut pairs) = (0.0, 0.0, 0.0);
    for tied in cases.chunk_by(|a, b| a.0 == b.0) {
        let weight = |side| tied.iter().filter(|case| case.1 == side).map(|case| case.2).sum::<f64>();
        pairs += weight(true) * (negatives + weight(false) / 2.0);
        positives += weight(true);
        negatives += weight(false);
    }
    pairs / (positives * negatives)
}

/// The mean, over the positives, of the precision at each one's rank.
fn average_precision(mut cases: Vec<(f64, bool, f64)>) -> f64 {
    cases.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut positives, mut all, mut sum) = (0.0, f64::MIN_POSITIVE, 0.0);
    for tied in cases.chunk_by(|a, b| a.0 == b.0) {
        let found: f64 = tied.iter().filter(|case| case.1).map(|case| case.2).sum();
        (positives, all) = (positives + found, all + tied.iter().map(|case| case.2).sum::<f64>());
        sum += found * positives / all;
    }
    sum / positives
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(serde::Deserialize)]
    struct Case {
        has_classes: bool,
        target: Vec<f64>,
        predictions: Vec<f64>,
        weights: Vec<f64>,
        scores: BTreeMap<String, f64>,
    }

    #[test]
    fn scores_equal_scikit_learns() {
        let cases: Vec<Case> =
            serde_json::from_str(include_str!("../../../tests/fixtures/scores.json")).unwrap();
        assert_eq!(cases.len(), 6);
        for case in cases {
            let target = match case.has_classes {
                true => Target::classes(case.target.iter().map(|&class| class as u32).collect()),
                false => Target::numbers(case.target),
            };
            for (word, expected) in case.scores {
                let score: ScoreChoice = word.parse().unwrap();
                let found = score.of(target.as_ref().unwrap(), &case.predictions, &case.weights);
                assert!((found - expected).abs() < 1e-12, "{word}: {found} against {expected}");
            }
        }
    }
}
