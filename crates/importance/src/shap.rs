use ndarray::{ArrayView3, Axis, s};
use shadowsel_core::{Codes, Fitted, Target, ValueModel};
use shadowsel_treeshap::Explainer;

use crate::metric::{check_shape, check_weights, first_scored_output, shares_of};
use crate::{Importance, ImportanceError, Metric, ScoredRows, ValueMetric, ValueRows};

/// The mean |SHAP| over rows, and over classes: how much the model uses a column.
#[derive(Debug, Clone, Copy, Default)]
pub struct MeanAbsShap;

/// The mean of SHAP × (y − ȳ), summed over classes, where a tree counts only rows outside its bag:
/// how much a column helps on new rows. Noise scores about zero, however often it is split on.
#[derive(Debug, Clone, Copy, Default)]
pub struct OobShap;

impl MeanAbsShap {
    /// The scores of any model, from its SHAP values by row, column and output, and a weight for each row.
    ///
    /// Two outputs are taken for two classes, and only the second is used.
    pub fn of_values(values: ArrayView3<f64>, weights: &[f64]) -> Result<Importance, ImportanceError> {
        let (rows, _, outputs) = values.dim();
        check_weights(weights, rows)?;
        check_shape("outputs in the SHAP values", outputs, outputs.max(1))?;
        let values = if outputs == 2 { values.slice_move(s![.., .., 1..]) } else { values };
        let shares = shares_of(weights.to_vec());
        let sums = sum_over_rows(values, &shares, |row, _, value| shares[row] * value.abs());
        Ok(Self::from_sums(sums, values.len_of(Axis(2))))
    }

    /// From sums by column and then output. A column's score is their mean.
    fn from_sums(sums: Vec<f64>, outputs: usize) -> Importance {
        Importance::from_outputs(sums, outputs, 1.0 / outputs as f64)
    }
}

impl OobShap {
    /// The scores of any model, from its SHAP values by row, column and output, and a weight for each row.
    /// Give it rows that the model was not fitted on.
    ///
    /// For two classes there may be one output, which speaks of the second class, or one for each.
    pub fn of_values(
        values: ArrayView3<f64>,
        target: &Target,
        weights: &[f64],
    ) -> Result<Importance, ImportanceError> {
        let (rows, _, outputs) = values.dim();
        check_shape("rows in the target", target.rows(), rows)?;
        check_weights(weights, rows)?;
        let first = first_scored_output("outputs in the SHAP values", outputs, target)?;
        let shares = shares_of(weights.to_vec());
        let centred = centred_target(target, &shares, |row| row);
        let term = |row: usize, output, value| shares[row] * centred(row, output) * value;
        let sums = sum_over_rows(values.slice_move(s![.., .., first..]), &shares, term);
        Ok(Self::from_sums(sums, target.outputs()))
    }

    /// From sums by column and then output. A column's score is their total.
    fn from_sums(sums: Vec<f64>, outputs: usize) -> Importance {
        Importance::from_outputs(sums, outputs, 1.0)
    }
}

impl Metric for MeanAbsShap {
    fn importance(&self, fitted: &Fitted, rows: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        rows.check_model(fitted)?;
        let explainer = Explainer::<f32>::new(fitted.ensemble());
        let sums = explainer.sum_abs(rows.rows().len(), cells(rows), |position| rows.shares()[position]);
        Ok(Self::from_sums(sums, fitted.ensemble().outputs()))
    }
}

impl Metric for OobShap {
    fn importance(&self, fitted: &Fitted, rows: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        rows.check_model(fitted)?;
        let (target, trees) = (rows.data().target(), fitted.ensemble().trees().len());
        let is_unseen = |tree, position: usize| {
            !fitted.bag(tree).is_some_and(|bag| bag.contains(rows.rows()[position] as usize))
        };
        // A row's values come from only some trees, and are scaled up to the whole model.
        let scale = |position| {
            trees as f64 / (0..trees).filter(|&tree| is_unseen(tree, position)).count().max(1) as f64
        };
        let centred = centred_target(target, rows.shares(), |position| rows.rows()[position] as usize);
        let factor =
            |position: usize, output| rows.shares()[position] * scale(position) * centred(position, output);
        let explainer = Explainer::<f32>::new(fitted.ensemble());
        let sums = explainer.sum_signed(rows.rows().len(), cells(rows), is_unseen, factor);
        Ok(Self::from_sums(sums, target.outputs()))
    }

