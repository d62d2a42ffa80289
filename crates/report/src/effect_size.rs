//! How much the target differs across a column.

use serde::{Deserialize, Serialize};

/// What it is about a column with missing cells that tells of the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Through {
    /// Its values, in the rows that have one.
    Values,
    /// Only whether it is missing.
    Missing,
    /// Each of the two.
    Both,
}

/// The target in parts of the rows, with no model behind it: its mean, the share of a class, or the events in a unit of
/// time. Weights count.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EffectSize {
    /// In about the lowest third of the column's values. Of a category, at all but the [level](crate::Feature::level).
    pub low: f64,
    /// In about the highest third, or at that level.
    pub high: f64,
    /// In between, if the column has no trend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub middle: Option<f64>,
    /// Where the column is missing, if that tells of the target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing: Option<f64>,
    /// If the column was found only by the target's spread, the target's standard deviation at the low and the high end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<[f64; 2]>,
    /// The class of which these are shares.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
}
