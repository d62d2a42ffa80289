/// Why settings were refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// A number is outside its range.
    #[error("{name} is {given}; it must be {allowed}")]
    OutOfRange {
        /// The setting.
        name: &'static str,
        /// Its value.
        given: f64,
        /// Its range, in words.
        allowed: &'static str,
    },
    /// The strict rule could accept nothing in so few trials.
    #[error("the strict rule needs at least {needed} trials at alpha {alpha}, and trials is {trials}")]
    TooFewTrials {
        /// The trial limit asked for.
        trials: usize,
        /// The alpha asked for.
        alpha: f64,
        /// The least limit that will do.
        needed: usize,
    },
    /// A setting would void the strict rule's error rate, or has no meaning where q-values alone decide.
    #[error("{rule} cannot be combined with {setting}, which would void its error rate; drop one of them")]
    Incompatible {
        /// `strict` or `fdr`.
        rule: &'static str,
        /// The other setting, as the [builder](crate::SettingsBuilder) names it.
        setting: &'static str,
    },
}

/// Why a selection refused what it was given. The selection is left as it was.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SelectionError {
    /// There are more features than 32 bits can number.
    #[error("there are {0} features; the most is {most}", most = u32::MAX)]
    TooManyFeatures(usize),
    /// A feature number is out of range.
    #[error("there is no feature {feature}: the {count} features are numbered from 0")]
    NoSuchFeature {
        /// The number given.
        feature: u32,
        /// The number of features.
        count: usize,
    },
    /// A list of scores has the wrong length.
    #[error("trial {trial} got {given} {what}, and needs {expected}")]
    Length {
        /// The trial's index.
        trial: usize,
        /// The list.
        what: &'static str,
        /// Its length.
        given: usize,
        /// The right length.
        expected: usize,
    },
    /// A score is NaN or infinite.
    #[error("trial {trial} got {score} as {what} {feature}; scores must be finite")]
    NotFinite {
        /// The trial's index.
        trial: usize,
        /// Which of the feature's scores it is.
        what: &'static str,
        /// The feature, or the shadow's source.
        feature: u32,
        /// The score.
        score: f64,
    },
    /// Some [`Evidence`](crate::Evidence) cannot be used.
    #[error("the evidence {kind:?} needs {needs}")]
    Evidence {
        /// Its name.
        kind: String,
        /// What it lacks, in words.
        needs: &'static str,
    },
    /// A trial or a record was made by a selection with other features or settings.
    #[error("trial {0} belongs to a selection with other features or settings")]
    Foreign(usize),
}

/// Why [`Selection::run`](crate::Selection::run) failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError<E> {
    /// The source could not score a trial.
    #[error(transparent)]
    Source(E),
    /// The source's scores were refused.
    #[error(transparent)]
    Scores(#[from] SelectionError),
}
