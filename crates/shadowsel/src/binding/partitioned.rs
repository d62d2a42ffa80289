//! A selection on a table that lies in partitions. The run's own data is a sample that stands for that table.

use shadowsel_boruta::{Scores, Trial};
use shadowsel_scan::Sums;

use super::partitions::{DrawnRows, PartitionDraw, Partitions, Pool};
use crate::evidence::Scanner;
use crate::trial::{Done, Job, Purpose, Scorer, Source, model_columns};
use crate::{Data, DataBuilder, Error};

/// The data of a sample from a table of so many rows. Its owner has cleared it of rows without weight, and numbers
/// those that remain. Its groups and strata are not checked, since it may lack by chance what the table has.
pub fn build_sample(sample: DataBuilder, rows: usize) -> Result<Data, Error> {
    sample.build_with(
        |_| None,
        |table| {
            (table.represented_rows, table.row_names) = (rows, None);
            Ok(())
        },
    )
}

/// Scores each trial on rows that are gathered for it.
#[derive(Clone)]
pub struct PartitionedScorer {
    scorer: Scorer,
    partitions: Partitions,
    pool_rows: usize,
}

impl PartitionedScorer {
    /// `None` if the plan sets no bound on the rows of a trial.
    pub fn new(scorer: Scorer, partitions: Partitions) -> Option<Self> {
        scorer.plan.recipe.pool_rows().map(|pool_rows| Self { scorer, partitions, pool_rows })
    }

    /// What to gather for a job: the ascending numbers of the columns, and for each part of the table each partition's
    /// rows. The job [runs](Self::run) on the first part, and needs the [sums](Self::sums) of any others.
    pub fn draw(&self, Job { trial, scans }: &Job) -> Result<(Vec<usize>, Vec<Vec<PartitionDraw>>), Error> {
        let (sample, balanced) = (&self.scorer.data.table, self.scorer.plan.recipe.balanced);
        let mut columns: Vec<usize> = model_columns(trial, sample)?.iter().map(|it| it.number).collect();
        columns.sort_unstable();
        columns.dedup();
        let Some(scans) = scans else {
            return Ok((
                columns,
                vec![self.partitions.pool(sample, self.pool_rows, balanced, Purpose::Pool.seed(trial))],
            ));
        };
        let mut parts = self.partitions.scan_parts(sample, trial.seed());
        // Only the first scan, of columns alone, reads every row.
        parts.truncate(if scans.start == 0 { parts.len() } else { 1 });
        Ok((columns, parts))
    }

    /// The sums of one of those parts, other than the first.
    pub fn sums(&self, job: &Job, part: usize, drawn: DrawnRows) -> Result<Sums, Error> {
        self.scan(&job.trial, drawn, |scanner| scanner.sums(part))
    }

    /// Runs a job on its first part, with the total of the others' sums.
    pub fn run(&self, job: &Job, drawn: DrawnRows, other_rows: Option<Sums>) -> Result<Done, Error> {
        let Some(scans) = job.scans.clone() else { return self.score(&job.trial, drawn).map(Done::Model) };
        let gather = |mut scanner: Scanner| {
            scanner.other_rows = other_rows;
            scanner.gather(scans)
        };
        self.scan(&job.trial, drawn, gather).map(Done::Scans)
    }

    fn score(&self, trial: &Trial, drawn: DrawnRows) -> Result<Scores, Error> {
        if drawn.y.is_empty() {
            return Ok(Scores::blank(trial));
        }
        let Pool { codes, values, observations } = self.pool(trial, drawn)?;
        let class_sizes = self.partitions.class_sizes();
        let source = Source::Drawn {
            observations: &observations,
            class_sizes: &class_sizes,
            codes: &codes,
            values: &values,
        };
        self.scorer.on_own_threads(|| self.scorer.score_on(trial, source))
    }

    fn pool(&self, trial: &Trial, drawn: DrawnRows) -> Result<Pool, Error> {
        Pool::new(drawn, &self.scorer.data.table, Purpose::RowOrder.seed(trial))
    }

    fn scan<T: Send>(
        &self,
        trial: &Trial,
        drawn: DrawnRows,
        work: impl FnOnce(Scanner) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let (sample, plan) = (&*self.scorer.data.table, &*self.scorer.plan);
        let pool = self.pool(trial, drawn)?.with_codes(sample);
        self.scorer.on_rayon_threads(|| {
            work(Scanner::new(
                (trial.features(), trial.seed()),
                (sample, plan),
                vec![&pool.observations],
                |it| &pool.codes[it],
            )?)
        })
    }
}