    fn needs_unseen_rows(&self) -> bool {
        true
    }
}

impl ValueMetric for MeanAbsShap {
    fn of_model(
        &self,
        model: &dyn ValueModel,
        rows: &ValueRows,
        _: u64,
    ) -> Result<Importance, ImportanceError> {
        let (first, outputs) = (rows.check_model(model)?, model.ensemble().outputs());
        let (x, shares) = (rows.read_by(model)?, shares_of(rows.weights.clone()));
        let explainer = Explainer::<f32>::new(model.ensemble());
        let sums = explainer.sum_abs(x.nrows(), |row, column| x[[row, column]], |row| shares[row]);
        Ok(Self::from_sums(outputs_from(first, &sums, outputs), outputs - first))
    }
}

impl ValueMetric for OobShap {
    fn of_model(
        &self,
        model: &dyn ValueModel,
        rows: &ValueRows,
        _: u64,
    ) -> Result<Importance, ImportanceError> {
        let (first, outputs) = (rows.check_model(model)?, model.ensemble().outputs());
        let (x, shares) = (rows.read_by(model)?, shares_of(rows.weights.clone()));
        let centred = centred_target(rows.target, &shares, |row| row);
        let factor = |row: usize, output: usize| {
            output.checked_sub(first).map_or(0.0, |output| shares[row] * centred(row, output))
        };
        let explainer = Explainer::<f32>::new(model.ensemble());
        let sums = explainer.sum_signed(x.nrows(), |row, column| x[[row, column]], |_, _| true, factor);
        Ok(Self::from_sums(outputs_from(first, &sums, outputs), outputs - first))
    }
}

/// Of sums by column and then output, those of the outputs from `first` on.
fn outputs_from(first: usize, sums: &[f64], outputs: usize) -> Vec<f64> {
    sums.chunks_exact(outputs).flat_map(|sums| &sums[first..]).copied().collect()
}

/// y − ȳ for an output of the row at an index of `shares`; `row_of` gives that row's number in the target.
fn centred_target(
    target: &Target,
    shares: &[f64],
    row_of: impl Fn(usize) -> usize,
) -> impl Fn(usize, usize) -> f64 {
    let y = move |index, output| target.value(row_of(index), output);
    let mean = |output| shares.iter().enumerate().map(|(index, share)| share * y(index, output)).sum();
    let means: Vec<f64> = (0..target.outputs()).map(mean).collect();
    move |index, output| y(index, output) - means[output]
}

/// The sums of `term(row, output, value)`, by column and then output. Rows without a share are not read.
fn sum_over_rows(
    values: ArrayView3<f64>,
    shares: &[f64],
    term: impl Fn(usize, usize, f64) -> f64,
) -> Vec<f64> {
    let (_, columns, outputs) = values.dim();
    let mut sums = vec![0.0; columns * outputs];
    for (row, values) in values.outer_iter().enumerate().filter(|&(row, _)| shares[row] > 0.0) {
        for (sum, ((_, output), &value)) in sums.iter_mut().zip(values.indexed_iter()) {
            *sum += term(row, output, value);
        }
    }
    sums
}

fn cells(rows: &ScoredRows) -> impl Fn(usize, usize) -> f32 + Sync {
    // A table of all codes' values spares a branch on each cell.
    let mut values: [f32; 256] = std::array::from_fn(|code| code as f32);
    values[usize::from(Codes::MISSING)] = f32::NAN;
    let (columns, rows) = (rows.data().columns(), rows.rows());
    // Sparse columns have none, and stay as they are.
    let dense: Vec<&[u8]> =
        columns.iter().map(|it| if it.sparse().is_none() { it.cells() } else { &[] }).collect();
    move |position, feature| {
        let row = rows[position] as usize;
        values[usize::from(dense[feature].get(row).copied().unwrap_or_else(|| columns[feature].code(row)))]
    }
}
