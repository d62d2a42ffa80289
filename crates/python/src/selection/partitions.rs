//! Trials on a Dask data frame.

use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use shadowsel::binding::{self, DrawnRows, PartitionDraw, Partitions, Unit};
use shadowsel::scan::Sums;

use super::scorer::Scorer;
use super::work::{Work, packed, unpacked};
use crate::errors::{selection_error, value_error};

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
pub(crate) fn hashed_rows<'py>(
    units: PyReadonlyArray1<'py, u64>,
    low: f64,
    high: f64,
    seed: u64,
) -> Bound<'py, PyArray1<u32>> {
    PyArray1::from_vec(units.py(), PartitionDraw::hashed_rows(low..high, seed, &units.as_array().to_vec()))
}

/// The total of the sums of some parts of a table, if there are any.
#[pyfunction]
pub(crate) fn add_sums(parts: Vec<String>) -> PyResult<Option<String>> {
    let Some((first, others)) = parts.split_first() else { return Ok(None) };
    let mut total: Sums = unpacked(first)?;
    others.iter().try_for_each(|part| total.add(&unpacked(part)?).map_err(value_error))?;
    packed(&total).map(Some)
}

/// For each partition its rows, or the role whose units are hashed and the other arguments of `hashed_rows`.
type Draws = Vec<Py<PyAny>>;

fn to_python(py: Python<'_>, draws: Vec<PartitionDraw>) -> PyResult<Draws> {
    let convert = |draw| match draw {
        PartitionDraw::Rows(rows) => PyArray1::from_vec(py, rows).into_py_any(py),
        PartitionDraw::Hashed { unit, shares, seed } => {
            let role = match unit {
                Unit::Row => None,
                Unit::Group => Some("groups"),
                Unit::Stratum => Some("strata"),
            };
            (role, shares.start, shares.end, seed).into_py_any(py)
        }
    };
    draws.into_iter().map(convert).collect()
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
        binding::PartitionedScorer::new(scorer.whole.clone(), Partitions::new(counts)).map(Self)
    }

    /// The numbers of the columns, and for each part of the table what to take from each partition.
    fn draw(&self, py: Python<'_>, work: &Work) -> PyResult<(Vec<usize>, Vec<Draws>)> {
        let (columns, parts) = py.detach(|| self.0.draw(&work.0)).map_err(selection_error)?;
        Ok((columns, parts.into_iter().map(|draws| to_python(py, draws)).collect::<PyResult<_>>()?))
    }

    fn sums(
        &self,
        py: Python<'_>,
        work: &Work,
        columns: Vec<usize>,
        rows: Rows,
        part: usize,
    ) -> PyResult<String> {
        let drawn = rows.copied(&columns);
        packed(&py.detach(|| self.0.sums(&work.0, part, drawn)).map_err(selection_error)?)
    }

    fn run(
        &self,
        py: Python<'_>,
        work: &Work,
        columns: Vec<usize>,
        rows: Rows,
        sums: Option<&str>,
    ) -> PyResult<String> {
        let (drawn, sums) = (rows.copied(&columns), sums.map(unpacked).transpose()?);
        packed(&py.detach(|| self.0.run(&work.0, drawn, sums)).map_err(selection_error)?)
    }
}
