use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use shadowsel_boruta::Selection;
use shadowsel_report::Decision;

use super::checkpoint::Checkpoint;
use super::results::{assemble, describe};
use crate::analysis::OwnValidation;
use crate::dataset::warnings;
use crate::dependence::Examination;
use crate::threads::thread_pool;
use crate::trial::OwnEstimator;
use crate::trial::Scorer;
use crate::{Error, Results};

/// A selection under way.
pub struct Run {
    pub(super) selection: Selection,
    pub(super) scorer: Scorer,
    /// It is made beside the first trials, or else when it is first needed.
    examination: Arc<OnceLock<Examination>>,
    pub(super) checkpoint: Option<Checkpoint>,
    /// A user's estimator that scores the short list.
    pub(crate) judge: Option<OwnEstimator>,
    pub(crate) validation: OwnValidation,
    warnings: OnceLock<Vec<String>>,
}

impl Run {
    pub(super) fn new(scorer: Scorer) -> Result<Self, Error> {
        super::memory::check(&scorer)?;
        let table = &scorer.data.table;
        let numbered = (0..).zip(&table.features);
        let constant: Vec<u32> =
            numbered.filter(|(_, it)| table.obstacle(it).is_some()).map(|(number, _)| number).collect();
        let selection = Selection::excluding(table.features.len(), &constant, scorer.plan.rule.clone())?;
        let (examination, checkpoint, judge, validation, warnings) = Default::default();
        Ok(Self { selection, examination, scorer, checkpoint, judge, validation, warnings })
    }

    /// What is decided so far.
    pub fn results(&self) -> Results {
        let mut results = self.decisions();
        results.warnings = self.warnings().to_vec();
        let in_pool = |pool: ThreadPool| pool.install(|| describe(&self.scorer.data.table, &mut results));
        if let Err(error) = thread_pool(self.scorer.plan.threads).and_then(in_pool) {
            results.warnings.push(format!("Effects and correlated groups are left out, since {error}."));
        }
        results
    }

    /// The same, with nothing but the decisions and their evidence.
    pub(super) fn decisions(&self) -> Results {
        assemble(&self.scorer, &self.selection, self.examination())
    }

    /// The numbers of the features that are accepted so far, ascending.
    pub(super) fn accepted(&self) -> Vec<usize> {
        let features = self.decisions().features;
        (0..features.len()).filter(|&number| features[number].decision == Decision::Accepted).collect()
    }

    /// Signs that this selection will mislead, a sentence or two each. They are known before the first trial.
    pub fn warnings(&self) -> &[String] {
        self.warnings.get_or_init(|| {
            let table = &self.scorer.data.table;
            let is_examined = Examination::is_wanted(table, &self.scorer.plan) && table.row_names.is_some();
            warnings(table, self.selection.settings(), is_examined)
        })
    }

    pub(super) fn examination(&self) -> &Examination {
        self.examination.get_or_init(|| examine(&self.scorer))
    }

    /// Work that makes the examination ahead of need.
    pub(super) fn examining(&self) -> Box<dyn FnOnce() + Send> {
        let (examination, scorer) = (Arc::clone(&self.examination), self.scorer.clone());
        Box::new(move || _ = examination.get_or_init(|| examine(&scorer)))
    }

    /// The ask/tell machine that makes every decision.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The number of half-samples that [`finish`](Self::finish) will run.
    pub fn repeats(&self) -> usize {
        self.scorer.plan.repeats
    }

    /// Stops recording trials, and frees the checkpoint for another run.
    pub fn close_checkpoint(&mut self) {
        self.checkpoint = None;
    }

    /// Adds new trials to the checkpoint, if the run has one.
    pub(super) fn save_checkpoint(&mut self) -> Result<(), Error> {
        // After a failure the file may end in half a line, so it is dropped, and nothing more is added to it.
        let Some(mut checkpoint) = self.checkpoint.take() else { return Ok(()) };
        checkpoint.save(self.selection.records())?;
        self.checkpoint = Some(checkpoint);
        Ok(())
    }
}

fn examine(scorer: &Scorer) -> Examination {
    let examination = scorer.on_rayon_threads(|| Examination::new(&scorer.data.table, &scorer.plan));
    examination.unwrap_or_else(|_| Examination::failed())
}
