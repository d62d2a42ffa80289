//! What a metric needs to score a model on a matrix of its own values.

use ndarray::{Array2, ArrayView1, ArrayView2};
use shadowsel_core::{Target, ValueModel};
use shadowsel_resample::Design;

use crate::metric::{Importance, ImportanceError, check_shape, check_weights, first_scored_output};

/// A way to score the columns of a model that reads values, such as the `Model` of `shadowsel-forest`
/// or of `shadowsel-import`.
pub trait ValueMetric {
    /// One score for each column; more is more important. Every tree is scored on every row, so give
    /// [`Permutation`](crate::Permutation) and [`OobShap`](crate::OobShap) rows that the model was not
    /// fitted on.
    ///
    /// ```
    /// # use shadowsel_importance::*;
    /// fn score(model: &impl ValueModel, rows: &ValueRows) -> Result<Importance, ImportanceError> {
    ///     MeanAbsShap.of_model(model, rows, 0)
    /// }
    /// ```
    ///
    /// The thresholds of a [`Fitted`](crate::Fitted) are codes, so it is not accepted:
    ///
    /// ```compile_fail,E0277
    /// # use shadowsel_importance::*;
    /// fn score(model: &Fitted, rows: &ValueRows) -> Result<Importance, ImportanceError> {
    ///     MeanAbsShap.of_model(model, rows, 0)
    /// }
    /// ```
    fn of_model(
        &self,
        model: &dyn ValueModel,
        rows: &ValueRows,
        seed: u64,
    ) -> Result<Importance, ImportanceError>;
}

/// Rows of values, as a model would be given them to predict, and their target. NaN is a missing value.
#[derive(Debug, Clone)]
pub struct ValueRows<'a> {
    x: ArrayView2<'a, f64>,
    pub(crate) target: &'a Target,
    pub(crate) weights: Vec<f64>,
    pub(crate) design: Design,
}

impl<'a> ValueRows<'a> {
    /// Independent rows of equal weight, along the first axis of `x`.
    pub fn new(x: ArrayView2<'a, f64>, target: &'a Target) -> Result<Self, ImportanceError> {
        let rows = x.nrows();
        check_shape("rows in the target", target.rows(), rows)?;
        let design = Design::new(rows).map_err(ImportanceError::Design)?;
        Ok(Self { x, target, weights: vec![1.0; rows], design })
    }

    /// One weight for each row.
    pub fn with_weights(self, weights: &[f64]) -> Result<Self, ImportanceError> {
        check_weights(weights, self.x.nrows())?;
        Ok(Self { weights: weights.to_vec(), ..self })
    }

    /// How the rows may be shuffled.
    pub fn with_design(self, design: &Design) -> Result<Self, ImportanceError> {
        check_shape("rows in the design", design.rows(), self.x.nrows())?;
        Ok(Self { design: design.clone(), ..self })
    }

    /// Checks that the model fits these rows, and returns the first of its outputs that is scored.
    pub(crate) fn check_model(&self, model: &dyn ValueModel) -> Result<usize, ImportanceError> {
        check_shape("the model's features", model.ensemble().features(), self.x.ncols())?;
        first_scored_output("the model's outputs", model.ensemble().outputs(), self.target)
    }

    /// The matrix as the model's trees read it.
    pub(crate) fn read_by(&self, model: &dyn ValueModel) -> Result<Array2<f64>, ImportanceError> {
        let mut read = Array2::zeros(self.x.dim());
        for (column, mut cells) in read.columns_mut().into_iter().enumerate() {
            let refusal = |error| ImportanceError::Column { column, reason: format!("{error}") };
            let values = model.read_column(column, self.x.column(column).to_vec()).map_err(refusal)?;
            check_shape("rows that the model read", values.len(), cells.len())?;
            cells.assign(&ArrayView1::from(&values));
        }
        Ok(read)
    }
}
