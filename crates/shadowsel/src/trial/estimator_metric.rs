//! Which metric scores a user's own estimator.

use crate::options::{EstimatorDefault, Preset};
use crate::{Error, ImportanceChoice, PresetChoice};

/// What a kind of estimator can tell of a fitted model, besides its predictions.
#[derive(Debug, Clone, Copy)]
pub struct Abilities {
    /// Whether [`FittedEstimator::trees`](super::FittedEstimator::trees) works.
    pub trees: bool,
    /// Whether [`FittedEstimator::shap_values`](super::FittedEstimator::shap_values) works.
    pub shap_values: bool,
}

/// How a user's own estimator is scored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EstimatorMetric {
    /// One of the metrics that the built-in learners have. It is never `Auto` once resolved.
    Shared(ImportanceChoice),
    /// The importances that the model, or a function of the user's, reports.
    Reported,
}

impl EstimatorMetric {
    /// Settles `Auto`, and refuses a metric that the estimator called `name` cannot serve.
    pub fn resolve(
        self,
        preset: Option<PresetChoice>,
        name: &str,
        abilities: Abilities,
    ) -> Result<Self, Error> {
        use ImportanceChoice::{Auto, Gain, OobShap, Permutation, Shap, SplitCount};
        let Self::Shared(choice) = self else { return Ok(self) };
        let is_possible = match choice {
            Auto => {
                return Ok(
                    match preset.map_or(EstimatorDefault::Shap, |it| Preset::of(it).estimator_default) {
                        EstimatorDefault::Shap if abilities.shap_values => Self::Shared(Shap),
                        EstimatorDefault::Shap | EstimatorDefault::Permutation => Self::Shared(Permutation),
                        EstimatorDefault::Reported => Self::Reported,
                    },
                );
            }
            Shap | OobShap => abilities.shap_values,
            Gain | SplitCount => abilities.trees,
            Permutation => true,
        };
        let allowed =
            || format!("permutation, or the model's own, since {name} has no trees that shadowsel can read");
        if is_possible { Ok(self) } else { Err(Error::parameter("importance", choice, allowed())) }
    }
}
