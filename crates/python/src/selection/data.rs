use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use shadowsel::forest::Bins;
use shadowsel::{BinnedColumn, Binner, Column, DataBuilder, Error, binding};

use crate::column::read_column;
use crate::errors::selection_error;
use crate::workers::{run_job, run_jobs};

/// A `shadowsel._table.Column`, copied.
struct Named(String, Column);

impl FromPyObject<'_, '_> for Named {
    type Error = PyErr;

    fn extract(column: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(column.getattr("name")?.extract()?, read_column(&column)?))
    }
}

/// A feature's `shadowsel._table.Column`, or its `Entries` in a sparse matrix.
enum Unbinned {
    Whole { column: Named, shown_as: Option<String> },
    Sparse { name: String, rows: usize, entries: Vec<(u32, f64)> },
}

impl FromPyObject<'_, '_> for Unbinned {
    type Error = PyErr;

    fn extract(column: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Some(indices) = column.getattr_opt("indices")? else {
            return Ok(Self::Whole {
                column: column.extract()?,
                shown_as: column.getattr("shown_as")?.extract()?,
            });
        };
        let indices: PyReadonlyArray1<u32> = indices.extract()?;
        let values: PyReadonlyArray1<f64> = column.getattr("values")?.extract()?;
        Ok(Self::Sparse {
            name: column.getattr("name")?.extract()?,
            rows: column.getattr("rows")?.extract()?,
            entries: indices.as_array().iter().copied().zip(values.as_array().iter().copied()).collect(),
        })
    }
}

impl Unbinned {
    fn binned(self, binner: &Binner) -> PyResult<BinnedColumn> {
        match self {
            Self::Sparse { name, rows, entries } => {
                binner.sparse_feature(name, rows, entries).map_err(selection_error)
            }
            Self::Whole { column: Named(name, column), shown_as } => {
                let feature = binner.feature(name, &column);
                Ok(match shown_as.as_deref() {
                    Some("dates") => feature.of_dates(&column),
                    Some(_) => feature.shown_as_yes_no(),
                    None => feature,
                })
            }
        }
    }
}

/// A `shadowsel._trials.problem.Roles`.
#[derive(FromPyObject)]
struct Roles {
    columns: Vec<(String, Named)>,
    task: String,
    orders: Vec<(String, Vec<String>)>,
    event_value: Option<String>,
    keep: Vec<String>,
    adjust: Vec<String>,
    sets: Vec<(String, Vec<String>)>,
    block: Option<usize>,
    whole_rows: Option<usize>,
}

impl Roles {
    fn into_builder(self) -> Result<DataBuilder, Error> {
        let Self { columns, task, orders, event_value, keep, adjust, sets, block, .. } = self;
        let columns =
            columns.into_iter().map(|(role, Named(name, values))| Ok((role.parse()?, (name, values))));
        let (columns, task) = (columns.collect::<Result<_, Error>>()?, task.parse()?);
        let roles = shadowsel::Roles { columns, task, orders, event_value, keep, adjust, sets, block };
        Ok(shadowsel::Data::with_roles(roles))
    }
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
        indices: Vec<usize>,
        roles: Roles,
        row_names: Option<Unbinned>,
        threads: usize,
    ) -> PyResult<Self> {
        let whole_rows = roles.whole_rows;
        let builder = roles.into_builder().map_err(selection_error)?;
        // Every row of a sample chooses the bins, as in `encode`.
        let binner = if whole_rows.is_some() { Binner::default() } else { builder.binner() };
        let jobs = indices.into_iter().map(|index| {
            let read = Python::attach(|py| column.bind(py).call1((index,))?.extract::<Unbinned>());
            let binner = binner.clone();
            move || PyResult::Ok((index, read?.binned(&binner)?))
        });
        let mut features = Vec::new();
        run_jobs(py, threads, jobs, |feature| feature.map(|feature| features.push(feature)))?;
        features.sort_by_key(|&(index, _)| index);
        let row_names = row_names.map(|column| column.binned(&binner)).transpose()?;
        let builder = row_names.into_iter().fold(builder, DataBuilder::row_names);
        let builder = builder.features(features.into_iter().map(|(_, feature)| feature));
        let build = move || match whole_rows {
            Some(rows) => binding::build_sample(builder, rows),
            None => builder.build(),
        };
        run_job(py, threads, build)?.map(Self).map_err(selection_error)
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

    /// The tested columns and then the kept ones, as trials number them.
    #[getter]
    fn column_names(&self) -> Vec<&str> {
        binding::column_names(&self.0).collect()
    }

    /// The rows that have weight, and each one's quantity or the number of its class.
    fn target<'py>(&self, py: Python<'py>) -> (Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<f64>>) {
        let (rows, y) = binding::target(&self.0).unzip();
        (PyArray1::from_vec(py, rows), PyArray1::from_vec(py, y))
    }

    #[getter]
    fn classes(&self) -> &[String] {
        self.0.classes()
    }
}
