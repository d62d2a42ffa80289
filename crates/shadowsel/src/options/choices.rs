//! The options that have named values. Each parses from, and prints as, one word,
//! which is the same in every front end and in stored settings.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::Error;

fn unknown(name: &'static str, given: &str, allowed: String) -> Error {
    Error::Parameter { name, given: format!("{given:?}"), allowed }
}

/// Stores a choice as its word, or as a number if the word is a count.
macro_rules! stored_as_word {
    ($($name:ident),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let word = self.to_string();
                word.parse::<u64>().map_or(Value::from(word), Value::from).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                read_word(&Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
            }
        }
    )*};
}

/// The choice, or else what is allowed.
fn read_word<T: FromStr<Err = Error>>(stored: &Value) -> Result<T, String> {
    stored.as_str().map_or_else(|| stored.to_string().parse(), str::parse).map_err(|error| match error {
        Error::Parameter { allowed, .. } => allowed,
        other => other.to_string(),
    })
}

stored_as_word!(SampleChoice, Mtry, Cuts);

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident, $option:literal { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// The word for each choice.
            pub const WORDS: &[&str] = &[$($word),*];
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(word: &str) -> Result<Self, Error> {
                match word {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(unknown($option, word, format!("one of {}", Self::WORDS.join(", ")))),
                }
            }
        }

        stored_as_word!($name);

        /// Lets help and completions list the words.
        #[cfg(feature = "cli")]
        impl clap::ValueEnum for $name {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(match self { $(Self::$variant => $word,)* }.into())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(match self { $(Self::$variant => $word,)* })
            }
        }
    };
}

choice! {
    /// Whether the target is a class or a number.
    TaskChoice, "task" {
        /// Text, two values, or up to 10 whole numbers are classes.
        Auto = "auto",
        /// Each distinct value is a class.
        Classification = "classification",
        /// The target is a quantity.
        Regression = "regression",
    }
}

choice! {
    /// How columns are scored in a trial.
    ImportanceChoice, "importance" {
        /// Mean |SHAP| joined with the scans; under a preset, its metric.
        Auto = "auto",
        /// Mean |SHAP|.
        Shap = "shap",
        /// How well SHAP values agree with the target on rows that a tree has not seen.
        OobShap = "oob-shap",
        /// The fall in training loss.
        Gain = "gain",
        /// The number of splits.
        SplitCount = "split-count",
        /// The rise in error on unseen rows when the column is shuffled.
        Permutation = "permutation",
    }
}

choice! {
    /// The model that is fitted in a trial.
    LearnerChoice, "learner" {
        /// A random forest.
        Forest = "forest",
        /// Extremely randomised trees.
        ExtraTrees = "extra-trees",
        /// One tree.
        Tree = "tree",
        /// Histogram gradient boosting.
        Boosting = "boosting",
        /// smartcore's random forest, which is far slower and takes no row weights.
        Smartcore = "smartcore",
    }
}

choice! {
    /// The measure of a cross-validated model.
    ScoreChoice, "score" {
        /// For classes: the mean of −ln(the chance given to the true class).
        LogLoss = "log-loss",
        /// For numbers: the root of the mean squared error.
        Rmse = "rmse",
        /// For classes: the area under the ROC curve; with several, the mean of each against the rest.
        Auc = "auc",
        /// For classes: the share of rows whose likeliest class is the true one.
        Accuracy = "accuracy",
        /// For numbers: the share of the variance that is explained. With several targets, its mean.
        R2 = "r2",
        /// For classes: the area under the precision-recall curve of the rarer of two, or its mean over several.
        AveragePrecision = "average-precision",
        /// For numbers: the mean absolute error.
        Mae = "mae",
        /// For survival: Harrell's C, the chance that of two rows the one with the higher risk has its event first.
        Concordance = "c-index",
    }
}

impl ScoreChoice {
    /// Whether a higher score is a better one.
    pub fn higher_is_better(self) -> bool {
        !matches!(self, Self::LogLoss | Self::Rmse | Self::Mae)
    }

    /// The choice if it is one of those that suit the target, and by default the first of them.
    pub(crate) fn among(choice: Option<Self>, suitable: &[Self]) -> Result<Self, Error> {
        let words: Vec<String> = suitable.iter().map(Self::to_string).collect();
        match choice.unwrap_or(suitable[0]) {
            score if suitable.contains(&score) => Ok(score),
            score => {
                Err(Error::parameter("score", score, format!("one of {} for this target", words.join(", "))))
            }
        }
    }
}

