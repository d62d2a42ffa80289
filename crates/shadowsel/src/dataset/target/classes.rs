use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;
use shadowsel_resample::Design;

use super::numbers::Numbers;
use super::response::{Relabelled, Response};
use crate::ScoreChoice;
use crate::strata::stratum_count;

/// One of several named classes.
#[derive(Debug)]
pub(super) struct Classes {
    pub labels: Target,
    pub names: Arc<[String]>,
    pub grades: Option<Arc<[f64]>>,
}

impl Response for Classes {
    fn task(&self) -> Task {
        Task::Classification
    }

    fn classes(&self) -> &[String] {
        &self.names
    }

    fn grades(&self) -> Option<&[f64]> {
        self.grades.as_deref()
    }

    fn scores(&self) -> &'static [ScoreChoice] {
        &[ScoreChoice::LogLoss, ScoreChoice::Auc, ScoreChoice::Accuracy, ScoreChoice::AveragePrecision]
    }

    fn columns(&self) -> &Target {
        &self.labels
    }

    fn take(&self, rows: &[u32]) -> Arc<dyn Response> {
        Arc::new(Self {
            labels: self.labels.take(rows),
            names: Arc::clone(&self.names),
            grades: self.grades.clone(),
        })
    }

    fn less(
        &self,
        output: usize,
        predictions: &[f64],
        _: Option<&[f64]>,
        _: &Design,
    ) -> Result<Arc<dyn Response>, DataError> {
        Numbers::residuals(&self.labels, output, predictions)
    }

    /// Weights under which the classes of a stratum weigh the same. A stratum counts for more the more
    /// mixed it is, and for nothing if it holds one class.
    fn relabel(&self, weights: Option<&[f64]>, strata: &[usize]) -> Result<Relabelled, DataError> {
        let (labels, classes) = (self.labels.labels().unwrap_or_default(), self.names.len());
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let cell = |row: usize| strata[row] * classes + labels[row] as usize;
        let mut totals = vec![0.0; stratum_count(strata) * classes];
        (0..labels.len()).for_each(|row| totals[cell(row)] += weight(row));
        let mixture = |totals: &[f64]| {
            let total: f64 = totals.iter().sum();
            totals.iter().map(|part| part * (1.0 - part / total)).sum()
        };
        let mixtures: Vec<f64> = totals.chunks_exact(classes).map(mixture).collect();
        let balanced = |row: usize| weight(row) / totals[cell(row)] * mixtures[strata[row]];
        Ok(Relabelled {
            columns: self.labels.clone(),
            weights: Some((0..labels.len()).map(balanced).collect()),
        })
    }
}
