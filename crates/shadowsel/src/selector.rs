use std::fmt;
use std::sync::Arc;

use shadowsel_forest::Learner;
use shadowsel_importance::Metric;

use crate::{
    CorrectionChoice, Cuts, Data, Error, ImportanceChoice, LearnerChoice, Mtry, PresetChoice, Results, Run,
    SampleChoice, ScoreChoice,
};

/// A caller's own implementation of a trait.
pub(crate) struct Custom<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> Clone for Custom<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized> fmt::Debug for Custom<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("custom")
    }
}

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// The options of a selection. Each method takes a value, or `None` for the default, which
        /// may depend on the preset and the table's shape. They are checked when a run starts.
        #[derive(Debug, Clone, Default)]
        #[must_use]
        pub struct Selector {
            $(pub(crate) $name: Option<$type>,)*
            pub(crate) custom_learner: Option<Custom<dyn Learner>>,
            pub(crate) learner_name: Option<String>,
            pub(crate) custom_metric: Option<Custom<dyn Metric>>,
        }

        impl Selector {
            $($(#[$doc])*
            pub fn $name(self, $name: impl Into<Option<$type>>) -> Self {
                Self { $name: $name.into(), ..self }
            })*
        }
    };
}

options! {
    /// Starts from another tool's rule, metric and forest. Other options override it.
    preset: PresetChoice,
    /// How columns are scored.
    importance: ImportanceChoice,
    /// The model that is fitted in each trial.
    learner: LearnerChoice,
    /// The trees in a trial's model; for boosting, the rounds.
    trees: usize,
    /// The most splits from a tree's root to a leaf.
    max_depth: usize,
    /// The fewest rows in a leaf.
    min_leaf: usize,
    /// The thresholds of a column that are tried at a split.
    cuts: Cuts,
    /// The columns tried at a split.
    mtry: Mtry,
    /// The rows drawn for a tree.
    tree_rows: usize,
    /// The rows that are scored in a trial.
    sample: SampleChoice,
    /// The most trials to run. Default: 100.
    trials: usize,
    /// The level of each one-sided test, or the strict rule's error rate. Default: 0.05.
    alpha: f64,
    /// The percentile of the shadows' scores that a hit must beat. Default: 100.
    percentile: f64,
    /// How the tests allow for there being many features. Default: Bonferroni.
    correction: CorrectionChoice,
    /// The fewest shadows in a trial.
    min_shadows: usize,
    /// Decides by the max-T permutation test, which bounds the chance of any false acceptance.
    strict: bool,
    /// Settles tentative features by their medians at the end.
    rough_fix: bool,
    /// Ends the run when this many trials in a row decide nothing. Default: never.
    patience: usize,
    /// Repeats the selection on this many half-samples, to measure its stability. Default: none.
    repeats: usize,
    /// Also seeks a small subset of the accepted features, by cross-validated forward selection.
    minimal: bool,
    /// The measure in cross-validation. Default: log-loss for classes, and RMSE for numbers.
    score: ScoreChoice,
    /// The seed of every random choice. Default: 0.
    seed: u64,
    /// The number of threads, which never changes the result. Default: one for each core.
    threads: usize,
}

impl Selector {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fits your own learner in each trial. The options that describe trees then have no effect.
    pub fn custom_learner(self, learner: impl Learner + 'static) -> Self {
        Self { custom_learner: Some(Custom(Arc::new(learner))), ..self }
    }

    /// Names your own learner in the result's settings, so that a checkpoint can tell it from another.
    pub fn learner_name(self, name: impl Into<String>) -> Self {
        Self { learner_name: Some(name.into()), ..self }
    }

    /// Scores columns by your own metric.
    pub fn custom_metric(self, metric: impl Metric + 'static) -> Self {
        Self { custom_metric: Some(Custom(Arc::new(metric))), ..self }
    }

    /// Runs a whole selection.
    pub fn select(&self, data: &Data) -> Result<Results, Error> {
        let mut run = self.start(data)?;
        run.advance(&())?;
        run.finish(&())
    }

    /// Checks the options without any data, so that a mistake shows before a long read.
    pub fn check(&self) -> Result<(), Error> {
        crate::plan::check(self)
    }

    /// Checks the options and prepares a selection, without running a trial.
    pub fn start(&self, data: &Data) -> Result<Run, Error> {
        Run::new(self, data)
    }
}
