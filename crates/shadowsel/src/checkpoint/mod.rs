//! Records each trial in a file, so that a run that is killed can carry on.

mod header;
mod journal;

use std::io;
use std::path::{Path, PathBuf};

use self::header::Header;
use self::journal::{Entry, Journal};
use crate::{Data, Error, Run, Selector};

/// Why a checkpoint cannot be used. The file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CheckpointError {
    #[error("cannot use the checkpoint: {0}")]
    Io(io::Error),
    #[error("this is not a shadowsel checkpoint, so it is left alone; name a new file")]
    NotACheckpoint,
    #[error("the checkpoint is damaged; delete it to start again")]
    Damaged,
    #[error("the checkpoint has format version {0}, which this program cannot read; update shadowsel")]
    NewerVersion(u64),
    #[error("another run is using this checkpoint; wait for it, or name a new file")]
    InUse,
    #[error(
        "the checkpoint was made from other data (it differs in {}); use that data, or name a new file",
        .0.join(", ")
    )]
    OtherData(Vec<String>),
    #[error(
        "the checkpoint was made with other settings ({}); only trials may change, and only upwards. \
         Restore them, or name a new file",
        .0.join("; ")
    )]
    OtherSettings(Vec<String>),
}

impl From<io::Error> for CheckpointError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// A run's open checkpoint.
pub(crate) struct Checkpoint {
    path: PathBuf,
    journal: Journal,
    saved_trials: usize,
}

impl Selector {
    /// Like [`start`](Self::start), but records each trial in the file at `path`, and carries on from
    /// the trials that it already holds. The result is that of a run that was never stopped.
    ///
    /// A checkpoint of other data or settings is refused, except that `trials` may rise. It tells
    /// custom learners apart only by their [names](Self::learner_name), and custom metrics not at all.
    pub fn resume(&self, data: &Data, path: impl AsRef<Path>) -> Result<Run, Error> {
        let path = path.as_ref();
        let refuse = |problem| Error::Checkpoint { path: path.to_owned(), problem };
        let mut run = self.start(data)?;
        let (mut journal, stored) = Journal::open(path).map_err(refuse)?;
        let Some(journal::Stored { header, entries }) = stored else {
            journal.begin(&Header::of(&run)).map_err(|error| refuse(error.into()))?;
            run.checkpoint = Some(Checkpoint { path: path.to_owned(), journal, saved_trials: 0 });
            return Ok(run);
        };

        let (mut limit, mut records) = (header.trials(), Vec::new());
        for entry in entries {
            match entry {
                Entry::Trials(raised) => limit = raised,
                Entry::Trial(record) => records.push(record.into_owned()),
            }
        }
        header.check_data(&run).map_err(refuse)?;
        run = header.standing_in(self, &run).start(data)?;
        header.check_settings(&run, limit).map_err(refuse)?;
        let saved_trials =
            run.selection_mut().replay(records).map_err(|_| refuse(CheckpointError::Damaged))?;

        let limit = run.selection().settings().trials();
        let raised = (limit != header.trials()).then_some(Entry::Trials(limit));
        let tidied = journal.keep_trials(saved_trials).and_then(|()| journal.append(raised));
        tidied.map_err(|error| refuse(error.into()))?;
        run.checkpoint = Some(Checkpoint { path: path.to_owned(), journal, saved_trials });
        Ok(run)
    }
}

impl Run {
    /// Stops recording trials, and frees the checkpoint for another run.
    pub fn close_checkpoint(&mut self) {
        self.checkpoint = None;
    }

    /// Adds new trials to the checkpoint, if the run has one. [`advance`](Self::advance) does so itself;
    /// this is for callers who score trials on their own.
    pub fn save_checkpoint(&mut self) -> Result<(), Error> {
        let Some(mut checkpoint) = self.checkpoint.take() else { return Ok(()) };
        let records = self.selection().records();
        let new = records.iter().skip(checkpoint.saved_trials).map(std::borrow::Cow::Borrowed);
        // After a failure the file may end in half a line, so nothing more is added to it.
        if let Err(error) = checkpoint.journal.append(new.map(Entry::Trial)) {
            return Err(Error::Checkpoint { path: checkpoint.path, problem: error.into() });
        }
        checkpoint.saved_trials = records.len();
        self.checkpoint = Some(checkpoint);
        Ok(())
    }
}
