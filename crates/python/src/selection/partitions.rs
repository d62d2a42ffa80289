//! Trials on a Dask data frame.

use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use shadowsel::binding::{self, DrawnRows, PartitionDraw, Partitions};
use shadowsel::boruta;

use super::scorer::Scorer;
use super::trial::{Scores, Trial};
use crate::errors::selection_error;

/// Each partition's rows in a draw with the classes in proportion, given the counts by partition and class.
#[pyfunction]
pub(crate) fn draw_rows(
    py: Python<'_>,
    counts: Vec<Vec<usize>>,
    rows: usize,
) -> Vec<Bound<'_, PyArray1<u32>>> {
    Partitions::new(counts)
        .draw(rows, false, 0)
        .into_iter()
        .map(|rows| PyArray1::from_vec(py, rows))
        .collect()
}

#[pyfunction]
pub(crate) fn rows_in_strata<'py>(
    share: f64,
    seed: u64,
    strata: PyReadonlyArray1<'py, u64>,
) -> Bound<'py, PyArray1<u32>> {
    PyArray1::from_vec(strata.py(), PartitionDraw::rows_in_strata(share, seed, &strata.as_array().to_vec()))
}

/// Columns by rows.
#[derive(FromPyObject)]
enum Cells<'py> {
    Codes(PyReadonlyArray2<'py, u8>),
    Values(PyReadonlyArray2<'py, f64>),
}

/// A `shadowsel._dask.partitions.Rows`.
#[derive(FromPyObject)]
struct Rows<'py> {
    cells: Cells<'py>,
    y: PyReadonlyArray1<'py, f64>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    groups: Option<PyReadonlyArray1<'py, u64>>,
    strata: Option<PyReadonlyArray1<'py, u64>>,
}

impl Rows<'_> {
    fn copied(&self, columns: &[usize]) -> DrawnRows {
        fn numbered<T: numpy::Element + Copy>(
            cells: &PyReadonlyArray2<T>,
            columns: &[usize],
        ) -> Vec<(usize, Vec<T>)> {
            columns.iter().copied().zip(cells.as_array().outer_iter().map(|column| column.to_vec())).collect()
        }
        let (codes, values) = match &self.cells {
            Cells::Codes(codes) => (numbered(codes, columns), Vec::new()),
            Cells::Values(values) => (Vec::new(), numbered(values, columns)),
        };
        DrawnRows {
            codes,
            values,
            y: self.y.as_array().to_vec(),
            weights: self.weights.as_ref().map(|it| it.as_array().to_vec()),
            groups: self.groups.as_ref().map(|it| it.as_array().to_vec()),
            strata: self.strata.as_ref().map(|it| it.as_array().to_vec()),
        }
    }
}

/// Says which rows a trial needs from each partition, and scores it on them.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct PartitionedScorer(binding::PartitionedScorer);

#[pymethods]
impl PartitionedScorer {
    /// `None` if trials have no bound on their rows. `counts` go by partition and class.
    #[staticmethod]
    fn of(scorer: &Scorer, counts: Vec<Vec<usize>>) -> Option<Self> {
        binding::PartitionedScorer::new(scorer.run.scorer().clone(), Partitions::new(counts)).map(Self)
    }

    /// The numbers of the columns, and for each partition its rows or the arguments of `rows_in_strata`.
    fn draw(&self, py: Python<'_>, trial: &Trial) -> PyResult<(Vec<usize>, Vec<Py<PyAny>>)> {
        let (columns, draws) = py.detach(|| self.0.draw(&trial.0)).map_err(selection_error)?;
        let convert = |draw| match draw {
            PartitionDraw::Rows(rows) => PyArray1::from_vec(py, rows).into_py_any(py),
            PartitionDraw::Strata { share, seed } => (share, seed).into_py_any(py),
        };
        Ok((columns, draws.into_iter().map(convert).collect::<PyResult<_>>()?))
    }

    fn score(&self, py: Python<'_>, trial: &Trial, columns: Vec<usize>, rows: Rows) -> PyResult<Scores> {
        let drawn = rows.copied(&columns);
        py.detach(|| self.0.score(&trial.0, drawn)).map(boruta::Scores::into_parts).map_err(selection_error)
    }
}
