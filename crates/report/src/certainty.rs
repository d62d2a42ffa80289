//! How sure a result is, in sentences: its error rate, and what the q-values did to the decisions.

use serde_json::Value;

use crate::number::{count, counted, percent, plain};
use crate::{Decision, Feature, Mention, Method, Reason, Results, Rule, Stop};

/// A run that is limited to fewer trials than this leaves its decisions to the hits.
const FEWEST_TRIALS_FOR_Q_VALUES: u64 = 20;

impl Feature {
    /// Whether it hit in most trials, and is tentative because of its q-value.
    pub(crate) fn is_held_back(&self) -> bool {
        self.decision == Decision::Tentative && self.reason == Some(Reason::QValue) && self.q_value.is_some()
    }
}

impl Results {
    /// How much noise to expect among the accepted features, where the rule puts a limit on it.
    pub(crate) fn error_rate(&self) -> Option<String> {
        let accepted = self.with_decision(Decision::Accepted).count();
        if accepted == 0 || self.method.has_only_hits() {
            return None;
        }
        let claim = if self.method.rule() == Rule::MaxT {
            let alpha = self.settings.get("alpha").and_then(Value::as_f64)?;
            format!("The chance that any accepted feature is noise is about {} or less", percent(alpha))
        } else {
            let limit = self.applied_q_limit()?;
            let noise = match limit * accepted as f64 {
                ..1.0 => "less than one feature".into(),
                expected => format!("about {}", counted(expected.round() as usize, "feature")),
            };
            format!("Expect at most {} of the accepted to be noise, which is {noise}", percent(limit))
        };
        Some(format!("{claim}. That rate is measured, not proved."))
    }

    /// How many of the accepted features the model scores above the shadows.
    pub(crate) fn model_reliance(&self) -> Option<String> {
        let accepted = self.with_decision(Decision::Accepted).count();
        if accepted == 0 || self.method.has_only_hits() || self.shadows.is_empty() {
            return None;
        }
        let others = self.accepted_below_line().count();
        let which = match (accepted, others) {
            (1, 0) => "relies on the accepted feature".into(),
            (1, _) => "does not rely on the accepted feature".into(),
            (2, 0) => "relies on both accepted features".into(),
            (_, 0) => format!("relies on all {} accepted", count(accepted)),
            _ if others == accepted => format!("relies on none of the {} accepted", count(accepted)),
            _ => format!("relies on {} of the {} accepted", count(accepted - others), count(accepted)),
        };
        Some(format!("The model itself {which}."))
    }

    /// The limit on q-values, unless the run ended before it had any.
    pub(crate) fn applied_q_limit(&self) -> Option<f64> {
        self.q_limit.filter(|_| self.has_q_values())
    }

    pub(crate) fn held_back_note(&self) -> Option<String> {
        let limit = plain(self.q_limit?);
        let which = match self.features.iter().filter(|feature| feature.is_held_back()).count() {
            0 => return None,
            1 => "1 feature hit in most trials but is tentative: its q-value is".into(),
            many => {
                format!("{} features hit in most trials but are tentative: their q-values are", count(many))
            }
        };
        Some(format!("{which} above the limit of {limit}."))
    }

    /// How many features have a q-value within the limit, and were not accepted for want of hits.
    pub(crate) fn too_few_hits_note(&self) -> Option<String> {
        let limit = self.q_limit.filter(|_| self.method.rule() == Rule::Binomial)?;
        let others = self.features.iter().filter(|feature| feature.decision != Decision::Accepted);
        let more = others.filter(|feature| feature.q_value.is_some_and(|q_value| q_value <= limit)).count();
        let fdr = self.spelling.of(Mention::Choice("fdr", &plain(limit)));
        (more > 0).then(|| {
            format!(
                "{fdr} would accept {}, with a low enough q-value but too few hits.",
                counted(more, "more feature")
            )
        })
    }

    /// Why a run that would have had an error rate has none.
    pub(crate) fn no_error_rate_note(&self) -> Option<String> {
        let why = match (self.method, &self.leniencies()[..]) {
            (Method::HitsAlone, []) => "The hits alone decided".into(),
            (Method::HitsAlone, leniencies) => {
                format!("With {}, the hits alone decided", leniencies.join(" and "))
            }
            _ if self.q_limit.is_some() && !self.has_q_values() && self.stopped == Stop::Interrupted => {
                "The run ended before it had q-values".into()
            }
            _ => return None,
        };
        Some(format!("{why}, so this list has no error rate."))
    }

    /// The settings that leave the decisions to the hits.
    fn leniencies(&self) -> Vec<String> {
        let setting = |name: &str| self.settings.get(name).unwrap_or(&Value::Null);
        let option = |name: &str| self.spelling.of(Mention::Option(name));
        let is_low_threshold = setting("percentile").as_f64().is_some_and(|percentile| percentile < 100.0);
        let is_short = setting("trials").as_u64().is_some_and(|trials| trials < FEWEST_TRIALS_FOR_Q_VALUES);
        let leniencies = [
            is_low_threshold.then(|| format!("{} below 100", option("percentile"))),
            (setting("rough-fix") == true).then(|| self.spelling.of(Mention::Switch("rough-fix"))),
            is_short.then(|| format!("{} below {FEWEST_TRIALS_FOR_Q_VALUES}", option("trials"))),
        ];
        leniencies.into_iter().flatten().collect()
    }

    /// What the table's figures mean.
    #[cfg(feature = "html")]
    pub(crate) fn figure_notes(&self) -> Vec<String> {
        let meaning = match self.method.rule() {
            Rule::MaxT => Some("The adjusted p-value allows for testing all the features."),
            _ => (self.has_q_values()).then_some(
                "A q-value is the share of noise to expect in a list of that feature and all surer ones.",
            ),
        };
        self.effect_note().into_iter().chain(meaning.map(String::from)).collect()
    }
}
