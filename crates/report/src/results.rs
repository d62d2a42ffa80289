//! The stored result of a selection.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::stored::{CurrentVersion, FORMAT_VERSION, number_or_nan, numbers_or_nan, write_by_key};
use crate::{
    Dependence, DependenceKind, Drift, EffectSize, Evidence, Leak, Method, Minimal, Reason, Signal, Spelling,
    Through,
};

/// What a selection found and how it was run. It holds aggregates, never rows of data.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    format_version: CurrentVersion,
    #[serde(skip)]
    pub(crate) spelling: Spelling,
    /// The version of the program that made the result.
    #[serde(default)]
    pub version: String,
    /// The name of the target column, or of the first of several.
    #[serde(default)]
    pub target: String,
    /// What the models predicted.
    #[serde(default)]
    pub task: Task,
    /// The names of the classes; empty in regression.
    #[serde(default)]
    pub classes: Vec<String>,
    /// Whether any target's classes have an order, along which columns were tested for a trend too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_ordered_classes: bool,
    /// Every target, if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Target>,
    /// What ended a survival time, if the target is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<Event>,
    /// The covariates, to which a feature had to add. They are among the [kept](Self::kept) columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjusted_for: Vec<String>,
    /// The rows that the selection used.
    pub rows: usize,
    /// A digest of the binned table, by which a report knows whether it was given the same one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table_digest: Option<String>,
    /// The trials that ran.
    pub trials: usize,
    /// What made the decisions.
    #[serde(flatten, with = "crate::method")]
    pub method: Method,
    /// The kinds of evidence that the run used; empty in the classic contest on one metric.
    #[serde(default)]
    pub evidence: Vec<Evidence>,
    /// A feature needed a q-value of at most this to be accepted; `None` if q-values decided nothing.
    #[serde(default)]
    pub q_limit: Option<f64>,
    /// Why the run ended.
    #[serde(default)]
    pub stopped: Stop,
    /// Each flag of `select`, without its dashes, and the value used. `true` stands for a bare flag,
    /// `false` and `null` for an absent one, and an array for a repeated one. No paths and no times.
    #[serde(default, serialize_with = "write_by_key")]
    pub settings: Map<String, Value>,
    /// Columns that were always fitted and never tested.
    #[serde(default)]
    pub kept: Vec<String>,
    /// The column that names the rows.
    #[serde(default)]
    pub id: Option<String>,
    /// The column of row weights.
    #[serde(default)]
    pub weights: Option<String>,
    /// The column of groups, such as subjects.
    #[serde(default)]
    pub groups: Option<String>,
    /// The column of strata, such as batches, or the first of [several](Self::strata_names).
    #[serde(default)]
    pub strata: Option<String>,
    /// What was found among the rows, if they were examined.
    #[serde(default)]
    pub dependence: Vec<Dependence>,
    /// The kinds of dependence that the table was too large to be examined for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unexamined: Vec<DependenceKind>,
    /// Columns that could not be tested.
    #[serde(default)]
    pub set_aside: Vec<SetAside>,
    /// The columns that tell suspiciously much. Their sentences open the [warnings](Self::warnings).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leaks: Vec<Leak>,
    /// What the reader of the result should know, a sentence each.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// What the run did that its settings do not show, such as leaving pairs out, a sentence each.
    #[serde(default)]
    pub remarks: Vec<String>,
    /// How well selections on half-samples agree, if they were run.
    #[serde(default)]
    pub stability: Option<Stability>,
    /// A short list of the accepted features, if one was sought.
    #[serde(default)]
    pub minimal: Option<Minimal>,
    /// Groups of accepted features that can stand in for one another, each with its best first. Every two
    /// in a group are related by at least [`Self::CORRELATED_FROM`]. `None` if they were not sought.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correlated: Option<Vec<Vec<String>>>,
    /// The separate signals among the accepted columns, the strongest first. `None` if they were not sought.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signals: Option<Vec<Signal>>,
    /// The tested features, in the file's column order.
    pub features: Vec<Feature>,
    /// The shadows' scores in each trial.
    #[serde(default)]
    pub shadows: Vec<ShadowScores>,
}

impl Results {
    /// The version of the JSON format that this crate writes, and the newest that it reads.
    pub const FORMAT_VERSION: u64 = FORMAT_VERSION;

    /// The least association of two features in a [group](Self::correlated): the size of their rank
    /// correlation or, where one has unordered levels, of its counterpart for levels.
    pub const CORRELATED_FROM: f64 = 0.7;

