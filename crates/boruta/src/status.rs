//! Where a feature stands, and where a run does.

use serde::{Deserialize, Serialize};

/// The verdict on a feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// It beats the shadows.
    Accepted,
    /// The trials did not settle it, or it beat the shadows often but has too high a q-value.
    Tentative,
    /// It does not beat the shadows.
    Rejected,
}

/// What a feature's decision rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Basis {
    /// The test of its hits, which for a tentative feature is still open.
    Hits,
    /// Its q-value or, under the strict rule with combined evidence, its adjusted p-value.
    ErrorRate,
    /// The rough fix, which is no test.
    RoughFix,
    /// [BorutaPy's](crate::Preset::BorutaPy) last step: it was tentative, with a low median.
    LowMedian,
    /// It was [excluded](crate::Selection::excluding) before the start.
    Excluded,
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// Nothing is left for more trials to decide.
    AllDecided,
    /// The trials ran out.
    TrialLimit,
    /// [Patience](crate::SettingsBuilder::patience) ran out.
    NoChange,
    /// It has not ended: it was cancelled, or is still going.
    Unfinished,
}

/// How far a selection has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The trials applied.
    pub trials: usize,
    /// The most trials that will run.
    pub trial_limit: usize,
    /// The features accepted.
    pub accepted: usize,
    /// The features not yet decided.
    pub tentative: usize,
    /// The features rejected, also before the start.
    pub rejected: usize,
}
