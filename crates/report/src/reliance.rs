//! Which accepted features the model itself relies on.
//!
//! A scan or a q-value can get a feature accepted that the model has little use for, such as a rare flag.
//! Its scores then lie below the shadows' line in the box plot, which looks like a mistake unless explained.

use crate::{Decision, Feature, Results};

impl Results {
    /// For each of the feature's trials, whether the model scored it above the shadows.
    pub(crate) fn model_hits(&self, feature: &Feature) -> impl Iterator<Item = bool> {
        feature.history.iter().zip(&self.shadows).map(|(score, shadows)| *score > shadows.threshold)
    }

    /// Whether the feature was accepted though the model scored it above the shadows in at most half of its
    /// trials. The classic contest has no other evidence to point to, so there the answer is always no.
    pub fn is_accepted_below_line(&self, feature: &Feature) -> bool {
        feature.decision == Decision::Accepted
            && !self.shadows.is_empty()
            && 2 * self.model_hits(feature).filter(|&is_hit| is_hit).count() <= feature.trials
            && !self.method.has_only_hits()
    }

    pub(crate) fn accepted_below_line(&self) -> impl Iterator<Item = &Feature> {
        self.features.iter().filter(|feature| self.is_accepted_below_line(feature))
    }
}
