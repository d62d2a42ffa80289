//! Carries out a trial with a user's own estimator, which a binding calls in its language.

use std::fmt;
use std::sync::Arc;

use ndarray::{Array2, Array3, ArrayView2, Axis, ShapeBuilder};
use shadowsel_boruta::Scores;
use shadowsel_core::{Ensemble, Random, derive_seed};
use shadowsel_importance::{Gain, Importance, MeanAbsShap, OobShap, SplitCount, try_permutation_importance};
use shadowsel_resample::Design;

use super::estimator_metric::EstimatorMetric;
use super::plan::{Needs, Purpose, TrialPlan};
use crate::dataset::{Table, target_number};
use crate::{Error, ImportanceChoice};

/// A kind of model that is not ours.
pub trait Estimator: Send + Sync {
    /// Fits a fresh model.
    fn fit(&self, training: TrainingRows) -> Result<Box<dyn FittedEstimator>, Error>;
}

/// A fitted model. With classes, its outputs are the classes in the order of [`Data::classes`](crate::Data::classes).
pub trait FittedEstimator {
    /// Rows by outputs: the number, or the chance of each class.
    fn predict(&self, x: ArrayView2<f64>) -> Result<Array2<f64>, Error>;

    /// Rows by columns by outputs.
    fn shap_values(&self, x: ArrayView2<f64>) -> Result<Array3<f64>, Error>;

    /// Its trees.
    fn trees(&self) -> Result<Ensemble, Error>;

    /// Its own score for each column, in one row or in several that are averaged.
    fn reported_importance(&self) -> Result<Array2<f64>, Error>;
}

/// What an estimator is fitted on.
#[derive(Debug)]
pub struct TrainingRows {
    /// Features and kept columns, with shadows at random positions among them.
    pub x: Array2<f64>,
    /// For each column of `x`, the number of the tested or kept column whose values it holds.
    pub columns: Vec<usize>,
    /// For each column of `x`, whether it is a shadow.
    pub is_shadow: Vec<bool>,
    /// Each row's number in the user's table, unless that is partitioned.
    pub rows: Option<Vec<u32>>,
    /// Each row's quantity, or the number of its class.
    pub y: Vec<f64>,
    /// Each row's weight, if rows have any.
    pub weights: Option<Vec<f64>>,
    /// If the estimator stops early, the ascending indices of the rows by which to stop. It fits on the others.
    pub validation: Option<Vec<u32>>,
    /// A seed that fits in 31 bits, as most libraries ask.
    pub seed: u32,
}

/// An estimator, with all that a run needs to know of it.
#[derive(Clone)]
pub struct OwnEstimator {
    /// What fits it.
    pub estimator: Arc<dyn Estimator>,
    /// The numbers that it reads: the tested columns and then the kept ones, with every row of the user's table.
    pub values: Arc<[Vec<f64>]>,
    /// How it is scored.
    pub metric: EstimatorMetric,
    /// If it stops early, the share of its rows that it needs for that.
    pub validation_share: Option<f64>,
    /// What a result calls the estimator.
    pub name: String,
    /// What a result calls the metric.
    pub metric_name: String,
    /// What a checkpoint knows the estimator and its parameters by.
    pub fingerprint: String,
    /// What a checkpoint knows the user's function for importances by, if there is one.
    pub function_fingerprint: Option<String>,
}

impl fmt::Debug for OwnEstimator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}

/// The numbers in a trial's source rows.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub table: &'a Table,
    /// By the column's number.
    pub columns: &'a [Vec<f64>],
    /// The entry of a column that holds each source row, if they are rows of the user's table.
    pub user_rows: Option<&'a [u32]>,
}

impl OwnEstimator {
    pub(super) fn needs(&self) -> Needs {
        use ImportanceChoice::{OobShap, Permutation};
        Needs {
            // The user has chosen how much work a fit is.
            bounded_rows: false,
            // It may need a target that is not negative, or may take no weights.
            relabelled_target: false,
            unseen_rows: matches!(self.metric, EstimatorMetric::Shared(OobShap | Permutation)),
            has_bags: false,
            balances_bags: false,
        }
    }

    /// No group or block is split between fitting and stopping, or the model would stop far too late.
    pub(crate) fn validation_rows(&self, design: &Design, seed: u64) -> Option<Vec<u32>> {
        self.validation_share.map(|share| design.split(share, derive_seed(seed, 0)).test().to_vec())
    }

