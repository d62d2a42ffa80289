use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use shadowsel_import::{Ensemble, SklearnTree};

use crate::errors::value_error;

/// A `shadowsel._sklearn.TreeArrays`.
#[derive(FromPyObject)]
struct TreeArrays<'py> {
    left: PyReadonlyArray1<'py, i64>,
    right: PyReadonlyArray1<'py, i64>,
    features: PyReadonlyArray1<'py, i64>,
    thresholds: PyReadonlyArray1<'py, f64>,
    missing_left: PyReadonlyArray1<'py, bool>,
    covers: PyReadonlyArray1<'py, f64>,
    gains: PyReadonlyArray1<'py, f64>,
    values: PyReadonlyArray1<'py, f64>,
    first_output: usize,
    left_levels: Option<Vec<Option<Vec<u32>>>>,
}

/// Adds the trees that a Python iterable gives.
pub(crate) fn push_trees(ensemble: &mut Ensemble, trees: &Bound<'_, PyAny>) -> PyResult<()> {
    for arrays in trees.try_iter()? {
        let arrays: TreeArrays = arrays?.extract()?;
        let mut tree = SklearnTree::new(
            [arrays.left.as_slice()?, arrays.right.as_slice()?],
            arrays.features.as_slice()?,
            arrays.thresholds.as_slice()?,
            arrays.covers.as_slice()?,
        );
        tree = tree.with_missing_left(arrays.missing_left.as_slice()?).with_gains(arrays.gains.as_slice()?);
        if let Some(left_levels) = &arrays.left_levels {
            tree = tree.with_histogram_splits(left_levels);
        }
        let tree = tree.build(arrays.values.as_slice()?).map_err(value_error)?;
        ensemble.push(tree, arrays.first_output).map_err(value_error)?;
    }
    Ok(())
}
