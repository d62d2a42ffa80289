//! The short list of a result: the few accepted features that predict best together.

use serde::{Deserialize, Serialize};

use crate::number::{counted, figure};
use crate::stored::number_or_nan;
use crate::text::shortened;

/// A short list of the accepted features: the shortest that loses nothing, or the best of a given length.
///
/// All its scores come from one model on one set of folds. Each fold selects and ranks on its own training rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Minimal {
    /// The name of the cross-validated score, such as `rmse`.
    pub score: String,
    /// The list's features, in the order added.
    pub steps: Vec<MinimalStep>,
    /// The score with all accepted features.
    #[serde(deserialize_with = "number_or_nan")]
    pub all_accepted: f64,
    /// The steps that would follow. With [`steps`](Self::steps), they make the curve of score against length.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further_steps: Vec<MinimalStep>,
    /// The score with no tested feature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<f64>,
    /// The list's score in the measure that most readers know: `auc` for two classes, `accuracy` for more, `r2`
    /// for numbers and `c-index` for survival.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub familiar_score: Option<f64>,
    /// The length that was asked for, if one was. The list is shorter if too few distinct features were accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top: Option<usize>,
    /// The name of the user's estimator, if that gave the scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
}

/// One feature of a short list.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MinimalStep {
    /// The feature added.
    pub feature: String,
    /// The cross-validated score of a list that ends here, where each fold ranks the features on its own training
    /// rows. Of a long ranking only some lengths are scored, and the others have NaN (`null` in JSON).
    #[serde(deserialize_with = "number_or_nan")]
    pub score: f64,
    /// The standard error of that score, from its spread over the folds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
}

impl Minimal {
    pub(crate) fn sentence(&self) -> String {
        let Some(last) = self.steps.last() else {
            return "The minimal subset is empty: no accepted feature improved the score.".into();
        };
        let name = match self.top {
            None => "Minimal subset".to_owned(),
            Some(top) => format!("Top {top}"),
        };
        let judge = self.judge.as_ref().map(|name| format!(" by {}", shortened(name, 40)));
        let baseline = self.baseline.map(|score| format!(" and {} with none", figure(score, 4)));
        format!(
            "{name}: {}, with a cross-validated {} of {}{}, against {} with all accepted{}.",
            counted(self.steps.len(), "feature"),
            shortened(&self.score, 20),
            figure(last.score, 4),
            judge.unwrap_or_default(),
            figure(self.all_accepted, 4),
            baseline.unwrap_or_default(),
        )
    }
}
