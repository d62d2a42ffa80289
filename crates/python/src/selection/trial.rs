use pyo3::prelude::*;
use shadowsel::boruta;

use crate::errors::value_error;

/// One model to fit and score. It holds feature numbers and seeds, never data, and it pickles.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Trial(pub boruta::Trial);

#[pymethods]
impl Trial {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        serde_json::from_str(json).map(Self).map_err(value_error)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((serde_json::to_string(&self.0).map_err(value_error)?,))
    }

    #[getter]
    fn index(&self) -> usize {
        self.0.index()
    }

    /// How many features are not yet rejected.
    #[getter]
    fn live(&self) -> usize {
        self.0.features().len()
    }
}

/// The scores of a trial's features, of its shadows, and of its features for each class.
pub(crate) type Scores = (Vec<f64>, Vec<f64>, Vec<Vec<f64>>);
