use std::fmt::Display;

use shadowsel_core::ModelError;

/// A model that cannot be read.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ImportError {
    #[error(
        "this is not an XGBoost model (JSON or UBJSON), a LightGBM model (text), a CatBoost model (JSON) or a shadowsel model"
    )]
    UnknownFormat,
    #[error("{what} is not supported; {advice}")]
    Unsupported { what: String, advice: &'static str },
    #[error("the model is damaged or cut off: {0}")]
    Malformed(String),
    #[error("the model is damaged: {0}")]
    Invalid(#[from] ModelError),
    #[error("{cause} (in tree {tree})")]
    InTree { tree: usize, cause: Box<ImportError> },
    #[error("the model has {count} {what}, and the limit is {limit}")]
    TooLarge { what: &'static str, count: usize, limit: usize },
    #[error("the model has {expected} {what}s, but {found} {what} names")]
    NameCount { what: &'static str, expected: usize, found: usize },
    #[error("two of the model's features are named {0:?}")]
    DuplicateName(String),
}

impl ImportError {
    pub(crate) fn malformed(reason: impl Display) -> Self {
        // A parser's message may quote the file, at any length and with terminal escapes.
        let printable = |letter: char| if letter.is_control() { char::REPLACEMENT_CHARACTER } else { letter };
        Self::Malformed(reason.to_string().chars().take(300).map(printable).collect())
    }

    pub(crate) fn unsupported(what: impl Into<String>, advice: &'static str) -> Self {
        Self::Unsupported { what: what.into(), advice }
    }

    pub(crate) fn in_tree(self, tree: usize) -> Self {
        Self::InTree { tree, cause: Box::new(self) }
    }
}

/// Checks that a list in a model has as many entries as the rest of the model implies.
pub(crate) fn expect_length(list: &str, found: usize, expected: usize) -> Result<(), ImportError> {
    if found == expected {
        return Ok(());
    }
    Err(ImportError::malformed(format!("{list} has {found} entries where {expected} are needed")))
}

/// A node or feature number, which the source libraries store with a sign.
pub(crate) fn index(what: &str, number: i64) -> Result<u32, ImportError> {
    u32::try_from(number).map_err(|_| ImportError::malformed(format!("{what} {number} is out of range")))
}

/// A table that does not fit the model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ColumnError {
    #[error("the model needs a column {name:?}, which the table lacks ({missing} missing in all)")]
    Missing { name: String, missing: usize },
    #[error("more than one column matches the model's feature {name:?}; rename or remove the others")]
    Repeated { name: String },
    #[error(
        "the model stores no feature names, so the table must hold exactly its {features} features, in \
         training order; it has {columns} columns"
    )]
    Count { features: usize, columns: usize },
    #[error(
        "column {name:?} holds the text {label:?}, but the model stores no category levels for it; give \
         the numbers that the model was trained on"
    )]
    Text { name: String, label: String },
    #[error("column {name:?} holds {label:?}, which fits more than one of the model's category levels")]
    AmbiguousLabel { name: String, label: String },
    #[error(
        "the model does not say which list of category levels, if any, belongs to column {name:?}; train \
         it on unordered categories or on plain numbers"
    )]
    AmbiguousLevels { name: String },
    #[error(
        "XGBoost 3.1 to 3.3 lose the text of some levels when any is not ASCII, and the labels of column \
         {name:?} cannot be told apart by what is left; explain a pandas frame with the categories of training, \
         or train again with XGBoost 3.4 or later"
    )]
    #[non_exhaustive]
    CutLevels { name: String },
    #[error("an empty cell of column {name:?} could be {meanings}, which the model tells apart; {advice}")]
    #[non_exhaustive]
    AmbiguousMissing { name: String, meanings: &'static str, advice: &'static str },
    #[error("column {name:?} holds neither numbers nor labels")]
    Kind { name: String },
}