choice! {
    /// How the binomial tests allow for there being many features.
    CorrectionChoice, "correction" {
        /// Over the number of features at the start.
        Bonferroni = "bonferroni",
        /// Benjamini-Hochberg over features, then Bonferroni over trials, as in BorutaPy.
        TwoStep = "two-step",
        /// No correction.
        None = "none",
    }
}

choice! {
    /// Another tool's rule, metric and forest.
    PresetChoice, "preset" {
        /// R's Boruta.
        R = "r",
        /// BorutaPy.
        BorutaPy = "borutapy",
        /// BorutaShap.
        BorutaShap = "borutashap",
        /// BorutaShap with `train_or_test="train"`, which holds no rows out.
        BorutaShapTrain = "borutashap-train",
    }
}

/// The rows that are scored in a trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SampleChoice {
    /// A count chosen from the table's shape.
    Auto,
    /// Every row.
    All,
    /// This many, drawn afresh in each trial and shared evenly among classes.
    Count(usize),
    /// The smallest uniform sample whose Isolation Forest scores pass a KS test against all rows'.
    Isolation,
    /// The same, with strange rows drawn more often.
    IsolationWeighted,
    /// One row for each k-means cluster, weighted by the cluster's size.
    KMeans,
}

impl SampleChoice {
    const NAMED: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("all", Self::All),
        ("isolation", Self::Isolation),
        ("isolation-weighted", Self::IsolationWeighted),
        ("kmeans", Self::KMeans),
    ];

    pub(crate) fn count(self) -> Option<usize> {
        if let Self::Count(count) = self { Some(count) } else { None }
    }
}

impl FromStr for SampleChoice {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let named = Self::NAMED.iter().find(|(name, _)| *name == word).map(|&(_, choice)| choice);
        let allowed =
            || format!("a number of rows, or one of {}", Self::NAMED.map(|(name, _)| name).join(", "));
        named.or(word.parse().ok().map(Self::Count)).ok_or_else(|| unknown("sample", word, allowed()))
    }
}

impl fmt::Display for SampleChoice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(out),
            _ => Self::NAMED
                .iter()
                .filter(|(_, choice)| choice == self)
                .try_for_each(|(name, _)| out.write_str(name)),
        }
    }
}

/// How many of a trial's columns, shadows included, are tried at a split.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Mtry {
    /// This many: `12`.
    Count(usize),
    /// This share, above 0 and at most 1: `0.1` or `1.0`.
    Share(f64),
    /// The square root of their number: `sqrt`.
    Sqrt,
}

impl Mtry {
    pub(crate) fn count(self) -> Option<usize> {
        if let Self::Count(count) = self { Some(count) } else { None }
    }

    pub(crate) fn of(self, columns: usize) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Share(share) => (share * columns as f64).ceil() as usize,
            Self::Sqrt => columns.isqrt(),
        }
    }
}

impl FromStr for Mtry {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let number = word.parse().ok().map(Self::Count).or(word.parse().ok().map(Self::Share));
        let allowed = || "a number of columns, a share such as 0.1, or sqrt".to_owned();
        (word == "sqrt").then_some(Self::Sqrt).or(number).ok_or_else(|| unknown("mtry", word, allowed()))
    }
}

impl fmt::Display for Mtry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(out),
            // With its decimal point, a share of 1.0 is not a count of 1.
            Self::Share(share) => write!(out, "{share:?}"),
            Self::Sqrt => out.write_str("sqrt"),
        }
    }
}

/// Which thresholds of a column are tried at a split.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cuts {
    /// Every one: `all`.
    All,
    /// This many, from 1 to 63, spread over the node's range from a random start: `3`.
    Random(usize),
}

impl Cuts {
    pub(crate) fn count(self) -> Option<usize> {
        if let Self::Random(count) = self { Some(count) } else { None }
    }
}

impl FromStr for Cuts {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let cuts = (word == "all").then_some(Self::All).or(word.parse().ok().map(Self::Random));
        cuts.ok_or_else(|| unknown("cuts", word, "a number of thresholds, or all".to_owned()))
    }
}

impl fmt::Display for Cuts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::All => out.write_str("all"),
            Self::Random(count) => count.fmt(out),
        }
    }
}
