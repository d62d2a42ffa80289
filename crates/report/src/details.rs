//! The part of the HTML report that needs the data. All of it is binned or summed: it holds no rows.

/// Figures computed from the data, for the HTML report. Parts left empty are left out.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Details {
    /// Groups of two or more correlated accepted features. `None` if they were not sought.
    pub correlated: Option<Vec<CorrelatedGroup>>,
    /// What links two features into a group, such as "a rank correlation of 0.7 or more".
    pub correlation_rule: String,
    /// Cross-validated scores with all and with the selected columns.
    pub validation: Option<Validation>,
    /// The same predictions in the measure that most readers know: `auc` for two classes, `accuracy` for
    /// more, `r2` for numbers and `c-index` for survival.
    pub familiar_validation: Option<Validation>,
    /// How accepted features move the prediction, in the order to show.
    pub effects: Vec<Effect>,
    /// The pairs of accepted features whose joint effect a model uses most, the strongest first.
    pub pairs: Vec<Pair>,
    /// The rows of the file that were left out of the table because they have no target.
    pub rows_without_target: usize,
    /// The rows of the table that have weight 0.
    pub weightless_rows: usize,
    /// Whether these figures come from other values than the result did. The report then warns of it.
    pub is_other_table: bool,
}

/// Accepted features that carry much the same information.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct CorrelatedGroup {
    /// The features' names.
    pub features: Vec<String>,
    /// The mean absolute correlation of its pairs, from 0 to 1.
    pub correlation: f64,
}

/// Two features, and the mean sizes of their SHAP interaction values in a model of the accepted ones.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The features' names.
    pub features: [String; 2],
    /// The target that the model predicts, if there are several.
    pub target: Option<String>,
    /// What the two add to their separate effects, as a share of all of the model's main effects and interactions.
    pub together: f64,
    /// The main effect of each, as such a share.
    pub alone: [f64; 2],
}

/// Cross-validated scores. Each fold selects anew on its own training rows.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// The name of the score, such as `rmse`.
    pub score: String,
    /// Whether a higher score is better.
    pub higher_is_better: bool,
    /// The number of folds.
    pub folds: usize,
    /// Whether each fold was later in time than all the rows that its model saw.
    pub is_forward: bool,
    /// The score with all tested and kept columns.
    pub all: f64,
    /// The score with the accepted and kept columns.
    pub selected: f64,
    /// The standard error of the difference between those two, from its spread over the folds.
    pub standard_error: Option<f64>,
    /// Whether no model did clearly better than the baseline.
    pub is_guessing: bool,
    /// The score with no tested column: that of the kept ones, or of always predicting the average.
    pub baseline: Option<f64>,
    /// The score with the result's short list and the kept columns, if it has one.
    pub short_list: Option<f64>,
}

/// One feature's SHAP values, binned.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// The feature's name.
    pub feature: String,
    /// The bins of the feature's values: ranges in rising order or levels, then the missing values, if any.
    pub bins: Vec<Bin>,
    /// How many levels it has in the table, if it is a category.
    pub levels: Option<usize>,
    /// One for regression or two classes; otherwise one for each class.
    pub outputs: Vec<OutputEffect>,
}

/// Rows with like values of a feature. A bin of one row would show that row's value: pool small bins.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Bin {
    /// The values that fall in it.
    pub values: BinValues,
    /// How many rows do.
    pub rows: usize,
    /// Whether it holds all the levels that have no bin of their own.
    pub is_pooled: bool,
}

/// The values in a bin.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum BinValues {
    /// Numbers around this one, such as the bin's mean.
    Number(f64),
    /// Times around this one, in seconds since 1970.
    Time(f64),
    /// A level of a category, or a name for several pooled levels.
    Level(String),
    /// Missing values.
    #[default]
    Missing,
}

/// A feature's SHAP values for one output of the model.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct OutputEffect {
    /// The class that the output speaks of; empty in regression.
    pub class: String,
    /// The low and high ends of `histogram`, in SHAP units.
    pub range: [f64; 2],
    /// The rows in each of the equal parts of `range`. About 24 parts draw well.
    pub histogram: Vec<usize>,
    /// The mean SHAP value in each of [`Effect::bins`].
    pub means: Vec<f64>,
    /// The standard deviation of the SHAP values in each of [`Effect::bins`].
    pub deviations: Vec<f64>,
}
