use std::ops::Range;
use std::sync::Arc;

use shadowsel_boruta::{Evidence, Scores, Trial};
use shadowsel_core::derive_seed;

use super::built_in::BuiltIn;
use super::estimator::{OwnEstimator, Values};
use super::job::{Done, Job};
use super::joined::of_outcomes;
use super::plan::{Source, TrialPlan};
use super::scored_rows::RowPicker;
use crate::dataset::{MIN_ROWS, Outcome};
use crate::evidence::Scanner;
use crate::options::{Plan, Shape};
use crate::threads::thread_pool;
use crate::{Data, Error};

/// Keeps the half-samples' seeds apart from the trials'.
const HALF_SAMPLE_STREAM: u64 = u64::MAX;

/// What is fitted in a trial.
#[derive(Debug, Clone)]
pub(crate) enum TrialModel {
    BuiltIn(BuiltIn),
    Estimator(OwnEstimator),
}

/// Scores a run's trials, on the threads of the current rayon pool. A clone shares its data.
#[derive(Clone)]
pub struct Scorer {
    pub(crate) data: Data,
    pub(crate) plan: Arc<Plan>,
    pub(crate) model: TrialModel,
    pub(crate) shape: Shape,
    /// Which half-sample of the user's table it scores, if not the whole.
    pub(crate) repeat: Option<usize>,
    /// The number in the user's table of each row of the effective one.
    user_rows: Arc<[u32]>,
    picker: RowPicker,
}

impl Scorer {
    pub(crate) fn new(data: Data, plan: Plan, model: TrialModel) -> Result<Self, Error> {
        BuiltIn::check(&data.table, &plan)?;
        let has_classes = |outcome: &Outcome| !outcome.observations.response.classes().is_empty();
        if let (TrialModel::Estimator(own), [_, _, ..]) = (&model, &data.table.outcomes[..])
            && data.table.outcomes.iter().any(has_classes)
        {
            let allowed = "left out for several targets, unless all are numbers";
            return Err(Error::parameter("the estimator", &own.name, allowed));
        }
        if plan.repeats > 0 && data.table.rows() < 2 * MIN_ROWS {
            let allowed = format!("left out for a table of under {} rows", 2 * MIN_ROWS);
            return Err(Error::parameter("repeats", plan.repeats, allowed));
        }
        let user_rows = (0..data.table.rows() as u32).map(|row| data.given_row(row)).collect();
        let (shape, picker) = (data.table.shape(), RowPicker::default());
        Ok(Self { data, plan: Arc::new(plan), model, shape, repeat: None, user_rows, picker })
    }

    /// The scorer of a half-sample, which keeps the whole table's plan.
    pub(crate) fn half_sample(&self, repeat: usize) -> Result<Self, Error> {
        let seed = derive_seed(derive_seed(self.plan.rule.seed(), HALF_SAMPLE_STREAM), repeat as u64);
        let half = self.data.table.design().half(seed);
        let plan = self.plan.for_half_sample(derive_seed(seed, 0));
        Ok(Self { repeat: Some(repeat), ..Self::new(self.data.take(&half)?, plan, self.model.clone())? })
    }

    /// Fits a model on a trial's features and shadows and scores them, or runs scans.
    pub(crate) fn run(&self, Job { trial, scans }: &Job) -> Result<Done, Error> {
        if let Some(scans) = scans {
            return self.scan(trial, scans.clone()).map(Done::Scans);
        }
        let outcomes = self.data.table.outcomes.iter().map(|outcome| &outcome.observations);
        let scores = outcomes.map(|outcome| self.score_on(trial, Source::Table(outcome)));
        Ok(Done::Model(of_outcomes(scores.collect::<Result<_, _>>()?)))
    }

    /// Runs these scans on the whole table.
    pub(crate) fn scan(&self, trial: &Trial, scans: Range<usize>) -> Result<Vec<Evidence>, Error> {
        let table = &*self.data.table;
        let outcomes = table.outcomes.iter().map(|outcome| &outcome.observations).collect();
        self.on_rayon_threads(|| {
            Scanner::new((trial.features(), trial.seed()), (table, &self.plan), outcomes, |it| {
                &table.column(it).codes
            })?
            .gather(scans)
        })
    }

    /// Does work on the current pool's threads, or else on the plan's. The global pool would hang a forked process.
    pub(crate) fn on_rayon_threads<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        match rayon::current_thread_index() {
            Some(_) => work(),
            None => thread_pool(self.plan.threads)?.install(work),
        }
    }

    /// Whether trials that started now would each make the same costly sampler.
    pub(crate) fn lacks_sampler(&self) -> bool {
        self.picker.lacks_sampler(&self.plan)
    }

    /// Does work in a pool of the plan's threads, unless it calls an estimator, which stays on the caller's thread.
    pub(crate) fn on_own_threads<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        match self.model {
            TrialModel::BuiltIn(_) => thread_pool(self.plan.threads)?.install(work),
            TrialModel::Estimator(_) => work(),
        }
    }

    /// Fits and scores a trial's model on these rows.
    pub(crate) fn score_on(&self, trial: &Trial, source: Source) -> Result<Scores, Error> {
        let table = &*self.data.table;
        let plan_for = |needs| TrialPlan::new(trial, (table, &self.plan), source, needs, &self.picker);
        let scores = match &self.model {
            TrialModel::BuiltIn(model) => {
                let codes_of = |number: usize| match source {
                    Source::Table(_) => table.column(number).modelled(),
                    Source::Drawn { codes, .. } => &codes[number],
                };
                plan_for(model.needs(&self.plan))?.map(|plan| model.score(&self.plan, &plan, codes_of))
            }
            TrialModel::Estimator(model) => {
                let values = match source {
                    Source::Table(_) => {
                        Values { table, columns: &model.values, user_rows: Some(&self.user_rows) }
                    }
                    Source::Drawn { values, .. } => Values { table, columns: values, user_rows: None },
                };
                // The estimator runs on the caller's thread, where its language hears Ctrl-C. A sampler needs more.
                let plan = self.on_rayon_threads(|| plan_for(model.needs()))?;
                plan.map(|plan| model.score(&plan, values))
            }
        };
        scores.unwrap_or_else(|| Ok(Scores::blank(trial)))
    }
}
