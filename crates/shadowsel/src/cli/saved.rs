//! `plot`, `report` and `subset`: the commands that start from a saved result.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::report::{BoxPlot, Stop};
use crate::{Decision, Results};
use anyhow::{Context, Result, ensure};
use shadowsel_table::Reader;

use crate::cli::args::{Plot, Report, Subset, Which};
use crate::cli::columns::Columns;
use crate::cli::console;
use crate::cli::load::load;
use crate::cli::outputs::{self, PlotFile};
use crate::cli::wording;

fn read(path: &Path) -> Result<Results> {
    let is_piped = path == Path::new("-");
    let json =
        if is_piped { io::read_to_string(io::stdin()).map(String::into_bytes) } else { fs::read(path) };
    let name = || if is_piped { "standard input".to_owned() } else { path.display().to_string() };
    let results = Results::from_json(json.with_context(name)?).with_context(name)?;
    if results.stopped == Stop::Interrupted {
        console::warning("This result is partial: its run was interrupted.");
    }
    Ok(results)
}

pub fn plot(Plot { result, out, which, linear, top, title, size }: &Plot) -> Result<()> {
    let file = PlotFile::new(out)?;
    outputs::check([("--out", out)], std::slice::from_ref(result))?;
    let decision = match which {
        Which::All => None,
        Which::Accepted => Some(Decision::Accepted),
        Which::Rejected => Some(Decision::Rejected),
        Which::Tentative => Some(Decision::Tentative),
    };
    file.write(
        BoxPlot::new(&read(result)?)
            .only(decision)
            .linear(*linear)
            .top(*top)
            .title(title.as_deref())
            .size(*size),
    )
}

pub fn report(Report { result, out, data, reading }: Report, threads: Option<usize>) -> Result<()> {
    let inputs: Vec<PathBuf> =
        [result.clone()].into_iter().chain(data.clone()).chain(reading.labels.clone()).collect();
    outputs::check([("--out", &out)], &inputs)?;
    let results = read(&result)?;
    let Some(data) = data else { return outputs::write(&out, results.to_html(None)) };

    let (reading, columns) = (reading.or_recorded(&results)?, Columns::recorded(&results));
    ensure!(!reading.lacks_labels(&results), "the result was made with a second file; give it with --labels");
    let loaded = load(&columns.instruct(reading.open(&data)?), &columns)?;
    let table = &loaded.data;
    ensure!(
        // Earlier results count rows of weight 0 too, or those without a covariate.
        [table.counted_rows(), table.counted_rows() + table.rows_without_covariates(), table.rows()]
            .contains(&results.rows),
        "{} has {} with a target, but the result was made from {}; give --data the same table",
        data.display(),
        crate::report::counted(table.rows(), "row"),
        results.rows
    );
    outputs::write_report(&out, &results, &loaded, threads)
}

pub fn subset(Subset { result, file, out, tentative, reading }: Subset) -> Result<()> {
    let inputs: Vec<PathBuf> =
        [result.clone(), file.clone()].into_iter().chain(reading.labels.clone()).collect();
    outputs::check([("--out", &out)], &inputs)?;
    Reader::check_subset_format(&out)?;
    let results = read(&result)?;
    let (reading, columns) = (reading.or_recorded(&results)?, Columns::recorded(&results));
    let source = reading.open(&file)?.drop(&columns.drop);

    let features = results.subset(tentative, 0);
    if features.len() == results.kept.len() {
        console::note("no feature was accepted, so the subset holds none");
    }
    // A table of new rows may well lack the target, or the weights.
    let mut others: HashSet<&String> =
        columns.named().map(|role| role.1).filter(|name| !name.is_empty()).collect();
    loop {
        let names: HashSet<&String> = features.union(&others).copied().collect();
        ensure!(!names.is_empty(), "{} has none of the result's columns", file.display());
        let text = columns.text().filter(|name| names.contains(name));
        let id = columns.id.iter().filter(|id| names.contains(id));
        let reader = id.fold(source.clone().categorical(text), Reader::id);
        let Err(error) = reader.write_subset(&names, &out).map_err(anyhow::Error::from) else {
            return Ok(());
        };
        let missing = wording::missing_column(&error).map(str::to_owned);
        let Some(name) = missing.filter(|name| !features.contains(name) && others.remove(name)) else {
            return Err(error);
        };
        let hint = if reading.lacks_labels(&results) { "; --labels would add it" } else { "" };
        console::warning(format_args!("The table has no column {name:?}, so the subset has none{hint}."));
    }
}
