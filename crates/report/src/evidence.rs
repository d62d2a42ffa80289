//! The kinds of evidence that can find a column.

use serde::{Deserialize, Serialize};

/// A way in which a column is held against its shadows. All but [`Model`](Self::Model) are scans: quick
/// tests on all rows, which find what a model has little use for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Evidence {
    /// The column's importance in the fitted model.
    Model,
    /// A test of the column by itself against the target.
    Alone,
    /// The same test against what a model of the strong columns leaves unexplained.
    Residual,
    /// What the column and one other tell together, beyond what each tells alone.
    Pair,
    /// A test of the column against the size of the residuals, for a numeric target.
    Spread,
    /// What the column and two others tell together, beyond what any two of them tell.
    Triple,
}

impl Evidence {
    /// The word that JSON and CSV use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Alone => "alone",
            Self::Residual => "residual",
            Self::Pair => "pair",
            Self::Spread => "spread",
            Self::Triple => "triple",
        }
    }

    /// What it says of a column that it found, as a phrase for a key or a caption.
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Model => "the model gains more from it than from shuffled columns",
            Self::Alone => "it is related to the target by itself",
            Self::Residual => "it explains some of what the strong columns leave unexplained",
            Self::Pair => "it and a partner tell more together than apart",
            Self::Spread => "the target varies more at some of its values than at others",
            Self::Triple => "it and two partners tell more together than any two of them",
        }
    }
}
