use ndarray::{Array2, ArrayView2};
use shadowsel_core::Target;
use shadowsel_resample::Design;

use crate::metric::check_shape;
use crate::permutation::squared_error;
use crate::{Importance, ImportanceError};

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
    let rows = x.nrows();
    check_shape("rows in the target", target.rows(), rows)?;
    check_shape("rows in the design", design.rows(), rows)?;
    check_shape("weights", weights.map_or(rows, <[f64]>::len), rows)?;
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    let total = (0..rows).map(weight).sum::<f64>().max(f64::MIN_POSITIVE);
    let mut error = |x: ArrayView2<X>| {
        let predictions = predict(x);
        check_shape("predicted rows", predictions.nrows(), rows)?;
        check_shape("predicted outputs", predictions.ncols(), target.outputs())?;
        let error = |row| weight(row) * squared_error(target, row, predictions.row(row).iter().copied());
        Ok::<f64, ImportanceError>((0..rows).map(error).sum::<f64>() / total)
    };

    let own_error = error(x)?;
    let donors = design.shuffle(seed);
    let mut shuffled = x.to_owned();
    let rise = |column: usize| {
        shuffled
            .column_mut(column)
            .iter_mut()
            .zip(&donors)
            .for_each(|(cell, &donor)| *cell = x[[donor as usize, column]]);
        let shuffled_error = error(shuffled.view())?;
        shuffled.column_mut(column).assign(&x.column(column));
        Ok(shuffled_error - own_error)
    };
    Ok(Importance::new((0..x.ncols()).map(rise).collect::<Result<_, _>>()?))
}
