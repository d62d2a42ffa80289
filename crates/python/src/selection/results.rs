use std::num::NonZeroUsize;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use shadowsel::Decision;
use shadowsel::report::{BoxPlot, PlotSize};

use super::data::Data;
use super::watch::{Show, watched};
use super::work::packed;
use crate::errors::{PYTHON, value_error};

/// What a selection found, in each of the command line's formats.
#[pyclass(frozen, module = "shadowsel._native")]
pub(crate) struct Results(pub shadowsel::Results);

#[pymethods]
impl Results {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        shadowsel::Results::from_json(json)
            .map(|results| Self(results.with_spelling(PYTHON)))
            .map_err(value_error)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn to_csv(&self) -> String {
        self.0.to_csv()
    }

    fn to_table(&self) -> String {
        self.0.to_table()
    }

    fn to_html(&self, py: Python<'_>, data: Option<&Data>, threads: usize) -> PyResult<String> {
        watched(py, Show::default(), |observer| {
            let details = data.map(|data| data.0.details(&self.0, Some(threads), observer)).transpose()?;
            Ok(self.0.to_html(details.as_ref()))
        })
    }

    fn methods(&self) -> String {
        self.0.methods()
    }

    fn to_html_fragment(&self) -> String {
        self.0.to_html_fragment()
    }

    /// The features' names, the most worth keeping first.
    fn best_first(&self) -> Vec<&str> {
        self.0.best_first().into_iter().map(|feature| feature.name.as_str()).collect()
    }

    /// The names of the columns that a subset holds.
    fn subset(&self, with_tentative: bool, fewest: usize) -> Vec<&String> {
        self.0.subset(with_tentative, fewest).into_iter().collect()
    }

    /// The flat table, as JSON.
    fn flat_table(&self) -> PyResult<String> {
        packed(&self.0.flat_table())
    }

    /// For each feature, whether it was accepted though the model makes little use of it.
    fn accepted_below_line(&self) -> Vec<bool> {
        self.0.features.iter().map(|feature| self.0.is_accepted_below_line(feature)).collect()
    }

    /// The box plot as a file with this suffix.
    fn to_plot(&self, py: Python<'_>, suffix: &str, choices: PlotChoices) -> PyResult<Vec<u8>> {
        let PlotChoices { which, linear, top, title, size } = choices;
        let decisions = [Decision::Accepted, Decision::Tentative, Decision::Rejected];
        let only = decisions.into_iter().find(|decision| decision.as_str() == which);
        if only.is_none() && which != "all" {
            return Err(PyValueError::new_err(format!("no plot shows {which:?} features")));
        }
        let size: Option<PlotSize> = size.map(|size| size.parse()).transpose().map_err(value_error)?;
        let plot =
            BoxPlot::new(&self.0).only(only).linear(linear).top(top).title(title.as_deref()).size(size);
        Ok(py.detach(|| match suffix {
            ".png" => plot.to_png(),
            ".pdf" => plot.to_pdf(),
            _ => plot.to_svg().into_bytes(),
        }))
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct PlotChoices {
    which: String,
    linear: bool,
    top: Option<NonZeroUsize>,
    title: Option<String>,
    size: Option<String>,
}
