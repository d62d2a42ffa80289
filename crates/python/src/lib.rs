//! `shadowsel._native`, the compiled part of the Python package.

mod column;
mod explainer;
mod model;
mod selection;
mod sklearn;
mod workers;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Bad input, in the words of the library that refused it.
fn value_error(error: impl std::error::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<explainer::Explainer>()?;
    module.add_class::<model::Model>()?;
    selection::register(module)
}
