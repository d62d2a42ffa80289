//! What a language binding needs besides the public interface: options by name, a user's own estimator,
//! trials on other machines, and tables in partitions.
//!
//! Bindings are released together with this crate, so nothing here is promised to stay.

mod partitioned;
mod partitions;

use serde_json::{Map, Value};
pub use shadowsel_core::{DataError, memory};

pub use self::partitioned::{PartitionedScorer, build_sample};
pub use self::partitions::{DrawnRows, PartitionDraw, Partitions, Unit};
pub use crate::analysis::{OwnScore, OwnValidation, rough_fixed};
pub use crate::dataset::TextMeaning;
use crate::dataset::target_number;
pub use crate::options::MOST_THREADS;
use crate::options::Options;
pub use crate::run::{Executor, Workers};
pub use crate::threads::thread_pool;
pub use crate::trial::{
    Abilities, Done, Estimator, EstimatorMetric, FittedEstimator, Job, OwnEstimator, Scorer, TrainingRows,
};
use crate::{Data, Error, Observer, Results, Run, Selector};

/// The keys of the options that a result records, such as `min-leaf`.
pub fn option_names() -> impl Iterator<Item = &'static str> {
    Options::names()
}

/// A selector with options by their keys, which fits the estimator if there is one.
pub fn selector(options: Map<String, Value>, estimator: Option<OwnEstimator>) -> Result<Selector, Error> {
    let mut selector = Selector::from_settings(options)?;
    selector.estimator = estimator;
    Ok(selector)
}

/// The names of the tested columns and then the kept ones. A column's number is its index here.
pub fn column_names(data: &Data) -> impl Iterator<Item = &str> {
    data.table.columns().map(|column| column.name.as_str())
}

/// The rows that have weight, each with its quantity or the number of its class.
pub fn target(data: &Data) -> impl Iterator<Item = (u32, f64)> {
    (0..data.table.rows()).map(|row| (data.given_row(row as u32), target_number(data.table.target(), row)))
}

/// Has a user's estimator score the short list, in place of the built-in model.
pub fn set_judge(run: &mut Run, judge: OwnEstimator) {
    run.judge = Some(judge);
}

/// Has the short list use a user's folds or score.
pub fn set_validation(run: &mut Run, validation: OwnValidation) {
    run.validation = validation;
}

/// Runs the remaining trials on the executor, and then those of each half-sample.
pub fn select_on(
    run: &mut Run,
    executor: &mut dyn Executor,
    observer: &dyn Observer,
) -> Result<Results, Error> {
    run.advance_on(executor, observer)?;
    run.finish_by(|half| half.advance_on(executor, observer), observer)
}

/// What scores the trials of a selection that is driven from another process.
pub fn scorer(selector: &Selector, data: &Data) -> Result<Scorer, Error> {
    selector.scorer(data)
}

/// The scorer of one of its half-samples.
pub fn half_sample(whole: &Scorer, repeat: usize) -> Result<Scorer, Error> {
    whole.half_sample(repeat)
}

/// Which half-sample a scorer is for, if not the whole table.
pub fn repeat_of(scorer: &Scorer) -> Option<usize> {
    scorer.repeat
}

/// Runs a job on as many threads as the options say, and none of rayon's global ones.
pub fn run(scorer: &Scorer, job: &Job) -> Result<Done, Error> {
    scorer.on_own_threads(|| scorer.run(job))
}
