//! Errors as Python's exceptions, with options named as Python's parameters.

use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;
use shadowsel::report::{Mention, Spelling};
use shadowsel::{CheckpointError, Error};

pub(crate) const PYTHON: Spelling = Spelling::new(|mention| match mention {
    Mention::Option(name) => parameter(name),
    Mention::Switch(name) => format!("{}=True", parameter(name)),
    Mention::Choice(name, word) => format!("{}=\"{word}\"", parameter(name)),
    Mention::Format(format) => format!("save(\"result.{format}\")"),
    other => Spelling::default().of(other),
});

/// The parameter of `BorutaSelector` for an option. A few follow scikit-learn's custom.
pub(crate) fn parameter(option: &str) -> String {
    match option {
        "trials" => "n_trials".to_owned(),
        "threads" => "n_jobs".to_owned(),
        "score" => "scoring".to_owned(),
        "top" => "max_features".to_owned(),
        "seed" => "random_state".to_owned(),
        other => other.replace('-', "_"),
    }
}

/// Bad input, in the words of the library that refused it.
pub(crate) fn value_error(error: impl std::error::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub(crate) fn selection_error(error: Error) -> PyErr {
    match error {
        Error::External(raised) => raised.downcast().map_or_else(|other| value_error(&*other), |ours| *ours),
        Error::Checkpoint { problem: CheckpointError::Io(_), .. } | Error::Threads(_) => {
            PyOSError::new_err(error.to_string())
        }
        Error::Memory(_) => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.worded(PYTHON)),
    }
}

/// Carries an exception through the facade, for [`selection_error`] to raise as it was.
pub(crate) fn external(raised: PyErr) -> Error {
    Error::External(Box::new(raised))
}
