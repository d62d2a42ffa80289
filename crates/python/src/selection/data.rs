use numpy::PyArray1;
use pyo3::prelude::*;
use shadowsel::forest::Bins;
use shadowsel::{Column, Feature};

use crate::column::read_column;
use crate::value_error;
use crate::workers::{run_job, run_jobs};

/// A `shadowsel._table.Column`, copied.
struct Named(String, Column);

impl FromPyObject<'_, '_> for Named {
    type Error = PyErr;

    fn extract(column: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(column.getattr("name")?.extract()?, read_column(&column)?))
    }
}

/// A `shadowsel._selection.problem.Roles`.
#[derive(FromPyObject)]
struct Roles {
    target: Named,
    task: String,
    keep: Vec<String>,
    weights: Option<Named>,
    groups: Option<Named>,
    strata: Option<Named>,
    block: Option<usize>,
    whole: Option<(usize, usize)>,
    sets_aside: bool,
}

/// A table, binned and checked.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Data(pub shadowsel::Data);

#[pymethods]
impl Data {
    /// Asks for one column at a time, so that only a few are ever held unbinned.
    #[new]
    fn new(
        py: Python<'_>,
        column: Py<PyAny>,
        places: Vec<usize>,
        roles: Roles,
        threads: usize,
    ) -> PyResult<Self> {
        let jobs = places.into_iter().map(|place| {
            let read = Python::attach(|py| column.bind(py).call1((place,))?.extract());
            move || read.map(|Named(name, column)| (place, Feature::new(name, &column)))
        });
        let mut features = Vec::new();
        run_jobs(py, threads, jobs, |feature| feature.map(|feature| features.push(feature)))?;
        features.sort_by_key(|&(place, _)| place);

        let mut builder = shadowsel::Data::builder(roles.target.0, roles.target.1)
            .task(roles.task.parse().map_err(value_error)?)
            .features(features.into_iter().map(|(_, feature)| match roles.sets_aside {
                true => feature,
                false => feature.never_set_aside(),
            }))
            .keep(roles.keep);
        if let Some(Named(name, weights)) = roles.weights {
            builder = builder.weights(name, weights);
        }
        if let Some(Named(name, groups)) = roles.groups {
            builder = builder.groups(name, groups);
        }
        if let Some(Named(name, strata)) = roles.strata {
            builder = builder.strata(name, strata);
        }
        if let Some(length) = roles.block {
            builder = builder.block(length);
        }
        if let Some((rows, smallest_class)) = roles.whole {
            builder = builder.drawn_from(rows, smallest_class);
        }
        run_job(py, 1, move || builder.build())?.map(Self).map_err(value_error)
    }

    /// A column's codes under the bins that `sample` gives, or `None` if the two differ in kind.
    #[staticmethod]
    fn encode<'py>(py: Python<'py>, sample: Named, column: Named) -> Option<Bound<'py, PyArray1<u8>>> {
        let codes = py.detach(|| Bins::fit(&sample.1).encode(&column.1))?;
        Some(PyArray1::from_slice(py, codes.cells()))
    }

    #[getter]
    fn feature_names(&self) -> Vec<&str> {
        self.0.feature_names().collect()
    }

    #[getter]
    fn classes(&self) -> &[String] {
        self.0.classes()
    }
}
