//! The files of a data set, as Spark, Dask and pyarrow lay them out.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::delta;
use crate::Problem;

/// What writers leave beside their data.
const BOOKKEEPING: [&str; 4] = ["_SUCCESS", "_metadata", "_common_metadata", ".DS_Store"];

#[derive(Default)]
pub(super) struct Listing {
    /// The Parquet files in and below the folder, with `part.2` before `part.10`.
    pub parts: Vec<PathBuf>,
    /// What is hidden, or not Parquet.
    pub skipped: Vec<PathBuf>,
    /// Whether a log chose the parts.
    pub has_log: bool,
    /// The columns, if a log names them.
    pub columns: Option<Vec<delta::Described>>,
    /// The folder and those that links led to, so that none is read twice.
    roots: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self, Problem> {
        let mut listing = Self { roots: vec![folder.canonicalize()?], ..Self::default() };
        listing.add(folder)?;
        Ok(listing)
    }

    fn add(&mut self, folder: &Path) -> Result<(), Problem> {
        let in_order = |path: &PathBuf| -> Vec<_> {
            path.iter().map(|name| (natural_key(&name.to_string_lossy()), name.to_owned())).collect()
        };
        if let Some(delta::Snapshot { mut files, columns }) = delta::snapshot(folder)? {
            // Several tables in one folder must agree by their files.
            self.columns = columns.filter(|_| self.parts.is_empty());
            files.sort_by_cached_key(|(version, path)| (*version, in_order(path)));
            self.parts.extend(files.iter().map(|(_, part)| folder.join(part)));
            self.has_log = true;
            return Ok(());
        }
        let mut paths: Vec<PathBuf> =
            fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<Result<_, Problem>>()?;
        paths.sort_by_cached_key(in_order);
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_hidden = name.starts_with('.') || (name.starts_with('_') && !name.contains('='));
            if BOOKKEEPING.contains(&&*name) || (is_hidden && name.ends_with(".crc")) {
                continue;
            }
            if !is_hidden && path.is_dir() && (!path.is_symlink() || self.leads_somewhere_new(&path)?) {
                self.add(&path)?;
            } else if !is_hidden && is_part(&path)? {
                self.columns = None;
                self.parts.push(path);
            } else {
                self.skipped.push(path);
            }
        }
        Ok(())
    }

    fn leads_somewhere_new(&mut self, link: &Path) -> Result<bool, Problem> {
        let target = link.canonicalize()?;
        let is_new = !self.roots.iter().any(|root| target.starts_with(root) || root.starts_with(&target));
        self.roots.extend(is_new.then_some(target));
        Ok(is_new)
    }
}

/// By its first bytes, since Hive's parts have no extension. One that is named as a part must be one.
fn is_part(path: &Path) -> Result<bool, Problem> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(4).read_to_end(&mut start)?;
    }
    Ok(start == b"PAR1"
        || (!path.is_dir() && ["parquet", "parq", "pq"].iter().any(|&known| extension == known)))
}

fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec())).collect()
}

/// The columns that a file's folders stand for, as in `site=Oslo/part-0.parquet`.
pub(super) fn partition(relative: &Path) -> Vec<(String, String)> {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pair = |folder: &std::ffi::OsStr| {
        let (name, value) = folder.to_str()?.split_once('=')?;
        Some((
            decode(name),
            if value == "__HIVE_DEFAULT_PARTITION__" { String::new() } else { decode(value) },
        ))
    };
    relative.parent().into_iter().flatten().filter_map(pair).collect()
}
