use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use shadowsel::binding::Job;

use crate::errors::value_error;

/// A model to fit and score, or a scan. It holds feature numbers and seeds, never data, and it pickles.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Work(pub Job);

#[pymethods]
impl Work {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        unpacked(json).map(Self)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((packed(&self.0)?,))
    }

    /// That of its trial.
    #[getter]
    fn index(&self) -> usize {
        self.0.trial.index()
    }

    /// How many features are not yet rejected.
    #[getter]
    fn live(&self) -> usize {
        self.0.trial.features().len()
    }

    /// The number of its scan, unless it is a model.
    #[getter]
    fn scan(&self) -> Option<usize> {
        self.0.scans.as_ref().map(|scans| scans.start)
    }
}

/// Scores and sums travel between processes as text, which Python never reads.
pub(crate) fn packed(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(value_error)
}

pub(crate) fn unpacked<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(value_error)
}
