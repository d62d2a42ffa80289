use std::path::Path;

use super::checkpoint::{Checkpoint, Stored};
use super::selector::Selector;
use super::state::Run;
use crate::{CheckpointError, Data, Error};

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
        let (mut checkpoint, stored) = Checkpoint::open(path, &self.options, &run.scorer).map_err(refuse)?;
        if let Some(Stored { header, trial_limit, records }) = stored {
            header.check_data(&run.scorer).map_err(refuse)?;
            let mut selector = self.clone();
            selector.options = header.standing_in(&self.options, &run.scorer);
            run = selector.start(data)?;
            header.check_settings(&run.scorer, trial_limit).map_err(refuse)?;
            let replayed =
                run.selection_mut().replay(records).map_err(|_| refuse(CheckpointError::Damaged))?;

            let limit = run.selection.settings().trials();
            checkpoint.carry_on(replayed, (limit != header.trials()).then_some(limit)).map_err(refuse)?;
        }
        run.checkpoint = Some(checkpoint);
        Ok(run)
    }
}
