//! A `shadowsel._trials.estimator.OwnEstimator`, as the facade calls it.

use std::sync::Arc;

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3, ToPyArray};
use pyo3::prelude::*;
use shadowsel::binding::{self, Abilities, EstimatorMetric, OwnEstimator, TrainingRows};
use shadowsel::forest::Ensemble;
use shadowsel::ndarray::{Array2, Array3, ArrayView2};
use shadowsel::{Error, Selector};

use crate::errors::{external, selection_error, value_error};
use crate::model::Model;

/// The selector for options given as JSON, and for an estimator if there is one.
pub(crate) fn read_selector(options: &str, estimator: Option<&Bound<'_, PyAny>>) -> PyResult<Selector> {
    let options = serde_json::from_str(options).map_err(value_error)?;
    binding::selector(options, estimator.map(read_estimator).transpose()?).map_err(selection_error)
}

pub(super) fn read_estimator(own: &Bound<'_, PyAny>) -> PyResult<OwnEstimator> {
    let copy = |column: PyResult<Bound<'_, PyAny>>| -> PyResult<Vec<f64>> {
        Ok(column?.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec())
    };
    let shared: Option<String> = own.getattr("shared_metric")?.extract()?;
    let shared = shared.map(|word| word.parse()).transpose().map_err(selection_error)?;
    // A sparse matrix is written out in full: once here, and with its shadows in each trial.
    let bytes = own.getattr("cells")?.extract::<u64>()?.saturating_mul(3 * size_of::<f64>() as u64);
    shadowsel::binding::memory::check(0, bytes).map_err(|shortage| selection_error(shortage.into()))?;
    Ok(OwnEstimator {
        estimator: Arc::new(Estimator(own.clone().unbind())),
        values: own.call_method0("columns")?.try_iter()?.map(copy).collect::<PyResult<_>>()?,
        metric: shared.map_or(EstimatorMetric::Reported, EstimatorMetric::Shared),
        validation_share: own.getattr("validation_share")?.extract()?,
        name: own.getattr("name")?.extract()?,
        metric_name: own.getattr("metric_name")?.extract()?,
        fingerprint: own.getattr("fingerprint")?.extract()?,
        function_fingerprint: own.getattr("function_fingerprint")?.extract()?,
    })
}

/// The metric that a word stands for with an estimator, or `None` for the importances that it reports.
#[pyfunction]
pub(crate) fn resolve_metric(
    word: &str,
    preset: Option<&str>,
    name: &str,
    has_trees: bool,
    has_shap_values: bool,
) -> PyResult<Option<String>> {
    let resolve = || {
        let abilities = Abilities { trees: has_trees, shap_values: has_shap_values };
        EstimatorMetric::Shared(word.parse()?).resolve(preset.map(str::parse).transpose()?, name, abilities)
    };
    Ok(match resolve().map_err(selection_error)? {
        EstimatorMetric::Shared(choice) => Some(choice.to_string()),
        EstimatorMetric::Reported => None,
    })
}

fn attached<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, Error> {
    Python::attach(call).map_err(external)
}

struct Estimator(Py<PyAny>);

impl binding::Estimator for Estimator {
    fn fit(&self, training: TrainingRows) -> Result<Box<dyn binding::FittedEstimator>, Error> {
        let TrainingRows { x, columns, rows, y, weights, validation, seed, .. } = training;
        attached(|py| {
            let (rows, weights) = (rows.map(|it| it.into_pyarray(py)), weights.map(|it| it.into_pyarray(py)));
            let validation = validation.map(|it| it.into_pyarray(py));
            let arguments =
                (x.into_pyarray(py), columns, rows, y.into_pyarray(py), weights, validation, seed);
            Ok(Box::new(Fitted(Some(self.0.call_method1(py, "fit", arguments)?))) as Box<_>)
        })
    }
}

/// A `shadowsel._trials.fitted_model.FittedModel`, until it is dropped.
struct Fitted(Option<Py<PyAny>>);

impl Fitted {
    fn model<'py>(&self, py: Python<'py>) -> &Bound<'py, PyAny> {
        self.0.as_ref().expect("only dropping takes the model").bind(py)
    }
}

/// Without the interpreter's lock, the model and its matrix would live on through the next trial.
impl Drop for Fitted {
    fn drop(&mut self) {
        Python::attach(|_| drop(self.0.take()));
    }
}

impl binding::FittedEstimator for Fitted {
    fn predict(&self, x: ArrayView2<f64>) -> Result<Array2<f64>, Error> {
        attached(|py| {
            let predicted = self.model(py).call_method1("predict", (x.to_pyarray(py),))?;
            Ok(predicted.extract::<PyReadonlyArray2<f64>>()?.as_array().to_owned())
        })
    }

    fn shap_values(&self, x: ArrayView2<f64>) -> Result<Array3<f64>, Error> {
        attached(|py| {
            let values = self.model(py).call_method1("shap_values", (x.to_pyarray(py),))?;
            Ok(values.extract::<PyReadonlyArray3<f64>>()?.as_array().to_owned())
        })
    }

    fn trees(&self) -> Result<Ensemble, Error> {
        attached(|py| Ok(self.model(py).call_method0("trees")?.cast::<Model>()?.get().0.ensemble().clone()))
    }

    fn reported_importance(&self) -> Result<Array2<f64>, Error> {
        attached(|py| {
            let scores = self.model(py).call_method0("reported_importance")?;
            Ok(scores.extract::<PyReadonlyArray2<f64>>()?.as_array().to_owned())
        })
    }
}
