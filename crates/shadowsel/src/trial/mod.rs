//! One trial: draw its rows, shuffle its shadows, fit a model and score the columns.
//!
//! A `TrialPlan` makes every random choice. The built-in learners and a user's estimator only carry it
//! out, on a table in memory or on rows that were drawn from partitions.

mod balance;
mod built_in;
mod estimator;
mod estimator_metric;
mod job;
mod joined;
mod plan;
mod scored_rows;
mod scorer;

pub(crate) use balance::even_shares;
pub(crate) use built_in::BuiltIn;
pub use estimator::{Estimator, FittedEstimator, OwnEstimator, TrainingRows};
pub use estimator_metric::{Abilities, EstimatorMetric};
pub(crate) use job::scores_of;
pub use job::{Done, Job};
pub(crate) use plan::{Purpose, Source, model_columns};
pub use scorer::Scorer;
pub(crate) use scorer::TrialModel;
