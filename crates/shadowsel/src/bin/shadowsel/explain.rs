//! `explain`: a saved model's exact SHAP values for the rows of a table, as CSV.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;

use anyhow::{Context, Result};
use rayon::prelude::*;
use shadowsel::report::spreadsheet_safe;
use shadowsel_import::Model;
use shadowsel_treeshap::Explainer;

use crate::args::Explain;
use crate::model_rows::Rows;
use crate::{console, lists};

/// About this many values are held at a time.
const VALUES_IN_BATCH: usize = 1 << 21;

pub fn run(Explain { file, model: path, id, drop, reading }: Explain) -> Result<()> {
    let name = || path.display().to_string();
    let model = Model::from_bytes(&fs::read(&path).with_context(name)?).with_context(name)?;
    let reader = reading.open(&file)?.keep_empty_rows(true).drop(lists::names("--drop", &drop)?);
    let rows = Rows::read(reader, id.as_deref(), &model).map_err(|error| match error.downcast_ref() {
        Some(shadowsel_import::ColumnError::Count { .. }) => {
            anyhow::anyhow!("{error}; --drop leaves out others")
        }
        _ => error,
    })?;

    let outputs: Vec<String> = model.output_names().iter().map(|name| cell(name)).collect();
    let features = model.feature_names().unwrap_or(&rows.names);
    let header = (outputs.len() > 1).then_some("output").into_iter().chain(id.as_deref());
    let header: Vec<String> = header.chain(features.iter().map(String::as_str)).map(cell).collect();
    let explainer = Explainer::<f64>::new(model.ensemble());
    let batch = (VALUES_IN_BATCH / (features.len() * outputs.len()).max(1)).clamp(1, 4096);
    console::print_with(|out| {
        writeln!(out, "{},base_value", header.join(","))?;
        (0..rows.count).step_by(batch).try_for_each(|start| {
            let lines = rows.explain(start..rows.count.min(start + batch), &explainer, &outputs)?;
            out.write_all(&lines)
        })
    })
}

impl Rows {
    /// A line for each of these rows and each output.
    fn explain(
        &self,
        rows: Range<usize>,
        explainer: &Explainer<f64>,
        outputs: &[String],
    ) -> io::Result<Vec<u8>> {
        let row = |row: usize| self.columns.iter().map(move |column| column[row]);
        let cells: Vec<f64> = rows.clone().flat_map(row).collect();
        let values = explainer.shap_values(&cells).map_err(io::Error::other)?;
        let lines = |(values, row): (&[f64], usize)| {
            let mut text = Vec::new();
            for (output, base_value) in explainer.expected_value().iter().enumerate() {
                if outputs.len() > 1 {
                    write!(text, "{},", outputs[output])?;
                }
                if let Some(ids) = &self.ids {
                    write!(
                        text,
                        "{},",
                        ids.levels().get(ids.codes()[row] as usize).map_or(String::new(), |id| cell(id))
                    )?;
                }
                for value in values[output..].iter().step_by(outputs.len()) {
                    // Adding zero turns -0 into 0.
                    write!(text, "{:?},", value + 0.0)?;
                }
                writeln!(text, "{base_value:?}")?;
            }
            Ok(text)
        };
        let by_row = values.par_chunks((self.columns.len() * outputs.len()).max(1)).zip(rows);
        Ok(by_row.map(lines).collect::<io::Result<Vec<_>>>()?.concat())
    }
}

/// A user's text as a cell of CSV. A negative number is no formula, and stays as it is.
fn cell(text: &str) -> String {
    if text.parse().is_ok_and(f64::is_finite) {
        text.to_owned()
    } else {
        lists::spell(&spreadsheet_safe(text))
    }
}
