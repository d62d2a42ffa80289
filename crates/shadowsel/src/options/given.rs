//! The options of a selection as a user gives them. Each is defined here, once: its type, its key in
//! stored settings, its method on `Selector` and its flag. Its comment is the flag's help.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::choices::{
    CorrectionChoice, Cuts, ImportanceChoice, LearnerChoice, Mtry, PresetChoice, SampleChoice, ScoreChoice,
};
use crate::Error;

#[cfg(feature = "cli")]
mod heading {
    pub const MODEL: &str = "Model";
    pub const DECISION: &str = "Decision";
    pub const SEQUEL: &str = "After the selection";
}

/// `None` leaves an option to the preset, or to the table's shape.
#[derive(Debug, Clone, Default, Serialize, Deserialize, derive_setters::Setters)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
#[setters(into, generate_delegates(ty = "crate::Selector", field = "options"))]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[allow(dead_code, reason = "users call the methods that are made for `Selector`, and not these")]
pub(crate) struct Options {
    /// Start from another tool's rule, metric and forest; other options override it
    #[cfg_attr(feature = "cli", arg(long, help_heading = heading::MODEL))]
    pub preset: Option<PresetChoice>,
    /// How columns are scored. The default, auto, joins SHAP with tests of each column alone, against residuals and their size, and in pairs and triples; any other is Boruta's classic contest on that one metric
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRIC", help_heading = heading::MODEL))]
    pub importance: Option<ImportanceChoice>,
    /// The model fitted in each trial (default: forest)
    #[cfg_attr(feature = "cli", arg(long, help_heading = heading::MODEL))]
    pub learner: Option<LearnerChoice>,
    /// Trees in a trial, or rounds of boosting (default: by the table's shape)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::MODEL))]
    pub trees: Option<usize>,
    /// The most splits from root to leaf (default: by the table's shape)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::MODEL))]
    pub max_depth: Option<usize>,
    /// The fewest rows in a leaf (default: by the table's shape)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::MODEL))]
    pub min_leaf: Option<usize>,
    /// Random thresholds tried on a column at a split: a count, or all (default: by the table's shape)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::MODEL))]
    pub cuts: Option<Cuts>,
    /// Columns tried at a split: a count, a share such as 0.1, or sqrt (default: by the table's shape)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::MODEL))]
    pub mtry: Option<Mtry>,
    /// Rows drawn for a tree (default: by the table's shape)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::MODEL))]
    pub tree_rows: Option<usize>,
    /// Rows explained in a trial: auto, all, a count, isolation, isolation-weighted or kmeans
    #[cfg_attr(feature = "cli", arg(long, value_name = "ROWS", help_heading = heading::MODEL))]
    pub sample: Option<SampleChoice>,
    /// The seed of every random choice (default: 0)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::MODEL))]
    pub seed: Option<u64>,