    pub(super) fn score(&self, trial: &TrialPlan, values: Values) -> Result<Scores, Error> {
        let order = column_order(trial);
        let training = trial.training.clone().unwrap_or_else(|| (0..trial.design.rows() as u32).collect());
        let [x, scored_x] = matrices(trial, values, &order, [&training, trial.scored.rows()]);
        let (target, weights) = (&trial.target.columns, trial.target.weights.as_ref());
        let source_rows = training.iter().map(|&row| trial.source_row(row) as usize);
        let model = self.estimator.fit(TrainingRows {
            x,
            columns: order.iter().map(|&column| trial.columns[column].number).collect(),
            is_shadow: order.iter().map(|&column| trial.columns[column].is_shadow()).collect(),
            rows: values.user_rows.map(|user_rows| source_rows.map(|row| user_rows[row]).collect()),
            y: training.iter().map(|&row| target_number(target, row as usize)).collect(),
            weights: weights.map(|all| training.iter().map(|&row| all[row as usize]).collect()),
            validation: self.validation_rows(&trial.design.subset(&training), Purpose::Fit.seed(trial.trial)),
            seed: (Purpose::Fit.seed(trial.trial) >> 33) as u32,
        })?;

        let importance = self.importance(&*model, trial, scored_x.view())?;
        let in_plan_order = |scores: &[f64]| {
            let mut restored = scores.to_vec();
            order.iter().zip(scores).for_each(|(&column, &score)| restored[column] = score);
            restored
        };
        if importance.scores().len() != order.len() {
            return trial.scores(importance.scores(), &[]);
        }
        let by_class: Vec<Vec<f64>> =
            importance.by_class().iter().map(|scores| in_plan_order(scores)).collect();
        trial.scores(&in_plan_order(importance.scores()), &by_class)
    }

    fn importance(
        &self,
        model: &dyn FittedEstimator,
        trial: &TrialPlan,
        x: ArrayView2<f64>,
    ) -> Result<Importance, Error> {
        let EstimatorMetric::Shared(metric) = self.metric else {
            let reported = model.reported_importance()?.mean_axis(Axis(0));
            return Ok(Importance::new(reported.unwrap_or_default().to_vec()));
        };
        let (rows, factors) = (trial.scored.rows(), trial.scored.weights());
        let weight = |(index, &row): (usize, &u32)| {
            trial.target.weights.as_ref().map_or(1.0, |all| all[row as usize])
                * factors.map_or(1.0, |all| all[index])
        };
        let weights: Vec<f64> = rows.iter().enumerate().map(weight).collect();
        let target = trial.target.columns.take(rows);
        Ok(match metric {
            ImportanceChoice::Auto | ImportanceChoice::Shap => {
                MeanAbsShap::of_values(model.shap_values(x)?.view(), &weights)?
            }
            ImportanceChoice::OobShap => OobShap::of_values(model.shap_values(x)?.view(), &target, &weights)?,
            ImportanceChoice::Gain => Gain::of_trees(&model.trees()?),
            ImportanceChoice::SplitCount => SplitCount::of_trees(&model.trees()?),
            ImportanceChoice::Permutation => {
                let (design, seed) = (trial.design.subset(rows), Purpose::Metric.seed(trial.trial));
                try_permutation_importance(|x| model.predict(x), x, &target, Some(&weights), &design, seed)?
            }
        })
    }
}

/// The order in which an estimator gets the trial's columns. Many libraries give a tie to the earlier column. So the
/// shadows take random positions, and win their share of ties. The real columns keep the table's order among
/// themselves: if twins took turns to lead, each would earn half of the hits, and both would be rejected.
fn column_order(trial: &TrialPlan) -> Vec<usize> {
    let is_real = |column: &usize| !trial.columns[*column].is_shadow();
    let mut order: Vec<usize> = (0..trial.columns.len()).collect();
    Random::new(Purpose::ColumnOrder.seed(trial.trial)).shuffle(&mut order);
    let real = (0..order.len()).filter(is_real);
    order
        .iter_mut()
        .filter(|column| is_real(column))
        .zip(real)
        .for_each(|(position, column)| *position = column);
    order
}

/// The trial's columns in this order, on each of two lists of its rows.
fn matrices(trial: &TrialPlan, values: Values, order: &[usize], rows: [&[u32]; 2]) -> [Array2<f64>; 2] {
    let mut matrices = rows.map(|rows| Array2::zeros((rows.len(), order.len()).f()));
    let mut scratch = Vec::new();
    for (position, column) in order.iter().map(|&column| &trial.columns[column]).enumerate() {
        let sources = trial.source_rows(column, &mut scratch);
        // The estimator has been told of a category's levels, so that must stay as it is.
        let feature = values.table.column(column.number);
        let own_part = feature.own_part.as_ref().filter(|_| !feature.codes.is_categorical());
        let value = |row: u32| {
            let source = sources.map_or(row, |sources| sources[row as usize]) as usize;
            let user_row = values.user_rows.map_or(source, |rows| rows[source] as usize);
            own_part.map_or(values.columns[column.number][user_row], |codes| codes.value(source))
        };
        for (matrix, rows) in matrices.iter_mut().zip(rows) {
            matrix.column_mut(position).iter_mut().zip(rows).for_each(|(cell, &row)| *cell = value(row));
        }
    }
    matrices
}
