//! Notices that a source has changed, so that a subset never holds other rows than those that were judged.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::Source;

/// Each file of a source, with its size and the time of its last change.
type Stamp = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// How some sources stood when they were last read. Clones share it.
#[derive(Debug, Clone, Default)]
pub(crate) struct LastRead(Arc<Mutex<Vec<Stamp>>>);

impl LastRead {
    pub fn record<'a>(&self, sources: impl Iterator<Item = &'a Source>) {
        *self.stamps() = sources.map(stamp_of).collect();
    }

    pub fn first_changed<'a>(&self, sources: impl Iterator<Item = &'a Source>) -> Option<&'a Source> {
        let has_changed = |(source, before): &(&Source, &Stamp)| {
            let now = stamp_of(source);
            // A file that was deleted is still open, and as it was.
            !now.is_empty() && now != **before
        };
        sources.zip(self.stamps().iter()).find(has_changed).map(|(source, _)| source)
    }

    fn stamps(&self) -> MutexGuard<'_, Vec<Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp_of(source: &Source) -> Stamp {
    let files = match &source.path {
        #[cfg(feature = "parquet")]
        Some(folder) if folder.is_dir() => crate::parquet::files_in(folder),
        path => path.iter().cloned().collect::<Vec<_>>(),
    };
    let stamp = |path: PathBuf| {
        let about = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some((path, about.len(), about.modified().ok()))
    };
    files.into_iter().filter_map(stamp).collect()
}
