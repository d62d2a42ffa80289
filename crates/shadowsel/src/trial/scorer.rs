use std::sync::Arc;

use shadowsel_boruta::{Evidence, ImportanceSource, Scores, Trial};
use shadowsel_core::{Codes, derive_seed};
use shadowsel_sampling::Sample;

use super::built_in::BuiltIn;
use super::estimator::{OwnEstimator, Values};
use super::joined::of_outcomes;
use super::partitions::{DrawnRows, PartitionDraw, Partitions, Pool};
use super::plan::{Purpose, Source, TrialPlan, model_columns};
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
pub(crate) enum Model {
    BuiltIn(BuiltIn),
    Estimator(OwnEstimator),
}

/// Scores a run's trials, on the threads of the current rayon pool. A clone shares its data.
#[derive(Clone)]
pub struct Scorer {
    pub(crate) data: Data,
    pub(crate) plan: Arc<Plan>,
    pub(crate) model: Model,
    pub(crate) shape: Shape,
    /// Which half-sample of the user's table it scores, if not the whole.
    pub(crate) repeat: Option<usize>,
    /// The number in the user's table of each row of the effective one.
    user_rows: Arc<[u32]>,
    picker: RowPicker,
}

impl Scorer {
    pub(crate) fn new(data: Data, plan: Plan, model: Model) -> Result<Self, Error> {
        BuiltIn::check(&data.table, &plan)?;
        let has_classes = |outcome: &Outcome| !outcome.observations.response.classes().is_empty();
        if let (Model::Estimator(own), [_, _, ..]) = (&model, &data.table.outcomes[..])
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

    /// The scorer of a half-sample, which keeps the whole table's plan, and its rows as the caller numbers them.
    pub(crate) fn half_sample(&self, repeat: usize) -> Result<(Vec<u32>, Self), Error> {
        let seed = derive_seed(derive_seed(self.plan.rule.seed(), HALF_SAMPLE_STREAM), repeat as u64);
        let half = self.data.table.design().half(seed);
        let rows = self.data.given_rows(&half);
        let plan = self.plan.for_half_sample(derive_seed(seed, 0))?;
        let scorer = Self::new(self.data.subset_rows(&rows)?, plan, self.model.clone())?;
        let user_rows = half.iter().map(|&row| self.user_rows[row as usize]).collect();
        Ok((rows, Self { repeat: Some(repeat), user_rows, ..scorer }))
    }

    /// Fits a model on the trial's features and shadows, and scores them. If the trial
    /// [wants evidence](Trial::wants_evidence), this also runs the scans.
    pub fn score(&self, trial: &Trial) -> Result<Scores, Error> {
        let outcomes = self.data.table.outcomes.iter().map(|outcome| &outcome.observations);
        let scores = outcomes.map(|outcome| self.score_on(trial, Source::Table(outcome), None));
        let scores = of_outcomes(scores.collect::<Result<_, _>>()?);
        if !trial.wants_evidence() {
            return Ok(scores);
        }
        Ok(scores.with_evidence(self.scan(trial)?))
    }

    /// Runs the scans on the whole table.
    pub(crate) fn scan(&self, trial: &Trial) -> Result<Vec<Evidence>, Error> {
        let table = &*self.data.table;
        let outcomes = table.outcomes.iter().map(|outcome| &outcome.observations).collect();
        self.on_rayon_threads(|| {
            Scanner::new(trial, (table, &self.plan), outcomes, |it| &table.column(it).codes)?.gather(None)
        })
    }

    /// Does work on the current pool's threads, or else on the plan's. The global pool would hang a forked process.
    fn on_rayon_threads<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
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
            Model::BuiltIn(_) => thread_pool(self.plan.threads)?.install(work),
            Model::Estimator(_) => work(),
        }
    }

    /// The rows to score in a trial that the caller fits, from among the ascending `held_out` if given.
    pub fn scored_rows(&self, trial: &Trial, held_out: Option<&[u32]>) -> Result<Sample, Error> {
        let (data, seed) = (&self.data, Purpose::Sample.seed(trial));
        let held_out: Option<Vec<u32>> =
            held_out.map(|rows| rows.iter().filter_map(|&row| data.effective_row(row)).collect());
        let sample =
            self.picker.pick((&data.table, &self.plan), data.table.design(), held_out.as_deref(), seed)?;
        let rows = data.given_rows(sample.rows());
        Ok(match sample.weights() {
            Some(weights) => Sample::weighted(rows.into_iter().zip(weights.iter().copied()).collect()),
            None => Sample::new(rows),
        })
    }

    /// The most rows that a trial works on, if there is a bound, and whether classes share them evenly.
    #[doc(hidden)]
    pub fn pool_bound(&self) -> Option<(usize, bool)> {
        self.plan.recipe.pool_rows().map(|rows| (rows, self.plan.recipe.balanced))
    }

    /// Each partition's part of a trial's pool, unless trials have no bound on their rows.
    pub(crate) fn partition_draws(
        &self,
        trial: &Trial,
        partitions: &Partitions,
    ) -> Option<Vec<PartitionDraw>> {
        let (rows, balanced) = self.pool_bound()?;
        Some(partitions.pool(&self.data.table, rows, balanced, Purpose::Pool.seed(trial)))
    }

    /// The ascending numbers of the columns that a trial reads.
    pub(crate) fn columns_of(&self, trial: &Trial) -> Result<Vec<usize>, Error> {
        let mut numbers: Vec<usize> =
            model_columns(trial, &self.data.table)?.iter().map(|it| it.number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }

    pub(crate) fn score_drawn(
        &self,
        trial: &Trial,
        partitions: &Partitions,
        drawn: DrawnRows,
    ) -> Result<Scores, Error> {
        if drawn.y.is_empty() {
            return Ok(Scores::blank(trial));
        }
        let pool = Pool::new(drawn, &self.data.table, Purpose::RowOrder.seed(trial))?;
        let source =
            Source::Drawn { observations: &pool.observations, class_sizes: &partitions.class_sizes() };
        self.score_on(trial, source, Some(&pool))
    }

    /// Does work with a scanner of rows that were drawn from partitions.
    pub(crate) fn scan_drawn<T: Send>(
        &self,
        trial: &Trial,
        drawn: DrawnRows,
        work: impl FnOnce(&Scanner) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let table = &*self.data.table;
        let pool = Pool::new(drawn, table, Purpose::RowOrder.seed(trial))?.with_codes(table);
        self.on_rayon_threads(|| {
            work(&Scanner::new(trial, (table, &self.plan), vec![&pool.observations], |it| &pool.codes[it])?)
        })
    }

    fn score_on(&self, trial: &Trial, source: Source, pool: Option<&Pool>) -> Result<Scores, Error> {
        let table = &*self.data.table;
        let plan_for = |needs| TrialPlan::new(trial, (table, &self.plan), source, needs, &self.picker);
        let scores = match &self.model {
            Model::BuiltIn(model) => {
                let codes_of = |number: usize| -> &Codes {
                    pool.map_or(table.column(number).modelled(), |pool| &pool.codes[number])
                };
                plan_for(model.needs(&self.plan))?.map(|plan| model.score(&self.plan, &plan, codes_of))
            }
            Model::Estimator(model) => {
                let values = match pool {
                    Some(pool) => Values { table, columns: &pool.values, user_rows: None },
                    None => Values { table, columns: &model.values, user_rows: Some(&self.user_rows) },
                };
                // The estimator runs on the caller's thread, where its language hears Ctrl-C. A sampler needs more.
                let plan = self.on_rayon_threads(|| plan_for(model.needs()))?;
                plan.map(|plan| model.score(&plan, values))
            }
        };
        let scores = scores.unwrap_or_else(|| Ok(Scores::blank(trial)))?;
        Ok(if self.plan.z_scores { standardised(scores) } else { scores })
    }
}

impl ImportanceSource for Scorer {
    type Error = Error;

    fn score(&mut self, trial: &Trial) -> Result<Scores, Error> {
        Self::score(self, trial)
    }
}

/// Features and shadows share one mean and deviation, so the hits stay as they were.
fn standardised(scores: Scores) -> Scores {
    let (real, shadows, _) = scores.into_parts();
    let (all, count) = (|| real.iter().chain(&shadows), (real.len() + shadows.len()) as f64);
    let mean = all().sum::<f64>() / count;
    let deviation = (all().map(|score| (score - mean).powi(2)).sum::<f64>() / count).sqrt();
    let z_score = |score: &f64| (score - mean) / if deviation == 0.0 { 1.0 } else { deviation };
    Scores::new(real.iter().map(z_score).collect(), shadows.iter().map(z_score).collect())
}