    /// Makes its tables and reports name options as another front end than the command line does.
    #[must_use]
    pub fn with_spelling(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    /// The features with the given decision, in the file's column order.
    pub fn with_decision(&self, decision: Decision) -> impl Iterator<Item = &Feature> {
        self.features.iter().filter(move |feature| feature.decision == decision)
    }

    /// The accepted features' names, the most important first.
    pub fn accepted_names(&self) -> Vec<&str> {
        let accepted = self.ranked().into_iter().filter(|feature| feature.decision == Decision::Accepted);
        accepted.map(|feature| feature.name.as_str()).collect()
    }

    /// The name of the target, or those of several.
    pub fn target_names(&self) -> Vec<&str> {
        match &self.targets[..] {
            [] => Vec::from_iter(Some(self.target.as_str()).filter(|name| !name.is_empty())),
            several => several.iter().map(|target| target.name.as_str()).collect(),
        }
    }

    /// The columns whose combinations are the strata.
    pub fn strata_names(&self) -> Vec<&str> {
        match self.settings.get("strata").and_then(Value::as_array) {
            Some(several) => several.iter().filter_map(Value::as_str).collect(),
            None => Vec::from_iter(self.strata.as_deref()),
        }
    }

    pub(crate) fn has_sets(&self) -> bool {
        self.features.iter().any(|feature| !feature.columns.is_empty())
    }

    pub(crate) fn has_q_values(&self) -> bool {
        self.features.iter().any(|feature| feature.q_value.is_some())
    }

    /// Accepted, then tentative, then rejected features, each by falling median importance.
    /// Ties keep the file's order.
    pub fn ranked(&self) -> Vec<&Feature> {
        // Adding zero makes -0 and 0 a tie.
        let key = |median: f64| if median.is_nan() { f64::NEG_INFINITY } else { median + 0.0 };
        let mut ranked: Vec<&Feature> = self.features.iter().collect();
        ranked.sort_by(|a, b| {
            a.decision.cmp(&b.decision).then(key(b.median_importance).total_cmp(&key(a.median_importance)))
        });
        ranked
    }
}

/// One of several targets.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Target {
    /// The column's name.
    pub name: String,
    /// Whether it is a number or a class.
    pub task: Task,
}

/// The column that tells whether a survival time ended in the event.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The column's name.
    pub column: String,
    /// The value that was read as the event.
    pub value: String,
    /// The rows that have it.
    pub count: usize,
}

/// One tested column, or a set of columns.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Feature {
    /// The column's name.
    pub name: String,
    /// If the run had sets, the columns of this one. A column that is in no set lists itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// What the selection decided.
    pub decision: Decision,
    /// The trials in which it beat the shadows, on any kind of evidence.
    pub hits: usize,
    /// The trials that it took part in.
    pub trials: usize,
    /// The median of its scores; NaN (`null` in JSON) if it has none.
    #[serde(deserialize_with = "number_or_nan")]
    pub median_importance: f64,
    /// The binomial tail of its hits. This is not an error rate.
    #[serde(deserialize_with = "number_or_nan")]
    pub hit_p_value: f64,
    /// Its max-T adjusted p-value, under the strict rule only.
    #[serde(default)]
    pub adjusted_p_value: Option<f64>,
    /// The least false discovery rate at which it is a discovery; `None` where that was not measured.
    #[serde(default)]
    pub q_value: Option<f64>,
    /// The kinds of evidence that found it.
    #[serde(default)]
    pub found_by: Vec<Evidence>,
    /// The other column, if it was found by [`Evidence::Pair`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partner: Option<String>,
    /// The two other columns, if it was found by [`Evidence::Triple`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triple_with: Vec<String>,
    /// Which way it acts, if it was accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// The class that it tells most about, and of which its direction speaks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks: Option<String>,
    /// The level of which its direction speaks, if it is a category.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    /// The target that it tells most about, and of which its direction speaks, if there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The target where it is low and where it is high, if it was accepted and each part has five rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<EffectSize>,
    /// Whether its values or its gaps tell of the target, if it was accepted and has missing cells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<Through>,
    /// The rows in which it has a value. Of a set, those of its fullest column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<usize>,
    /// How it changed over time, if it was accepted and the rows had a time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drift: Option<Drift>,
    /// Whether the rough fix made the decision, after the test had left it tentative.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rough_fixed: bool,
    /// Why it is not accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What would settle it, if it is tentative and its hits are still undecided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
    /// Its importance for each of [`Results::classes`]; empty if that was not measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "numbers_or_nan")]
    pub class_importance: Vec<f64>,
    /// Its importance for each of [`Results::targets`], in that target's own units.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "numbers_or_nan")]
    pub target_importance: Vec<f64>,
    /// The share of half-samples in which it was accepted, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stability: Option<f64>,
    /// Its score in each trial from the first until it left the model.
    #[serde(default, deserialize_with = "numbers_or_nan")]
    pub history: Vec<f64>,
    /// The trials, counted from 0, in which only a scan earned its hit. [`hits`](Self::hits) includes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scan_hits: Vec<usize>,
}

