use std::path::Path;

use shadowsel_boruta::{Record, Trial};

use super::checkpoint::{Checkpoint, Stored};
use super::selector::Selector;
use super::state::Run;
use crate::evidence::ALL_SCANS;
use crate::{CheckpointError, Data, Error};

impl Selector {
    /// Like [`start`](Self::start), but records each trial in the file at `path`, and carries on from
    /// the trials that it already holds. The result is that of a run that was never stopped.
    ///
    /// A checkpoint of other data or settings is refused, except that `trials` may rise. It cannot tell
    /// one custom learner or metric from another.
    pub fn resume(&self, data: &Data, path: impl AsRef<Path>) -> Result<Run, Error> {
        let path = path.as_ref();
        let refuse = |problem| Error::Checkpoint { path: path.to_owned(), problem };
        let scorer = self.scorer(data)?;
        let (mut checkpoint, stored) = Checkpoint::open(path, &self.options, &scorer).map_err(refuse)?;
        let mut selector = self.clone();
        if let Some(Stored { header, .. }) = &stored {
            header.check_data(&scorer).map_err(refuse)?;
            selector.options = header.with_stored_defaults(&self.options, &scorer);
        }
        let mut run = selector.start(data)?;
        if let Some(Stored { header, trial_limit, records }) = stored {
            header.check_settings(&run.scorer, trial_limit).map_err(refuse)?;
            let is_outdated = !header.scans_honour_the_design && data.table.has_design();
            let replayed = match is_outdated {
                true => run.replay_with_new_scans(records)?,
                false => run.selection.replay(records).map_err(|_| refuse(CheckpointError::Damaged))?,
            };

            let limit = run.selection.settings().trials();
            checkpoint.carry_on(replayed, (limit != header.trials()).then_some(limit)).map_err(refuse)?;
        }
        run.checkpoint = Some(checkpoint);
        Ok(run)
    }
}

impl Run {
    /// Keeps the stored trials, as far as the scans' new evidence leads to the same ones. It keeps none if the run now
    /// tests other features, or by another rule.
    fn replay_with_new_scans(&mut self, mut records: Vec<Record>) -> Result<usize, Error> {
        let first_trial = self.selection.clone().ask(1).pop().filter(Trial::wants_evidence);
        if let (Some(trial), Some(record)) = (first_trial, records.first_mut()) {
            record.replace_evidence(self.scorer.scan(&trial, ALL_SCANS)?);
        }
        Ok(self.selection.replay(records).unwrap_or(0))
    }
}
