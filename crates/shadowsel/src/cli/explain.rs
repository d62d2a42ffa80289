//! `explain`: a saved model's exact SHAP values for the rows of a table, as CSV.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;

use crate::report::spreadsheet_safe;
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use shadowsel_import::Model;
use shadowsel_table::Reader;
use shadowsel_treeshap::{ExplainError, Explainer, Interactions, Interventional, PairSize, Scale};

use crate::cli::args::{Explain, Explained};
use crate::cli::model_rows::Rows;
use crate::cli::{console, lists};

/// About this many values are held at a time.
const VALUES_IN_BATCH: usize = 1 << 21;

/// The SHAP values of rows that lie end to end.
type Values<'a> = dyn Fn(&[f64]) -> Result<Vec<f64>, ExplainError> + 'a;

pub fn run(arguments: Explain) -> Result<()> {
    let Explain { file, model: path, id, drop, background, output, interactions, reading } = arguments;
    if output == Explained::Probability {
        ensure!(!interactions, "--interactions are on the raw scale; leave out --output probability");
        ensure!(background.is_some(), "--output probability needs --background, such as the training table");
    }
    let name = || path.display().to_string();
    let model = Model::from_bytes(&fs::read(&path).with_context(name)?).with_context(name)?;
    let scale = match output {
        Explained::Raw => Scale::Raw,
        Explained::Probability => Scale::of_probability(model.objective()).with_context(name)?,
    };
    let dropped = lists::names("--drop", &drop)?;
    let rows = read(reading.open(&file)?.keep_empty_rows(true).drop(&dropped), id.as_deref(), &model)?;
    let read_background = |path| {
        // It need not have the ID, or the other columns that are left out.
        let (reader, left_out) = (reading.open(path)?, dropped.iter().chain(&id));
        let present = reader.names()?;
        let rows = read(reader.drop(left_out.filter(|name| present.contains(name))), None, &model)?;
        anyhow::Ok(rows.cells(0..rows.count))
    };
    let background = background.as_deref().map(read_background).transpose().context("--background")?;

    let (ensemble, features) = (model.ensemble(), model.feature_names().unwrap_or(&rows.names));
    let outputs: Vec<String> = model.output_names().iter().map(|name| cell(name)).collect();
    if interactions {
        let pairs = match &background {
            Some(background) => Interactions::interventional(ensemble, background)?,
            None => Interactions::path_dependent(ensemble),
        };
        return print_pairs(&pairs.mean_abs(&rows.cells(0..rows.count))?, features, &outputs);
    }
    let (base_values, values): (_, Box<Values>) = match &background {
        Some(background) => {
            let explainer = Interventional::new(ensemble, background, scale)?;
            (explainer.expected_value(0.0)?, Box::new(move |cells| explainer.shap_values(cells, &[])))
        }
        None => {
            let explainer = Explainer::<f64>::new(ensemble);
            (explainer.expected_value().to_vec(), Box::new(move |cells| Ok(explainer.shap_values(cells)?)))
        }
    };
    let header = (outputs.len() > 1).then_some("output").into_iter().chain(id.as_deref());
    let header: Vec<String> = header.chain(features.iter().map(String::as_str)).map(cell).collect();
    let batch = (VALUES_IN_BATCH / (features.len() * outputs.len()).max(1)).clamp(1, 4096);
    console::print_with(|out| {
        writeln!(out, "{},base_value", header.join(","))?;
        (0..rows.count).step_by(batch).try_for_each(|start| {
            let lines =
                rows.explain(start..rows.count.min(start + batch), &values, &base_values, &outputs)?;
            out.write_all(&lines)
        })
    })
}

fn read(reader: Reader, id: Option<&str>, model: &Model) -> Result<Rows> {
    Rows::read(reader, id, model).map_err(|error| match error.downcast_ref() {
        Some(shadowsel_import::ColumnError::Count { .. }) => {
            anyhow::anyhow!("{error}; --drop leaves out others")
        }
        _ => error,
    })
}

/// A line for each pair and output, from the largest down.
fn print_pairs(pairs: &[PairSize], features: &[String], outputs: &[String]) -> Result<()> {
    let mut lines: Vec<_> = (pairs.iter())
        .flat_map(|pair| pair.sizes.iter().zip(outputs).map(|(size, output)| (size, pair.features, output)))
        .collect();
    lines.sort_by(|a, b| b.0.total_cmp(a.0));
    let first_cell = |output: &str| if outputs.len() > 1 { format!("{output},") } else { String::new() };
    console::print_with(|out| {
        writeln!(out, "{}feature,partner,mean_abs_interaction", first_cell("output"))?;
        lines.iter().try_for_each(|(size, [a, b], output)| {
            writeln!(out, "{}{},{},{size:?}", first_cell(output), cell(&features[*a]), cell(&features[*b]))
        })
    })
}

impl Rows {
    fn cells(&self, rows: Range<usize>) -> Vec<f64> {
        rows.flat_map(|row| self.columns.iter().map(move |column| column[row])).collect()
    }

    /// A line for each of these rows and each output.
    fn explain(
        &self,
        rows: Range<usize>,
        values: &Values,
        base_values: &[f64],
        outputs: &[String],
    ) -> io::Result<Vec<u8>> {
        let values = values(&self.cells(rows.clone())).map_err(io::Error::other)?;
        let lines = |(values, row): (&[f64], usize)| {
            let mut text = Vec::new();
            for (output, base_value) in base_values.iter().enumerate() {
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
