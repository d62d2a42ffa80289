//! Values against a background, and interaction values. Both take rows of `float64` in C order.

use std::sync::Arc;

use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArrayDyn};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use shadowsel_treeshap::{self as treeshap, ExplainError, Scale};

use crate::errors::value_error;
use crate::model::Model;
use crate::workers::{run_job, run_jobs};

/// A job's values are held beside the result until they are copied into it.
const MOST_VALUES_A_JOB: usize = 1 << 23;

type Rows<'py> = PyReadonlyArray2<'py, f64>;

fn explain_error(error: ExplainError) -> PyErr {
    match error {
        ExplainError::LargeOutput(_) => {
            PyMemoryError::new_err(format!("{error} (see mean_abs_interactions)"))
        }
        ExplainError::LargeBackground(_) => PyMemoryError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

/// Fills `out` a job at a time, so that an interrupt leaves little work running. `explain` gets a job's first row
/// and its cells.
fn fill(
    rows: &Rows,
    mut out: PyReadwriteArrayDyn<f64>,
    (threads, rows_a_thread): (usize, usize),
    explain: impl Fn(usize, &[f64]) -> Result<Vec<f64>, ExplainError> + Clone + Send + Sync + 'static,
) -> PyResult<()> {
    let (out, (count, features)) = (out.as_slice_mut()?, rows.as_array().dim());
    let width = (out.len() / count.max(1)).max(1);
    let job_rows = (threads * rows_a_thread).min(MOST_VALUES_A_JOB / width).max(1);
    let jobs = rows.as_slice()?.chunks((job_rows * features).max(1)).zip((0..).step_by(job_rows));
    let jobs = jobs.map(|(cells, first)| {
        let (explain, cells) = (explain.clone(), cells.to_vec());
        move || (first, explain(first, &cells))
    });
    run_jobs(rows.py(), threads, jobs, |(first, values)| {
        let values = values.map_err(explain_error)?;
        out[first * width..][..values.len()].copy_from_slice(&values);
        Ok(())
    })
}

/// A model prepared for SHAP against background rows.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Interventional(Arc<treeshap::Interventional>);

#[pymethods]
impl Interventional {
    #[new]
    fn new(model: &Model, background: Rows, output: &str, threads: usize) -> PyResult<Self> {
        let scale = match output {
            "raw" => Ok(Scale::Raw),
            "log_loss" => Scale::of_loss(model.0.objective()),
            _ => Scale::of_probability(model.0.objective()),
        };
        let (model, cells) = (Arc::clone(&model.0), background.as_slice()?.to_vec());
        let prepare = move || treeshap::Interventional::new(model.ensemble(), &cells, scale?);
        Ok(Self(Arc::new(run_job(background.py(), threads, prepare)?.map_err(explain_error)?)))
    }

    #[getter]
    fn outputs(&self) -> usize {
        self.0.outputs()
    }

    fn expected_value(&self, label: f64) -> PyResult<Vec<f64>> {
        self.0.expected_value(label).map_err(explain_error)
    }

    fn predict(&self, rows: Rows, labels: PyReadonlyArray1<f64>, threads: usize) -> PyResult<Vec<f64>> {
        let (kernel, cells, labels) =
            (Arc::clone(&self.0), rows.as_slice()?.to_vec(), labels.as_array().to_vec());
        run_job(rows.py(), threads, move || kernel.predict(&cells, &labels))?.map_err(explain_error)
    }

    fn explain(
        &self,
        rows: Rows,
        labels: PyReadonlyArray1<f64>,
        out: PyReadwriteArrayDyn<f64>,
        threads: usize,
    ) -> PyResult<()> {
        let (kernel, labels): (_, Arc<[f64]>) = (Arc::clone(&self.0), labels.as_array().to_vec().into());
        let (count, features) = rows.as_array().dim();
        kernel.check_labels(count, &labels).map_err(explain_error)?;
        fill(&rows, out, (threads, kernel.rows_at_once()), move |first, cells| {
            kernel.shap_values(cells, labels.get(first..first + cells.len() / features).unwrap_or_default())
        })
    }
}

/// A model prepared for interaction values, against a background or along its own paths.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Interactions(Arc<treeshap::Interactions>);

#[pymethods]
impl Interactions {
    #[new]
    fn new(py: Python<'_>, model: &Model, background: Option<Rows>, threads: usize) -> PyResult<Self> {
        let (model, cells) =
            (Arc::clone(&model.0), background.map(|rows| rows.as_slice().map(<[f64]>::to_vec)).transpose()?);
        let prepare = move || match cells {
            Some(cells) => treeshap::Interactions::interventional(model.ensemble(), &cells),
            None => Ok(treeshap::Interactions::path_dependent(model.ensemble())),
        };
        Ok(Self(Arc::new(run_job(py, threads, prepare)?.map_err(explain_error)?)))
    }

    #[staticmethod]
    fn check_room(rows: usize, features: usize, bytes_an_entry: usize) -> PyResult<()> {
        treeshap::Interactions::check_room(rows, features, bytes_an_entry).map_err(explain_error)
    }

    fn explain(&self, rows: Rows, out: PyReadwriteArrayDyn<f64>, threads: usize) -> PyResult<()> {
        let kernel = Arc::clone(&self.0);
        fill(&rows, out, (threads, kernel.rows_at_once()), move |_, cells| kernel.values(cells))
    }

    /// The two features and the sizes of each pair that has any.
    fn mean_abs(&self, rows: Rows, threads: usize) -> PyResult<Vec<([usize; 2], Vec<f64>)>> {
        let (kernel, cells) = (Arc::clone(&self.0), rows.as_slice()?.to_vec());
        let pairs = run_job(rows.py(), threads, move || kernel.mean_abs(&cells))?.map_err(explain_error)?;
        Ok(pairs.into_iter().map(|pair| (pair.features, pair.sizes)).collect())
    }
}