impl Feature {
    /// Whether no scan but that of the spread found it.
    pub fn is_found_only_by_spread(&self) -> bool {
        matches!(self.found_by[..], [Evidence::Spread] | [Evidence::Model, Evidence::Spread])
    }

    /// The columns of a set, or else the feature's own name.
    pub fn column_names(&self) -> &[String] {
        if self.columns.is_empty() { std::slice::from_ref(&self.name) } else { &self.columns }
    }
}

/// Features are equal if they are stored alike, so that one without a median still equals itself.
impl PartialEq for Feature {
    fn eq(&self, other: &Self) -> bool {
        serde_json::json!(self) == serde_json::json!(other)
    }
}

/// What became of a feature. The order is that of the ranked table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// It beat the shadows too often for chance.
    Accepted,
    /// The trials ended before it was decided, or it hit in most trials but its q-value is too high.
    #[default]
    Tentative,
    /// It beat the shadows too seldom.
    Rejected,
}

impl Decision {
    pub(crate) const ALL: [Self; 3] = [Self::Accepted, Self::Tentative, Self::Rejected];

    /// The word that JSON and CSV use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Tentative => "tentative",
            Self::Rejected => "rejected",
        }
    }
}

/// How the target, the hazard or the chance of a class goes with a feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Direction {
    /// It is higher where the feature is.
    Higher,
    /// It is lower where the feature is higher.
    Lower,
    /// It has no trend, as in a U, or where the feature acts only together with another.
    Neither,
}

impl Direction {
    /// The word that JSON and CSV use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Higher => "higher",
            Self::Lower => "lower",
            Self::Neither => "neither",
        }
    }
}

/// What the models predicted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Task {
    /// A number.
    #[default]
    Regression,
    /// A class.
    Classification,
    /// The time to an event, which some rows were not followed long enough to see.
    Survival,
    /// Several numbers or classes, which [`Results::targets`] lists.
    MultiTarget,
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// Nothing was left for more trials to decide. A feature may still be tentative for its q-value.
    AllDecided,
    /// The trials ran out.
    #[default]
    TrialLimit,
    /// As many trials in a row as `--patience` allows decided nothing.
    NoChange,
    /// The user stopped it.
    Interrupted,
}

/// What would settle a tentative feature.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Advice {
    /// What the rough fix would decide; `None` where the rule has no rough fix.
    pub rough_fix: Option<Decision>,
    /// About how many more trials would decide it at its present hit rate; `None` if no number would.
    pub more_trials: Option<usize>,
}

/// The shadows' scores in one trial.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShadowScores {
    /// The lowest score.
    #[serde(deserialize_with = "number_or_nan")]
    pub min: f64,
    /// The mean score.
    #[serde(deserialize_with = "number_or_nan")]
    pub mean: f64,
    /// The median score.
    #[serde(deserialize_with = "number_or_nan")]
    pub median: f64,
    /// The highest score.
    #[serde(deserialize_with = "number_or_nan")]
    pub max: f64,
    /// A feature earned a hit by scoring strictly above this.
    #[serde(deserialize_with = "number_or_nan")]
    pub threshold: f64,
}

/// A column that was not tested.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetAside {
    /// The column's name.
    pub name: String,
    /// Why, as a phrase such as "every value is different".
    pub reason: String,
}

/// How well selections on half-samples of the rows agree.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stability {
    /// The number of half-samples.
    pub repeats: usize,
    /// Nogueira's index: 1 if all agree, near 0 by chance. It is undefined when every repeat accepts
    /// nothing, or every repeat accepts everything.
    #[serde(default)]
    pub index: Option<f64>,
}
