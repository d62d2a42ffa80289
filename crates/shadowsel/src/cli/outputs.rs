//! The files that commands write: checked before the work, and written whole or not at all.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Results;
use crate::report::BoxPlot;
use anyhow::{Result, bail, ensure};
use shadowsel_table::{check_output, write_atomically};

use crate::cli::console::Bar;
use crate::cli::load::Loaded;

/// Checks that each flag's path can be written, and is neither an input nor another output.
pub fn check<'a>(
    outputs: impl IntoIterator<Item = (&'a str, &'a PathBuf)>,
    inputs: &[PathBuf],
) -> Result<()> {
    let mut flag_of = HashMap::new();
    for (flag, path) in outputs {
        check_output(path, inputs)?;
        if let Some(other) = resolve(path).and_then(|file| flag_of.insert(file, flag)) {
            bail!("{other} and {flag} both name {}; give each a file of its own", path.display());
        }
    }
    Ok(())
}

/// The one name of a file that may not exist yet. A device, which takes any number of outputs, has none.
fn resolve(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return path.canonicalize().ok().filter(|file| file.is_file());
    }
    let path = std::path::absolute(path).ok()?;
    match fs::read_link(&path) {
        Ok(link) => resolve(&path.parent()?.join(link)),
        Err(_) => Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)),
    }
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Ok(write_atomically(path, |out| out.write_all(bytes.as_ref()))?)
}

pub fn write_report(path: &Path, results: &Results, loaded: &Loaded, threads: Option<usize>) -> Result<()> {
    let mut details = loaded.data.details(results, threads, &Bar::waiting("Making the report"))?;
    details.rows_without_target = loaded.dropped_rows;
    ensure!(
        !details.is_other_table,
        "the table's columns or values differ from those that the result was made from; give --data the same \
         table, or run select on this one"
    );
    write(path, results.to_html(Some(&details)))
}

/// A path for a plot, whose format is known.
pub struct PlotFile {
    path: PathBuf,
    draw: fn(&BoxPlot) -> Vec<u8>,
}

impl PlotFile {
    pub fn new(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let draw: fn(&BoxPlot) -> Vec<u8> = match extension.to_str() {
            Some("png") => |plot| plot.to_png(),
            Some("pdf") => |plot| plot.to_pdf(),
            _ if extension == "svg" || path == Path::new("-") => |plot| plot.to_svg().into_bytes(),
            _ => bail!("{}: the name of a plot must end in .pdf, .svg or .png", path.display()),
        };
        Ok(Self { path: path.to_owned(), draw })
    }

    pub fn write(&self, plot: BoxPlot) -> Result<()> {
        write(&self.path, (self.draw)(&plot))
    }
}