    /// The most trials to run (default: 100)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::DECISION))]
    pub trials: Option<usize>,
    /// The level of each one-sided test, which also limits the q-values if it is below 0.05; or the error rate of the strict rule (default: 0.05)
    #[cfg_attr(feature = "cli", arg(long, value_name = "P", help_heading = heading::DECISION))]
    pub alpha: Option<f64>,
    /// The percentile of the shadows' scores that a hit must beat (default: 100)
    #[cfg_attr(feature = "cli", arg(long, value_name = "P", help_heading = heading::DECISION))]
    pub percentile: Option<f64>,
    /// How the tests allow for there being many features (default: bonferroni)
    #[cfg_attr(feature = "cli", arg(long, help_heading = heading::DECISION))]
    pub correction: Option<CorrectionChoice>,
    /// The fewest shadows in a trial (default: by the table's shape)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::DECISION))]
    pub min_shadows: Option<usize>,
    /// Accept every column whose q-value is at most Q, so that about that share of them or less is noise (measured, not proved)
    #[cfg_attr(feature = "cli", arg(long, value_name = "Q", help_heading = heading::DECISION))]
    pub fdr: Option<f64>,
    /// Hold the chance of any false acceptance to alpha, with the max-T permutation test (measured, not proved)
    #[cfg_attr(feature = "cli", arg(long, action = clap::ArgAction::SetTrue, help_heading = heading::DECISION))]
    pub strict: Option<bool>,
    /// The rows are independent: look for no copies, synthetic rows, subjects or order among them
    #[cfg_attr(feature = "cli", arg(long, action = clap::ArgAction::SetTrue, help_heading = heading::DECISION))]
    pub independent: Option<bool>,
    /// Settle tentative features by their medians at the end, without a test
    #[cfg_attr(feature = "cli", arg(long, action = clap::ArgAction::SetTrue, help_heading = heading::DECISION))]
    pub rough_fix: Option<bool>,
    /// Stop when this many trials in a row decide nothing, once a decision is possible (default: never)
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::DECISION))]
    pub patience: Option<usize>,

    /// Repeat the selection on this many half-samples, to measure its stability
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::SEQUEL))]
    pub repeats: Option<usize>,
    /// Find the separate signals among the accepted features, each with the columns that could be behind it
    #[cfg_attr(feature = "cli", arg(long, action = clap::ArgAction::SetTrue, help_heading = heading::SEQUEL))]
    pub signals: Option<bool>,
    /// Find the shortest list of accepted features that predicts about as well as all of them
    #[cfg_attr(feature = "cli", arg(long, action = clap::ArgAction::SetTrue, help_heading = heading::SEQUEL))]
    pub minimal: Option<bool>,
    /// Find the N accepted features that predict best together; a subset then holds only those. With minimal, at most N
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = heading::SEQUEL))]
    pub top: Option<usize>,
    /// The measure in cross-validation (default: log-loss for classes, rmse for numbers, c-index for survival, r2 for several targets)
    #[cfg_attr(feature = "cli", arg(long, help_heading = heading::SEQUEL))]
    pub score: Option<ScoreChoice>,

    /// The number of threads, which never changes the result (default: one for each core)
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip_serializing)]
    pub threads: Option<usize>,
}

impl Options {
    /// The keys of stored settings.
    pub fn names() -> impl Iterator<Item = &'static str> {
        static UNSET: LazyLock<Map<String, Value>> = LazyLock::new(|| Options::default().to_settings());
        UNSET.keys().map(String::as_str)
    }

    pub fn to_settings(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(settings)) => settings,
            _ => unreachable!("a struct of plain values becomes an object"),
        }
    }

    /// Reads some of the options among stored settings, which may hold other keys and callers' own names.
    pub fn from_stored(settings: &Map<String, Value>, keys: &[&str]) -> Result<Self, Error> {
        let wanted = settings.iter().filter(|(key, _)| keys.contains(&key.as_str()));
        Self::from_settings(wanted.map(|(key, value)| (key.clone(), value.clone())).collect())
    }

    /// Reads options by their keys. An error names the option.
    pub fn from_settings(settings: Map<String, Value>) -> Result<Self, Error> {
        let read = |settings: Map<String, Value>| serde_json::from_value::<Self>(settings.into());
        for (key, value) in &settings {
            let Err(expected) = read(Map::from_iter([(key.clone(), value.clone())])) else { continue };
            let name = Self::names().chain(["threads"]).find(|name| name == key).unwrap_or("an option");
            let expected = expected.to_string();
            // serde names the Rust type that it wanted.
            let allowed = match expected.rsplit_once(", expected ").map(|(_, wanted)| wanted) {
                Some("usize" | "u64") => "a whole number that is not negative".to_owned(),
                Some("f64") => "a number".to_owned(),
                Some("a boolean") => "true or false".to_owned(),
                _ => expected,
            };
            return Err(Error::Parameter { name, given: value.to_string(), allowed });
        }
        Ok(read(settings).expect("each option was read alone"))
    }
}
