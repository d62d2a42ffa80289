use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use shadowsel::boruta;

use super::data::Data;
use super::options::read_options;
use super::results::Results;
use super::scorer::Scores;
use super::selection_error;
use super::trial::Trial;
use super::watch::{Counts, counts, watched};
use crate::value_error;
use crate::workers::run_job;

/// A selection under way. It makes every decision, whoever scores the trials.
#[pyclass(module = "shadowsel._native")]
pub(crate) struct Run(shadowsel::Run);

#[pymethods]
impl Run {
    #[new]
    #[pyo3(signature = (data, options, checkpoint = None))]
    fn new(data: &Data, options: &Bound<'_, PyDict>, checkpoint: Option<PathBuf>) -> PyResult<Self> {
        let (selector, data) = (read_options(options)?, data.0.clone());
        let start = move || match checkpoint {
            Some(path) => selector.resume(&data, path),
            None => selector.start(&data),
        };
        run_job(options.py(), 1, start)?.map(Self).map_err(selection_error)
    }

    fn warnings(&self, py: Python<'_>) -> &[String] {
        py.detach(|| self.0.warnings())
    }

    /// Runs the remaining trials with the built-in learners, calling `show` with the counts.
    fn advance(&mut self, py: Python<'_>, show: Py<PyAny>) -> PyResult<()> {
        watched(py, Some(&show), |observer| self.0.advance(observer))
    }

    fn close_checkpoint(&mut self) {
        self.0.close_checkpoint();
    }

    fn ask(&mut self, most: usize) -> Vec<Trial> {
        self.0.selection_mut().ask(most).into_iter().map(Trial).collect()
    }

    fn tell(&mut self, trial: &Trial, scores: Scores) -> PyResult<()> {
        let (real, shadows, by_class) = scores;
        let scores = boruta::Scores::new(real, shadows).with_details(by_class);
        self.0.selection_mut().tell(&trial.0, scores).map_err(value_error)?;
        self.0.save_checkpoint().map_err(selection_error)
    }

    #[getter]
    fn is_done(&self) -> bool {
        self.0.selection().is_done()
    }

    #[getter]
    fn counts(&self) -> Counts {
        counts(self.0.selection().progress())
    }

    /// How many of the next trials are sure to be needed as they are.
    #[getter]
    fn certain(&self) -> usize {
        self.0.selection().certain()
    }

    #[getter]
    fn accepted(&self) -> Vec<u32> {
        self.0.accepted()
    }

    fn half_sample(&self, repeat: usize) -> PyResult<Self> {
        self.0.half_sample(repeat).map(|(_, run)| Self(run)).map_err(value_error)
    }

    /// The results with their stability, given what each half-sample accepted, and their minimal subset.
    fn finish(&self, py: Python<'_>, accepted: Vec<Vec<u32>>) -> PyResult<Results> {
        watched(py, None, |observer| self.0.finish_with(&accepted, observer)).map(Results)
    }

    fn results(&self) -> Results {
        Results(self.0.results())
    }
}
