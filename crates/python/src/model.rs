use std::collections::BTreeMap;
use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;
use shadowsel_import::{self as import, Ensemble, Objective, Origin, Source};

use crate::column::read_column;
use crate::errors::value_error;
use crate::sklearn;
use crate::workers::run_job;

/// Trees from any supported library, with their feature names and category levels.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Model(pub Arc<import::Model>);

#[pymethods]
impl Model {
    #[classattr]
    const NONE_LEVEL: &str = import::Model::NONE_LEVEL;

    #[classattr]
    const NAN_LEVEL: &str = import::Model::NAN_LEVEL;

    #[new]
    #[pyo3(signature = (data, missing_marker = None, output_names = None))]
    fn new(
        py: Python<'_>,
        data: &[u8],
        missing_marker: Option<f64>,
        output_names: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let data = data.to_vec();
        let mut model = run_job(py, 1, move || import::Model::from_bytes(&data))?.map_err(value_error)?;
        if let Some(marker) = missing_marker {
            model = model.with_missing_marker(marker);
        }
        if let Some(names) = output_names {
            model = model.with_output_names(names).map_err(value_error)?;
        }
        Ok(Self(Arc::new(model)))
    }

    #[staticmethod]
    fn from_sklearn(
        trees: &Bound<'_, PyAny>,
        base: Vec<f64>,
        features: usize,
        feature_names: Option<Vec<String>>,
        levels: BTreeMap<usize, Vec<String>>,
        output_names: Option<Vec<String>>,
        objective: Option<&str>,
    ) -> PyResult<Self> {
        let mut ensemble = Ensemble::new(features, base).map_err(value_error)?;
        sklearn::push_trees(&mut ensemble, trees)?;
        let mut model = import::Model::new(ensemble)
            .with_source(Source::ScikitLearn)
            .with_objective(objective.and_then(Objective::named));
        if let Some(names) = feature_names {
            model = model.with_feature_names(names).map_err(value_error)?;
        }
        if let Some(names) = output_names {
            model = model.with_output_names(names).map_err(value_error)?;
        }
        for (feature, levels) in levels {
            model = model.with_levels(feature, levels).map_err(value_error)?;
        }
        Ok(Self(Arc::new(model)))
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let model = Arc::clone(&self.0);
        run_job(py, 1, move || model.to_bytes())
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        Ok((self.to_bytes(py)?,))
    }

    #[getter]
    fn source(&self) -> &str {
        self.0.source().name()
    }

    #[getter]
    fn features(&self) -> usize {
        self.0.ensemble().features()
    }

    #[getter]
    fn feature_names(&self) -> Option<&[String]> {
        self.0.feature_names()
    }

    #[getter]
    fn output_names(&self) -> &[String] {
        self.0.output_names()
    }

    #[getter]
    fn trees(&self) -> usize {
        self.0.ensemble().trees().len()
    }

    /// The trees that it takes to add to every output once.
    #[getter]
    fn trees_a_round(&self) -> usize {
        let ensemble = self.0.ensemble();
        ensemble.trees().first().map_or(1, |tree| ensemble.outputs() / tree.outputs())
    }

    fn without_missing_marker(&self) -> Self {
        Self(Arc::new(import::Model::clone(&self.0).with_missing_marker(f64::NAN)))
    }

    fn first_trees(&self, count: usize) -> Self {
        Self(Arc::new(import::Model::clone(&self.0).with_first_trees(count)))
    }

    /// The raw outputs, by row and then output.
    fn predict(&self, rows: PyReadonlyArray2<f64>, threads: usize) -> PyResult<Vec<f64>> {
        let (model, cells) = (Arc::clone(&self.0), rows.as_slice()?.to_vec());
        run_job(rows.py(), threads, move || {
            let ensemble = model.ensemble();
            cells
                .par_chunks(ensemble.features().max(1))
                .flat_map_iter(|row| ensemble.predict(|it| row[it]))
                .collect()
        })
    }

    fn levels(&self, feature: usize) -> Option<&[String]> {
        self.0.levels(feature)
    }

    fn takes_labels(&self, feature: usize) -> bool {
        self.0.takes_labels(feature)
    }

    fn reads_frame_codes(&self, feature: usize, declared: Vec<String>) -> bool {
        self.0.reads_frame_codes(feature, &declared)
    }

    fn recoded_features(&self) -> Vec<usize> {
        (0..self.features()).filter(|&feature| !self.0.reads_plain_numbers(feature)).collect()
    }

    fn match_columns(&self, names: Vec<String>) -> PyResult<Vec<usize>> {
        self.0.match_columns(&names).map_err(value_error)
    }

    /// The values, and a warning if some cells match no level.
    fn encode<'py>(
        &self,
        feature: usize,
        column: &Bound<'py, PyAny>,
    ) -> PyResult<(Bound<'py, PyArray1<f64>>, Option<String>)> {
        let encoded =
            self.0.encode_from(Origin::Frame, feature, &read_column(column)?).map_err(value_error)?;
        let warning = encoded.warning().map(str::to_owned);
        Ok((PyArray1::from_vec(column.py(), encoded.into_values()), warning))
    }

    fn encode_array<'py>(
        &self,
        feature: usize,
        values: PyReadonlyArray1<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let encoded = self.0.encode_array(feature, &values.as_array().to_vec()).map_err(value_error)?;
        Ok(PyArray1::from_vec(values.py(), encoded))
    }
}
