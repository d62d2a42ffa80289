use numpy::PyArray1;
use pyo3::prelude::*;
use shadowsel::boruta;

use crate::value_error;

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

    #[getter]
    fn seed(&self) -> u64 {
        self.0.seed()
    }

    #[getter]
    fn features<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        PyArray1::from_slice(py, self.0.features())
    }

    #[getter]
    fn shadow_sources<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        PyArray1::from_iter(py, self.0.shadows().iter().map(|shadow| shadow.source()))
    }
}
