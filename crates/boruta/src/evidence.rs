//! Evidence from outside the trials' model, such as a test of each column by itself.

use serde::{Deserialize, Serialize};

use crate::SelectionError;
use crate::quantile::percentile;
use crate::significance::{max_t_p_values, pooled_p_values};

/// One more way in which features are held against their shadows. It is measured once, and comes with the
/// [scores](crate::Scores::with_evidence) of the first trial. Every list is in the order of that trial's features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Evidence {
    kind: String,
    pub(crate) share: f64,
    scores: Vec<f64>,
    /// For each shuffle, the score that a hit must beat. Trials take them in turn.
    #[serde(rename = "bars")]
    thresholds: Vec<f64>,
    pub(crate) p_values: Vec<f64>,
    adjusted_p_values: Vec<f64>,
    pub(crate) partners: Vec<Option<u32>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    teams: Vec<Vec<u32>>,
    remark: Option<String>,
}

impl Evidence {
    /// From each feature's score, and all features' scores under each of some shuffles. A hit must beat the
    /// given percentile of a shuffle's scores. The shuffles are read once, so they need not all be held.
    ///
    /// `share` is the part of the error rate that it may use up. The model gets what the others leave of 1.
    pub fn new(
        kind: impl Into<String>,
        share: f64,
        scores: &[f64],
        shuffled: impl IntoIterator<Item = impl AsRef<[f64]>>,
        percent: f64,
    ) -> Self {
        let (mut best, mut thresholds) = (Vec::new(), Vec::new());
        let pool = shuffled.into_iter().filter(|scores| !scores.as_ref().is_empty()).flat_map(|scores| {
            let mut scores = scores.as_ref().to_vec();
            let highest = scores.iter().copied().fold(f64::MIN, f64::max);
            best.push(highest);
            thresholds.push(if percent < 100.0 {
                percentile(&mut scores, percent.max(0.0))
            } else {
                highest
            });
            scores
        });
        let p_values = pooled_p_values(scores, pool);
        Self {
            kind: kind.into(),
            share,
            scores: scores.to_vec(),
            p_values,
            adjusted_p_values: max_t_p_values(scores, &best),
            thresholds,
            partners: vec![None; scores.len()],
            teams: Vec::new(),
            remark: None,
        }
    }

    /// Takes each feature's p-value, and the same adjusted for testing all features, from elsewhere than the shuffles.
    pub fn with_p_values(self, p_values: Vec<f64>, adjusted_p_values: Vec<f64>) -> Self {
        Self { p_values, adjusted_p_values, ..self }
    }

    /// Lets the p-value of a score above every shuffle's fall further, as if such scores' excess were exponential with
    /// this mean. No affordable number of shuffles could show a very low p-value otherwise.
    pub fn with_exponential_tail(mut self, mean_excess: f64) -> Self {
        let highest = self.thresholds.iter().copied().fold(f64::MIN, f64::max);
        for (index, score) in self.scores.iter().enumerate() {
            let factor = ((highest - score) / mean_excess).exp().min(1.0);
            self.p_values[index] *= factor;
            self.adjusted_p_values[index] *= factor;
        }
        self
    }

    /// Gives hits only to features whose [adjusted p-value](Self::adjusted_p_values) is at most this. Each kind of
    /// evidence is one more chance for a lucky feature to earn hits, which this takes away from a minor kind.
    pub fn with_hits_within(mut self, level: f64) -> Self {
        let features = self.scores.iter_mut().zip(&self.adjusted_p_values);
        features.filter(|(_, p_value)| **p_value > level).for_each(|(score, _)| *score = f64::MIN);
        self
    }

    /// Names the feature with which each earned its score.
    pub fn with_partners(self, partners: Vec<Option<u32>>) -> Self {
        Self { partners, ..self }
    }

    /// Names some sets of features that earned their scores together, the best first.
    pub fn with_teams(self, teams: Vec<Vec<u32>>) -> Self {
        Self { teams, ..self }
    }

    /// The others in a feature's best [team](Self::with_teams).
    pub fn teammates(&self, feature: u32) -> impl Iterator<Item = u32> {
        let team = self.teams.iter().find(|team| team.contains(&feature));
        team.into_iter().flatten().copied().filter(move |&other| other != feature)
    }

    /// Adds a sentence for the reader of the outcome, such as what was left out.
    pub fn with_remark(self, remark: Option<String>) -> Self {
        Self { remark, ..self }
    }

    /// Its name. Several may have the same.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Each feature's p-value over the share, which is its p-value if this evidence were all that counted.
    pub fn weighted_p_values(&self) -> impl Iterator<Item = f64> {
        self.p_values.iter().map(|p_value| p_value / self.share)
    }

    /// Each feature's p-value, adjusted for testing all features on this evidence alone.
    pub fn adjusted_p_values(&self) -> &[f64] {
        &self.adjusted_p_values
    }

    /// The sentence that it was given.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    pub(crate) fn is_hit(&self, position: usize, trial: usize) -> bool {
        self.scores[position] > self.thresholds[trial % self.thresholds.len()]
    }

    /// Checks all of a run's evidence against its number of features.
    pub(crate) fn check(all: &[Self], features: usize) -> Result<(), SelectionError> {
        let shares: f64 = all.iter().map(|evidence| evidence.share).sum();
        for evidence in all {
            let Self { scores, thresholds, p_values, adjusted_p_values, partners, share, .. } = evidence;
            let is_chance = |p_value: &f64| (0.0..=1.0).contains(p_value);
            let lengths = [scores.len(), p_values.len(), adjusted_p_values.len(), partners.len()];
            let needs = [
                (lengths == [features; 4], "one entry for each of the trial's features"),
                (!thresholds.is_empty(), "the scores of at least one shuffle"),
                (scores.iter().chain(thresholds).all(|score| score.is_finite()), "finite scores"),
                (p_values.iter().chain(adjusted_p_values).all(is_chance), "p-values from 0 to 1"),
                (*share > 0.0 && shares < 1.0, "a share above 0, and all shares together must be below 1"),
            ];
            if let Some((_, needs)) = needs.into_iter().find(|&(holds, _)| !holds) {
                return Err(SelectionError::Evidence { kind: evidence.kind.clone(), needs });
            }
        }
        Ok(())
    }
}
