//! The parts of a selection that `BorutaSelector` puts together.

mod data;
mod options;
mod results;
mod run;
mod scorer;
mod trial;
mod watch;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use shadowsel::{CheckpointError, Error};

fn selection_error(error: Error) -> PyErr {
    match error {
        Error::Checkpoint { problem: CheckpointError::Io(_), .. } | Error::Threads(_) => {
            PyOSError::new_err(error.to_string())
        }
        _ => crate::value_error(error),
    }
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<data::Data>()?;
    module.add_class::<results::Results>()?;
    module.add_class::<run::Run>()?;
    module.add_class::<scorer::Scorer>()?;
    module.add_class::<trial::Trial>()
}
