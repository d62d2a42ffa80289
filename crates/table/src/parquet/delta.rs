//! Tables whose folder keeps deleted rows, so that only their log tells which files count.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::{Problem, names};

const LOG: &str = "_delta_log";

const BEYOND_THE_LOG: Problem = Problem::OtherFormat {
    format: "a Delta table with deletion vectors, renamed columns, files elsewhere or a shortened log",
    advice: "in Python, run polars.read_delta(FOLDER).write_parquet('table.parquet')",
};

/// A column as the log describes it. Files that are older than it lack it.
pub(super) struct Described {
    pub name: String,
    pub is_text: bool,
    pub is_partition: bool,
}

/// A table's latest version.
pub(super) struct Snapshot {
    /// The live files, relative to the folder, each with the version that added it. Their names are random.
    pub files: Vec<(usize, PathBuf)>,
    pub columns: Option<Vec<Described>>,
}

/// `None` unless the folder is a Delta table or one of its partitions.
pub(super) fn snapshot(folder: &Path) -> Result<Option<Snapshot>, Problem> {
    let folder = folder.canonicalize()?;
    let is_partition =
        |path: &&Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'='));
    let root =
        folder.ancestors().find(|path| !is_partition(path) || path.join(LOG).is_dir()).unwrap_or(&folder);
    refuse_other_logs(root)?;
    if !root.join(LOG).is_dir() {
        return Ok(None);
    }
    let (mut live, (paths, metadata)) = (Vec::new(), replay(&root.join(LOG))?);
    for (version, file) in paths.iter().map(|(version, path)| (*version, root.join(path))) {
        if !file.is_file() || !file.starts_with(root) {
            return Err(BEYOND_THE_LOG);
        }
        live.extend(file.strip_prefix(&folder).ok().map(|path| (version, path.to_owned())));
    }
    Ok(Some(Snapshot { files: live, columns: columns_of(&metadata) }))
}

fn columns_of(metadata: &Value) -> Option<Vec<Described>> {
    let schema: Value = serde_json::from_str(metadata["schemaString"].as_str()?).ok()?;
    let describe = |field: &Value| {
        Some(Described {
            name: names::tidy(field["name"].as_str()?),
            is_text: field["type"] == "string",
            is_partition: metadata["partitionColumns"].as_array()?.contains(&field["name"]),
        })
    };
    schema["fields"].as_array()?.iter().map(describe).collect()
}

fn refuse_other_logs(folder: &Path) -> Result<(), Problem> {
    let is_iceberg = |folder: &Path| {
        let mut entries = fs::read_dir(folder.join("metadata")).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().as_encoded_bytes().ends_with(b".metadata.json"))
    };
    let format = if folder.join(".hoodie").is_dir() {
        "a Hudi table"
    } else if is_iceberg(folder) || (folder.ends_with("data") && folder.parent().is_some_and(is_iceberg)) {
        "an Iceberg table"
    } else {
        return Ok(());
    };
    Err(Problem::OtherFormat {
        format,
        advice: "export it as plain Parquet, since its files keep deleted rows",
    })
}

/// The files that the log's commits have added and not removed, and the table's last description.
fn replay(log: &Path) -> Result<(Vec<(usize, String)>, Value), Problem> {
    let mut commits = BTreeMap::new();
    for entry in fs::read_dir(log)? {
        let path = entry?.path();
        let version =
            path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")?.parse::<u64>().ok());
        commits.extend(version.map(|version| (version, path)));
    }
    if commits.is_empty() || !commits.keys().copied().eq(0..commits.len() as u64) {
        return Err(BEYOND_THE_LOG);
    }
    let path_of =
        |file: &Value| Some(percent_decode_str(file["path"].as_str()?).decode_utf8_lossy().into_owned());
    let mut live: BTreeMap<String, (usize, Value)> = BTreeMap::new();
    let mut metadata = Value::Null;
    for (version, commit) in commits.values().enumerate() {
        let text = fs::read(commit)?;
        let actions: Result<Vec<Value>, _> =
            serde_json::Deserializer::from_slice(&text).into_iter().collect();
        let actions =
            actions.map_err(|error| Problem::Damaged { format: "Delta", reason: error.to_string() })?;
        let mapping =
            |action: &Value| action["metaData"]["configuration"]["delta.columnMapping.mode"].clone();
        if actions.iter().map(mapping).any(|mode| !mode.is_null() && mode != "none") {
            return Err(BEYOND_THE_LOG);
        }
        metadata =
            actions.iter().rev().find_map(|action| action.get("metaData")).cloned().unwrap_or(metadata);
        // One commit may remove a file and add it again, with rows marked as deleted.
        actions
            .iter()
            .filter_map(|action| path_of(&action["remove"]))
            .for_each(|path| _ = live.remove(&path));
        live.extend(
            actions
                .iter()
                .filter_map(|action| Some((path_of(&action["add"])?, (version, action["add"].clone())))),
        );
    }
    // The values of partitions are read from the names of their folders.
    let is_plain = |(path, (_, file)): (&String, &(usize, Value))| {
        let partitions = file["partitionValues"].as_object().map_or(0, |values| values.len());
        file["deletionVector"].is_null() && path.matches('=').count() >= partitions
    };
    if live.iter().all(is_plain) {
        Ok((live.into_iter().map(|(path, (version, _))| (version, path)).collect(), metadata))
    } else {
        Err(BEYOND_THE_LOG)
    }
}
