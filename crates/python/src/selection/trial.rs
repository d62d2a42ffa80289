use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use shadowsel::boruta;

use crate::errors::value_error;

/// One model to fit and score. It holds feature numbers and seeds, never data, and it pickles.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Trial(pub boruta::Trial);

#[pymethods]
impl Trial {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        unpacked(json).map(Self)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((packed(&self.0)?,))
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

/// Scores and sums travel between processes as text, which Python never reads.
pub(crate) fn packed(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(value_error)
}

pub(crate) fn unpacked<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(value_error)
}
