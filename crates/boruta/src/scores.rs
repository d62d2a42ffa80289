use serde::{Deserialize, Serialize};

use crate::quantile::percentile;
use crate::trial::Origin;
use crate::{Evidence, SelectionError, Trial};

/// The importance of each column of one trial. Higher is more important.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    real: Vec<f64>,
    shadows: Vec<f64>,
    details: Vec<Vec<f64>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    evidence: Vec<Evidence>,
}

impl Scores {
    /// Finite scores, in the order of [`Trial::features`] and of [`Trial::shadows`].
    pub fn new(real: Vec<f64>, shadows: Vec<f64>) -> Self {
        Self { real, shadows, details: Vec::new(), evidence: Vec::new() }
    }

    /// The scores of a trial that had nothing to learn from: no feature earns a hit. They go with
    /// any number of [details](Self::with_details) in the other trials.
    pub fn blank(trial: &Trial) -> Self {
        Self::new(vec![0.0; trial.features().len()], vec![0.0; trial.shadows().len()])
    }

    /// Adds a list of the real features' scores for each class. They are averaged for the outcome,
    /// and decide nothing. Every trial of a run must give the same number of lists.
    #[must_use]
    pub fn with_details(self, details: Vec<Vec<f64>>) -> Self {
        Self { details, ..self }
    }

    /// Adds the evidence from outside the model, to the scores of the one trial that [wants](Trial::wants_evidence) it.
    #[must_use]
    pub fn with_evidence(self, evidence: Vec<Evidence>) -> Self {
        Self { evidence, ..self }
    }

    /// The scores of the real features, those of the shadows, and the details.
    pub fn into_parts(self) -> (Vec<f64>, Vec<f64>, Vec<Vec<f64>>) {
        (self.real, self.shadows, self.details)
    }
}

/// The shadows' scores in one trial.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ShadowSummary {
    min: f64,
    mean: f64,
    median: f64,
    max: f64,
    #[serde(rename = "bar")]
    threshold: f64,
}

impl ShadowSummary {
    fn new(mut scores: Vec<f64>, percent: f64) -> Self {
        let count = scores.len() as f64;
        let mean: f64 = scores.iter().map(|score| score / count).sum();
        let [min, median, max, threshold] =
            [0.0, 50.0, 100.0, percent].map(|percent| percentile(&mut scores, percent));
        Self { min, mean: mean.clamp(min, max), median, max, threshold }
    }

    /// The lowest score.
    pub fn min(&self) -> f64 {
        self.min
    }

    /// The mean score.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The median score.
    pub fn median(&self) -> f64 {
        self.median
    }

    /// The best score.
    pub fn max(&self) -> f64 {
        self.max
    }

    /// The score that a hit had to beat: the chosen percentile.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }
}

/// What a selection keeps of one trial: enough to [replay](crate::Selection::replay) it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub(crate) index: usize,
    #[serde(rename = "stamp")]
    pub(crate) origin: Origin,
    pub(crate) real: Vec<f64>,
    pub(crate) details: Vec<Vec<f64>>,
    pub(crate) shadows: ShadowSummary,
    /// In a pooled trial, the score of every shadow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pool: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) evidence: Vec<Evidence>,
}

impl Record {
    pub(crate) fn new(trial: &Trial, scores: Scores, percentile: f64) -> Result<Self, SelectionError> {
        let (index, Scores { real, shadows, details, evidence }) = (trial.index(), scores);
        if trial.shadows().is_empty() {
            return Err(SelectionError::Foreign(index));
        }
        let sources = trial.shadows().iter().map(|shadow| shadow.source());
        check(index, ["scores of shadows", "the score of a shadow of feature"], &shadows, sources)?;
        if let Some(unwanted) = evidence.first().filter(|_| !trial.wants_evidence()) {
            let needs = "to come with the first trial of a selection that combines evidence";
            return Err(SelectionError::Evidence { kind: unwanted.kind().to_owned(), needs });
        }
        let pool = if trial.is_pooled { shadows.clone() } else { Vec::new() };
        let shadows = ShadowSummary::new(shadows, percentile);
        let record = Self { index, origin: trial.origin, real, details, shadows, pool, evidence };
        record.check(trial.features())?;
        Ok(record)
    }

    /// Puts other evidence in place of what came with the first trial.
    pub fn replace_evidence(&mut self, evidence: Vec<Evidence>) {
        self.evidence = evidence;
    }

    /// The number of lists of details, unless the scores were [blank](Scores::blank).
    pub(crate) fn classes(&self) -> Option<usize> {
        let is_blank = self.details.is_empty() && self.real.iter().all(|&score| score == 0.0);
        (!is_blank).then_some(self.details.len())
    }

    pub(crate) fn check(&self, features: &[u32]) -> Result<(), SelectionError> {
        Evidence::check(&self.evidence, features.len())?;
        let features = || features.iter().copied();
        check(self.index, ["scores of features", "the score of feature"], &self.real, features())?;
        let words = ["scores for a class", "a class's score of feature"];
        self.details.iter().try_for_each(|class| check(self.index, words, class, features()))
    }
}

/// Requires one finite score a feature. The words name the list, and one entry of it.
fn check(
    trial: usize,
    [list, entry]: [&'static str; 2],
    scores: &[f64],
    features: impl ExactSizeIterator<Item = u32>,
) -> Result<(), SelectionError> {
    if scores.len() != features.len() {
        return Err(SelectionError::Length {
            trial,
            what: list,
            given: scores.len(),
            expected: features.len(),
        });
    }
    match features.zip(scores).find(|(_, score)| !score.is_finite()) {
        Some((feature, &score)) => Err(SelectionError::NotFinite { trial, what: entry, feature, score }),
        None => Ok(()),
    }
}
