//! `shadowsel._native`, the compiled part of the Python package.

mod column;
mod command_line;
mod errors;
mod explainer;
mod leaf_explainers;
mod model;
mod selection;
mod sklearn;
mod workers;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<explainer::Explainer>()?;
    module.add_class::<leaf_explainers::Interactions>()?;
    module.add_class::<leaf_explainers::Interventional>()?;
    module.add_class::<model::Model>()?;
    module.add_function(wrap_pyfunction!(column::text_meaning, module)?)?;
    module.add_function(wrap_pyfunction!(command_line::run_command_line, module)?)?;
    selection::register(module)
}
