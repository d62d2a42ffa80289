//! What a language binding needs besides the public interface: options by name, a user's own estimator,
//! trials on other machines, and tables in partitions.
//!
//! Bindings are released together with this crate, so nothing here is promised to stay.

use serde_json::{Map, Value};
use shadowsel_boruta::{Scores, Trial};
pub use shadowsel_core::{DataError, memory};
use shadowsel_scan::Sums;

pub use crate::analysis::rough_fixed;
pub use crate::dataset::TextMeaning;
use crate::dataset::target_number;
pub use crate::options::MOST_THREADS;
use crate::options::Options;
pub use crate::run::{Executor, Workers};
pub use crate::threads::thread_pool;
pub use crate::trial::{
    Abilities, DrawnRows, Estimator, EstimatorMetric, FittedEstimator, OwnEstimator, PartitionDraw,
    Partitions, TrainingRows, Unit,
};
use crate::{Data, Error, Observer, Results, Run, Scorer, Selector};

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

/// For each trial since the first call, each shadow's score with the feature that it copies. A result keeps
/// only a summary of them.
pub fn shadow_log(run: &mut Run) -> &[Vec<(u32, f64)>] {
    run.shadow_log.get_or_insert_default()
}

/// Has a user's estimator score the short list, in place of the built-in model.
pub fn set_judge(run: &mut Run, judge: OwnEstimator) {
    run.judge = Some(judge);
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

/// Which half-sample a scorer is for, if not the whole table. [`Run::half_sample`] makes the same one elsewhere.
pub fn repeat_of(scorer: &Scorer) -> Option<usize> {
    scorer.repeat
}

/// Scores a trial on as many threads as the options say, and none of rayon's global ones.
pub fn score(scorer: &Scorer, trial: &Trial) -> Result<Scores, Error> {
    scorer.on_own_threads(|| scorer.score(trial))
}

/// The trials of a partitioned table. The scorer's own data is the sample that stands for that table.
#[derive(Clone)]
pub struct PartitionedScorer {
    scorer: Scorer,
    partitions: Partitions,
}

impl PartitionedScorer {
    /// `None` if the plan sets no bound on the rows of a trial.
    pub fn new(scorer: Scorer, partitions: Partitions) -> Option<Self> {
        scorer.pool_bound().map(|_| Self { scorer, partitions })
    }

    /// What to gather for a trial: the numbers of the columns, and each partition's rows.
    pub fn draw(&self, trial: &Trial) -> Result<(Vec<usize>, Vec<PartitionDraw>), Error> {
        let draws = self.scorer.partition_draws(trial, &self.partitions).unwrap_or_default();
        Ok((self.scorer.columns_of(trial)?, draws))
    }

    /// Scores a trial on what was gathered.
    pub fn score(&self, trial: &Trial, drawn: DrawnRows) -> Result<Scores, Error> {
        self.scorer.on_own_threads(|| self.scorer.score_drawn(trial, &self.partitions, drawn))
    }

    /// What to gather for the scans, if the trial wants them: for each part of the table, each partition's rows.
    /// They need the same columns as the trial.
    pub fn scan_parts(&self, trial: &Trial) -> Vec<Vec<PartitionDraw>> {
        match trial.wants_evidence() {
            true => self.partitions.scan_parts(&self.scorer.data.table, trial.seed()),
            false => Vec::new(),
        }
    }

    /// The sums of one of those parts, other than the first.
    pub fn sums(&self, trial: &Trial, part: usize, drawn: DrawnRows) -> Result<Sums, Error> {
        self.scorer.scan_drawn(trial, drawn, |scanner| scanner.sums(part))
    }

    /// The trial's scores with the scans' evidence, from the first part and the total of any others' sums.
    pub fn with_evidence(
        &self,
        trial: &Trial,
        scores: Scores,
        first: DrawnRows,
        others: Option<Sums>,
    ) -> Result<Scores, Error> {
        Ok(scores.with_evidence(self.scorer.scan_drawn(trial, first, |scanner| scanner.gather(others))?))
    }
}
