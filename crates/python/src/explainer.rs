use std::sync::Arc;

use numpy::{Element, PyReadonlyArray2, PyReadwriteArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use shadowsel_treeshap::{self as treeshap, Float, Tree};

use crate::errors::value_error;
use crate::model::Model;
use crate::workers::{run_job, run_jobs};

/// The kernel explains this many rows at a time.
const BLOCK_ROWS: usize = 64;
/// A job takes several blocks of a model with fewer leaves than this, to be worth handing over.
const LEAVES_WORTH_A_JOB: usize = 1 << 14;

enum Kernel {
    Single(Arc<treeshap::Explainer<f32>>),
    Double(Arc<treeshap::Explainer<f64>>),
}

#[derive(FromPyObject)]
enum Rows<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
}

/// A model prepared for exact TreeSHAP.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Explainer {
    kernel: Kernel,
    features: usize,
    job_rows: usize,
}

#[pymethods]
impl Explainer {
    #[new]
    fn new(py: Python<'_>, model: &Model, single: bool, threads: usize) -> PyResult<Self> {
        let model = Arc::clone(&model.0);
        run_job(py, threads, move || {
            let ensemble = model.ensemble();
            let kernel = match single {
                true => Kernel::Single(Arc::new(treeshap::Explainer::new(ensemble))),
                false => Kernel::Double(Arc::new(treeshap::Explainer::new(ensemble))),
            };
            let features = ensemble.features();
            let work = ensemble.trees().iter().map(Tree::leaves).sum::<usize>() + features;
            Self { kernel, features, job_rows: BLOCK_ROWS * LEAVES_WORTH_A_JOB.div_ceil(work.max(1)) }
        })
    }

    #[getter]
    fn expected_value(&self) -> &[f64] {
        match &self.kernel {
            Kernel::Single(kernel) => kernel.expected_value(),
            Kernel::Double(kernel) => kernel.expected_value(),
        }
    }

    /// Fills `out`, which has the explainer's precision. NumPy allocates it, so that a result too large
    /// for memory is a `MemoryError`.
    fn explain(&self, rows: Rows<'_>, out: &Bound<'_, PyAny>, threads: usize) -> PyResult<()> {
        match (&self.kernel, rows) {
            (Kernel::Single(kernel), Rows::Single(rows)) => self.fill(kernel, rows, out.extract()?, threads),
            (Kernel::Single(kernel), Rows::Double(rows)) => self.fill(kernel, rows, out.extract()?, threads),
            (Kernel::Double(kernel), Rows::Single(rows)) => self.fill(kernel, rows, out.extract()?, threads),
            (Kernel::Double(kernel), Rows::Double(rows)) => self.fill(kernel, rows, out.extract()?, threads),
        }
    }
}

impl Explainer {
    fn fill<T: Float + Element, X: Float + Element>(
        &self,
        kernel: &Arc<treeshap::Explainer<T>>,
        rows: PyReadonlyArray2<'_, X>,
        mut out: PyReadwriteArray3<'_, T>,
        threads: usize,
    ) -> PyResult<()> {
        let (features, outputs) = (self.features, kernel.expected_value().len());
        let fits = rows.shape()[1] == features && out.shape() == [rows.shape()[0], features, outputs];
        if !(fits && rows.is_c_contiguous() && out.is_c_contiguous()) {
            return Err(PyValueError::new_err("the arrays need the model's shape, in C order"));
        }
        let job_cells = self.job_rows * features.max(1);
        let jobs = rows.as_slice()?.chunks(job_cells).enumerate().map(|(job, cells)| {
            let (kernel, cells) = (Arc::clone(kernel), cells.to_vec());
            move || (job, kernel.shap_values(&cells))
        });
        let out = out.as_slice_mut()?;
        run_jobs(rows.py(), threads.min(jobs.len()), jobs, |(job, values)| {
            let values = values.map_err(value_error)?;
            out[job * job_cells * outputs..][..values.len()].copy_from_slice(&values);
            Ok(())
        })
    }
}
