use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::data::Data;
use super::options::read_options;
use super::trial::Trial;
use crate::value_error;
use crate::workers::run_job;

/// The scores of a trial's features, of its shadows, and of its features for each class.
pub(crate) type Scores = (Vec<f64>, Vec<f64>, Vec<Vec<f64>>);

type RowNumbers<'py> = Bound<'py, PyArray1<u32>>;

/// Scores trials with the built-in learners, and draws the rows for those that Python scores.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Scorer {
    scorer: shadowsel::Scorer,
    data: shadowsel::Data,
    rows: Vec<u32>,
}

#[pymethods]
impl Scorer {
    /// For the whole table, or for one of its half-samples.
    #[new]
    fn new(data: &Data, options: &Bound<'_, PyDict>, half: Option<usize>) -> PyResult<Self> {
        let run = read_options(options)?.start(&data.0).map_err(value_error)?;
        let (data, (rows, run)) = match half {
            None => (data.0.clone(), ((0..data.0.rows() as u32).collect(), run)),
            Some(repeat) => {
                let half = run.half_sample(repeat).map_err(value_error)?;
                (data.0.subset_rows(&half.0).map_err(value_error)?, half)
            }
        };
        Ok(Self { scorer: run.scorer().clone(), data, rows })
    }

    /// Its rows of the table. The other methods number them from 0.
    #[getter]
    fn rows<'py>(&self, py: Python<'py>) -> RowNumbers<'py> {
        PyArray1::from_slice(py, &self.rows)
    }

    /// The most rows that a trial works on, if there is a bound, and whether classes share them evenly.
    #[getter]
    fn pool_bound(&self) -> Option<(usize, bool)> {
        self.scorer.pool_bound()
    }

    fn score(&self, py: Python<'_>, trial: &Trial, threads: usize) -> PyResult<Scores> {
        let (scorer, trial) = (self.scorer.clone(), trial.0.clone());
        Ok(run_job(py, threads, move || scorer.score(&trial))?.map_err(value_error)?.into_parts())
    }

    /// The rows that the `sample` option picks for a trial, and their weights unless all are equal.
    fn scored_rows<'py>(
        &self,
        py: Python<'py>,
        trial: &Trial,
        held_out: Option<Vec<u32>>,
        threads: usize,
    ) -> PyResult<(RowNumbers<'py>, Option<Vec<f64>>)> {
        let (scorer, trial) = (self.scorer.clone(), trial.0.clone());
        let sample = run_job(py, threads, move || scorer.scored_rows(&trial, held_out.as_deref()))?;
        let sample = sample.map_err(value_error)?;
        Ok((PyArray1::from_slice(py, sample.rows()), sample.weights().map(<[f64]>::to_vec)))
    }

    /// The row that each row of one of a trial's shadows reads.
    fn shadow_rows<'py>(&self, py: Python<'py>, trial: &Trial, shadow: usize) -> PyResult<RowNumbers<'py>> {
        let shadow = trial.0.shadows().get(shadow).ok_or_else(|| PyValueError::new_err("no such shadow"))?;
        Ok(PyArray1::from_vec(py, shadow.rows(self.data.design())))
    }

    /// Rows to train on and rows held out, with groups and blocks whole.
    fn split<'py>(&self, py: Python<'py>, share: f64, seed: u64) -> (RowNumbers<'py>, RowNumbers<'py>) {
        let fold = self.data.design().split(share, seed);
        (PyArray1::from_slice(py, fold.train()), PyArray1::from_slice(py, fold.test()))
    }

    /// A shuffle of the places in `rows` that respects groups, strata and blocks.
    fn shuffle<'py>(&self, py: Python<'py>, rows: Vec<u32>, seed: u64) -> PyResult<RowNumbers<'py>> {
        if rows.iter().any(|&row| row as usize >= self.data.rows()) {
            return Err(PyValueError::new_err("no such row"));
        }
        Ok(PyArray1::from_vec(py, self.data.design().subset(&rows).shuffle(seed)))
    }
}
