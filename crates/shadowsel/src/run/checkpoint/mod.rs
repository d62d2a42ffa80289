//! Records each trial in a file, so that a run that is killed can carry on.

mod header;
mod journal;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use shadowsel_boruta::Record;

use self::header::Header;
use self::journal::{Entry, Journal};
use crate::options::Options;
use crate::trial::Scorer;
use crate::{CheckpointError, Error};

/// A run's open checkpoint.
pub(super) struct Checkpoint {
    path: PathBuf,
    journal: Journal,
    saved_trials: usize,
}

/// What an earlier run left.
pub(super) struct Stored {
    pub header: Header,
    /// The highest limit that it has run under.
    pub trial_limit: usize,
    pub records: Vec<Record>,
}

impl Checkpoint {
    /// Opens the file, or begins it for this run if it holds nothing.
    pub fn open(
        path: &Path,
        options: &Options,
        scorer: &Scorer,
    ) -> Result<(Self, Option<Stored>), CheckpointError> {
        let (mut journal, contents) = Journal::open(path)?;
        if contents.is_none() {
            journal.begin(&Header::new(options, scorer))?;
        }
        let stored = contents.map(|journal::Contents { mut header, entries }| {
            header.upgrade(scorer);
            let mut stored = Stored { trial_limit: header.trials(), header, records: Vec::new() };
            for entry in entries {
                match entry {
                    Entry::Trials(raised) => stored.trial_limit = raised,
                    Entry::Trial(record) => stored.records.push(record.into_owned()),
                }
            }
            stored
        });
        Ok((Self { path: path.to_owned(), journal, saved_trials: 0 }, stored))
    }

    /// Drops all but the first few stored trials, and notes a raised limit.
    pub fn carry_on(&mut self, trials: usize, raised_limit: Option<usize>) -> Result<(), CheckpointError> {
        self.saved_trials = trials;
        self.journal.keep_trials(trials)?;
        Ok(self.journal.append(raised_limit.map(Entry::Trials))?)
    }

    /// Adds those of a run's records that are new.
    pub fn save(&mut self, records: &[Record]) -> Result<(), Error> {
        let new = records.iter().skip(self.saved_trials).map(|record| Entry::Trial(Cow::Borrowed(record)));
        let appended = self.journal.append(new);
        self.saved_trials = records.len();
        appended.map_err(|error| Error::Checkpoint { path: self.path.clone(), problem: error.into() })
    }
}
