//! Permutation importance of a model that is known only by its predictions.

use ndarray::{Array2, ArrayView2, s};
use shadowsel_core::Target;
use shadowsel_resample::Design;

use crate::metric::{check_shape, check_weights, first_scored_output};
use crate::{Importance, ImportanceError};

/// The most cells in a stack of shuffled copies: 16 MiB, enough to hide the fixed cost of a call.
const STACKED_CELLS: usize = 1 << 21;

/// The rise in squared error (the Brier score, for classes) when each column of `x` is shuffled, for
/// any model that can predict. Give it rows that the model was not fitted on.
///
/// `predict` returns a row of [`Target::outputs`] values for each row: the number, or chances of classes.
///
/// ```
/// use ndarray::{Array2, ArrayView2, s};
/// use shadowsel_importance::{Design, Target, permutation_importance};
///
/// let x = Array2::from_shape_fn((50, 2), |(row, column)| (row * (column + 1)) as f64);
/// let y = Target::numbers(x.column(0).to_vec())?;
/// let first_column = |x: ArrayView2<f64>| x.slice(s![.., ..1]).to_owned();
///
/// let importance = permutation_importance(first_column, x.view(), &y, None, &Design::new(50)?, 0)?;
/// assert!(importance.scores()[0] > 100.0 && importance.scores()[1] == 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn permutation_importance<X: Copy>(
    mut predict: impl FnMut(ArrayView2<X>) -> Array2<f64>,
    x: ArrayView2<X>,
    target: &Target,
    weights: Option<&[f64]>,
    design: &Design,
    seed: u64,
) -> Result<Importance, ImportanceError> {
    let predict = |x: ArrayView2<X>| {
        let predictions = predict(x);
        check_shape("predicted rows", predictions.nrows(), x.nrows())?;
        check_shape("predicted outputs", predictions.ncols(), target.outputs())?;
        Ok(predictions)
    };
    rises_in_error(predict, x, target, weights, design, seed, 1)
}

/// Like [`permutation_importance`], for a `predict` that can fail or that is costly to call, such as one
/// in another language. Its first error ends the work.
///
/// The first call gets `x` itself. Each later one gets several copies of `x`, one below the other and
/// each with another column shuffled, up to about two million cells. For two classes `predict` may
/// return the chance of the second, or the chances of both.
pub fn try_permutation_importance<E: From<ImportanceError>>(
    predict: impl FnMut(ArrayView2<f64>) -> Result<Array2<f64>, E>,
    x: ArrayView2<f64>,
    target: &Target,
    weights: Option<&[f64]>,
    design: &Design,
    seed: u64,
) -> Result<Importance, E> {
    weights.map_or(Ok(()), |weights| check_weights(weights, x.nrows()))?;
    let copies = (STACKED_CELLS / x.len().max(1)).min(x.ncols()).max(1);
    rises_in_error(predict, x, target, weights, design, seed, copies)
}

/// Shuffles each column in turn, with at most `copies` copies of `x` in a call of `predict`.
pub(crate) fn rises_in_error<X: Copy, E: From<ImportanceError>>(
    mut predict: impl FnMut(ArrayView2<X>) -> Result<Array2<f64>, E>,
    x: ArrayView2<X>,
    target: &Target,
    weights: Option<&[f64]>,
    design: &Design,
    seed: u64,
    copies: usize,
) -> Result<Importance, E> {
    let (rows, columns) = x.dim();
    check_shape("rows in the target", target.rows(), rows)?;
    check_shape("rows in the design", design.rows(), rows)?;
    check_shape("weights", weights.map_or(rows, <[f64]>::len), rows)?;
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    let total = (0..rows).map(weight).sum::<f64>().max(f64::MIN_POSITIVE);
    let rows_of = |copy: usize| copy * rows..(copy + 1) * rows;
    let mut error_of_each_copy = |stack: ArrayView2<X>| -> Result<Vec<f64>, E> {
        let predictions = predict(stack)?;
        check_shape("predicted rows", predictions.nrows(), stack.nrows())?;
        let first = first_scored_output("predicted outputs", predictions.ncols(), target)?;
        let error_of_copy = |copy| {
            let predictions = predictions.slice(s![rows_of(copy), first..]);
            let error = |row| weight(row) * squared_error(target, row, predictions.row(row).iter().copied());
            (0..rows).map(error).sum::<f64>() / total
        };
        Ok((0..stack.nrows() / rows).map(error_of_copy).collect())
    };

    let own_error = error_of_each_copy(x)?[0];
    let donors = design.shuffle(seed);
    let mut stack = match copies {
        // A lone copy keeps the caller's order in memory.
        1 => x.to_owned(),
        _ => Array2::from_shape_fn((copies * rows, columns), |(row, column)| x[[row % rows, column]]),
    };
    let mut scores = Vec::with_capacity(columns);
    for first in (0..columns).step_by(copies) {
        let batch = first..columns.min(first + copies);
        for (copy, column) in batch.clone().enumerate() {
            let cells = stack.slice_mut(s![rows_of(copy), column]).into_iter();
            cells.zip(&donors).for_each(|(cell, &donor)| *cell = x[[donor as usize, column]]);
        }
        let errors = error_of_each_copy(stack.slice(s![..batch.len() * rows, ..]))?;
        scores.extend(errors.iter().map(|error| error - own_error));
        for (copy, column) in batch.enumerate() {
            stack.slice_mut(s![rows_of(copy), column]).assign(&x.column(column));
        }
    }
    Ok(Importance::new(scores))
}

pub(crate) fn squared_error(target: &Target, row: usize, predictions: impl Iterator<Item = f64>) -> f64 {
    predictions.enumerate().map(|(output, prediction)| (prediction - target.value(row, output)).powi(2)).sum()
}
