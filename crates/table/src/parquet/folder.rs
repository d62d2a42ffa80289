//! The files of a data set, as Spark, Dask and pyarrow lay them out.

use std::path::{Path, PathBuf};
use std::{fs, io};

use percent_encoding::percent_decode_str;

/// The Parquet files in and below a folder, with `part.2` before `part.10`. Hidden files and those
/// such as `_SUCCESS` are left out.
pub(super) fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries
        .sort_by_cached_key(|entry| (natural_key(&entry.file_name().to_string_lossy()), entry.file_name()));
    let mut found = Vec::new();
    for entry in entries {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.starts_with('.') || (name.starts_with('_') && !name.contains('=')) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            found.append(&mut files(&entry.path())?);
        } else if [".parquet", ".parq", ".pq"].iter().any(|extension| name.ends_with(extension)) {
            found.push(entry.path());
        }
    }
    Ok(found)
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
