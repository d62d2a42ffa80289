use std::path::PathBuf;
use std::sync::Arc;

use numpy::ToPyArray;
use pyo3::prelude::*;
use shadowsel::binding::{OwnValidation, select_on, set_judge, set_validation};

use super::cluster::Cluster;
use super::data::Data;
use super::estimator::{read_estimator, read_selector};
use super::results::Results;
use super::watch::{Counts, Show, counts, watched};
use crate::errors::selection_error;
use crate::workers::run_job;

/// A selection under way.
#[pyclass(module = "shadowsel._native")]
pub(crate) struct Run(shadowsel::Run);

#[pymethods]
impl Run {
    #[new]
    fn new(
        py: Python<'_>,
        data: &Data,
        options: &str,
        estimator: Option<&Bound<'_, PyAny>>,
        checkpoint: Option<PathBuf>,
    ) -> PyResult<Self> {
        let (selector, data) = (read_selector(options, estimator)?, data.0.clone());
        let start = move || match checkpoint {
            Some(path) => selector.resume(&data, path),
            None => selector.start(&data),
        };
        run_job(py, 1, start)?.map(Self).map_err(selection_error)
    }

    fn warnings(&self, py: Python<'_>) -> &[String] {
        py.detach(|| self.0.warnings())
    }

    /// Has an estimator score the short list.
    fn set_judge(&mut self, judge: &Bound<'_, PyAny>) -> PyResult<()> {
        set_judge(&mut self.0, read_estimator(judge)?);
        Ok(())
    }

    /// Has the short list use these folds, and the score if it has a name.
    fn set_validation(
        &mut self,
        folds: Option<Vec<(Vec<u32>, Vec<u32>)>>,
        name: Option<String>,
        score: Py<PyAny>,
    ) {
        let score = move |rows: &[u32], predictions: &[f64], weights: &[f64]| {
            Python::attach(|py| {
                let arguments = (rows.to_pyarray(py), predictions.to_pyarray(py), weights.to_pyarray(py));
                score.call1(py, arguments).and_then(|it| it.extract(py)).unwrap_or(f64::NAN)
            })
        };
        let folds = folds.map(|folds| folds.into_iter().map(Into::into).collect());
        set_validation(
            &mut self.0,
            OwnValidation { folds, score: name.map(|name| (name, Arc::new(score) as _)) },
        );
    }

    /// Runs the remaining trials and all that follows them, here or through a queue, calling `show` with the counts.
    #[pyo3(signature = (show, queue = None, show_short_list = None, show_shadows = None))]
    fn select(
        &mut self,
        py: Python<'_>,
        show: Py<PyAny>,
        queue: Option<Py<PyAny>>,
        show_short_list: Option<Py<PyAny>>,
        show_shadows: Option<Py<PyAny>>,
    ) -> PyResult<Results> {
        let show = Show {
            trials: Some(&show),
            short_list: show_short_list.as_ref(),
            shadows: show_shadows.as_ref(),
        };
        let results = watched(py, show, |observer| match queue {
            Some(queue) => select_on(&mut self.0, &mut Cluster::new(queue), observer),
            None => self.0.advance(observer).and_then(|()| self.0.finish(observer)),
        });
        results.map(Results)
    }

    /// For each feature, how many trials had run when it was decided.
    fn decided_at(&self) -> Vec<Option<usize>> {
        self.0.selection().outcome().features().iter().map(|feature| feature.decided_at()).collect()
    }

    fn close_checkpoint(&mut self) {
        self.0.close_checkpoint();
    }

    #[getter]
    fn counts(&self) -> Counts {
        counts(self.0.selection().progress())
    }

    /// What is decided so far.
    fn results(&self) -> Results {
        Results(self.0.results())
    }
}
