use std::sync::Arc;

use serde_json::{Map, Value};
use shadowsel_forest::Learner;
use shadowsel_importance::Metric;

use super::state::Run;
use crate::options::{Options, OwnParts, Plan, check};
use crate::trial::Scorer;
use crate::trial::{BuiltIn, OwnEstimator, TrialModel};
use crate::{Data, Error, ImportanceChoice, Results};

/// What the settings call a learner or a metric of the caller's own.
const CUSTOM: &str = "custom";

/// The options of a selection. Each method takes a value, or `None` for the default, which
/// may depend on the preset and the table's shape. They are checked when a run starts.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[must_use]
pub struct Selector {
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) options: Options,
    #[cfg_attr(feature = "cli", arg(skip))]
    built_in: BuiltIn,
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) estimator: Option<OwnEstimator>,
}

impl Selector {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Options by their keys in a result's settings, such as `min-leaf`.
    pub(crate) fn from_settings(settings: Map<String, Value>) -> Result<Self, Error> {
        Ok(Self { options: Options::from_settings(settings)?, ..Self::default() })
    }

    /// Fits your own learner in each trial. It gives the model's evidence, and the scans run beside it unless you
    /// name a metric. The options that describe trees have no effect.
    pub fn custom_learner(mut self, learner: impl Learner + 'static) -> Self {
        self.built_in.learner = Some(Arc::new(learner));
        self
    }

    /// Scores columns by your own metric.
    pub fn custom_metric(mut self, metric: impl Metric + 'static) -> Self {
        self.built_in.metric = Some(Arc::new(metric));
        self
    }

    /// Runs a whole selection.
    pub fn select(&self, data: &Data) -> Result<Results, Error> {
        let mut run = self.start(data)?;
        run.advance(&())?;
        run.finish(&())
    }

    /// Checks the options without any data, so that a mistake shows before a long read.
    pub fn check(&self) -> Result<(), Error> {
        check(&self.options)
    }

    /// Checks the options and prepares a selection, without running a trial.
    pub fn start(&self, data: &Data) -> Result<Run, Error> {
        Run::new(self.scorer(data)?)
    }

    pub(crate) fn scorer(&self, data: &Data) -> Result<Scorer, Error> {
        let (model, own) = match &self.estimator {
            Some(own) => {
                // A binding says `auto` in so many words. Otherwise its user has named a metric that only it knows.
                let is_automatic =
                    self.options.importance == Some(ImportanceChoice::Auto) && self.options.preset.is_none();
                let metric = (!is_automatic).then(|| own.metric_name.clone());
                let names = OwnParts { learner: Some(own.name.clone()), metric };
                (TrialModel::Estimator(own.clone()), names)
            }
            None => {
                let learner = self.built_in.learner.as_ref().map(|_| CUSTOM.into());
                let metric = self.built_in.metric.as_ref().map(|_| CUSTOM.into());
                (TrialModel::BuiltIn(self.built_in.clone()), OwnParts { learner, metric })
            }
        };
        let table = &data.table;
        let plan = Plan::new(&self.options, own, table.shape(), table.scores(), table.has_heavy_tails())?;
        Scorer::new(data.clone(), plan, model)
    }
}
