use std::sync::Mutex;

use pyo3::prelude::*;
use shadowsel::{Error, binding};

use super::data::Data;
use super::estimator::read_selector;
use super::work::{Work, packed};
use crate::errors::selection_error;

/// Scores the trials of a run that is driven from another process.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Scorer {
    pub whole: binding::Scorer,
    /// The half-sample that was scored last, since they come one after another.
    half: Mutex<Option<(usize, binding::Scorer)>>,
}

#[pymethods]
impl Scorer {
    #[new]
    fn new(data: &Data, options: &str, estimator: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let whole = binding::scorer(&read_selector(options, estimator)?, &data.0).map_err(selection_error)?;
        Ok(Self { whole, half: Mutex::default() })
    }

    /// Does work for a half-sample, or for the whole table.
    fn run(&self, py: Python<'_>, repeat: Option<usize>, work: &Work) -> PyResult<String> {
        let done = py.detach(|| binding::run(&self.scorer(repeat)?, &work.0));
        packed(&done.map_err(selection_error)?)
    }
}

impl Scorer {
    fn scorer(&self, repeat: Option<usize>) -> Result<binding::Scorer, Error> {
        let Some(repeat) = repeat else { return Ok(self.whole.clone()) };
        let mut half = self.half.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let scorer = match half.take().filter(|(latest, _)| *latest == repeat) {
            Some((_, scorer)) => scorer,
            None => binding::half_sample(&self.whole, repeat)?,
        };
        Ok(half.insert((repeat, scorer)).1.clone())
    }
}
