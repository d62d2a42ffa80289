//! A selection on a table that lies in partitions. The run's own data is a sample that stands for that table.

use shadowsel_boruta::{Scores, Trial};
use shadowsel_scan::Sums;

use super::partitions::{DrawnRows, PartitionDraw, Partitions, Pool};
use crate::evidence::Scanner;
use crate::trial::{Purpose, Scorer, Source, model_columns};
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

    /// What to gather for a trial: the ascending numbers of the columns, and each partition's rows.
    pub fn draw(&self, trial: &Trial) -> Result<(Vec<usize>, Vec<PartitionDraw>), Error> {
        let (sample, balanced) = (&self.scorer.data.table, self.scorer.plan.recipe.balanced);
        let mut columns: Vec<usize> = model_columns(trial, sample)?.iter().map(|it| it.number).collect();
        columns.sort_unstable();
        columns.dedup();
        Ok((columns, self.partitions.pool(sample, self.pool_rows, balanced, Purpose::Pool.seed(trial))))
    }

    /// Scores a trial on what was gathered.
    pub fn score(&self, trial: &Trial, drawn: DrawnRows) -> Result<Scores, Error> {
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

    /// What to gather for the scans, if the trial wants them: for each part of the table, each partition's rows.
    /// They need the same columns as the trial.
    pub fn scan_parts(&self, trial: &Trial) -> Vec<Vec<PartitionDraw>> {
        match trial.wants_evidence() {
            true => self.partitions.scan_parts(&self.scorer.data.table, trial.seed()),
            false => Vec::new(),
        }
    }

    /// The sums of one of those parts, other than the first.
    pub fn sums(&self, trial: &Trial, part: usize, drawn: DrawnRows) -> Result<Sums, Error> {
        self.scan(trial, drawn, |scanner| scanner.sums(part))
    }

    /// The trial's scores with the scans' evidence, from the first part and the total of any others' sums.
    pub fn with_evidence(
        &self,
        trial: &Trial,
        scores: Scores,
        first: DrawnRows,
        others: Option<Sums>,
    ) -> Result<Scores, Error> {
        Ok(scores.with_evidence(self.scan(trial, first, |scanner| scanner.gather(others))?))
    }

    fn pool(&self, trial: &Trial, drawn: DrawnRows) -> Result<Pool, Error> {
        Pool::new(drawn, &self.scorer.data.table, Purpose::RowOrder.seed(trial))
    }

    fn scan<T: Send>(
        &self,
        trial: &Trial,
        drawn: DrawnRows,
        work: impl FnOnce(&Scanner) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let (sample, plan) = (&*self.scorer.data.table, &*self.scorer.plan);
        let pool = self.pool(trial, drawn)?.with_codes(sample);
        self.scorer.on_rayon_threads(|| {
            work(&Scanner::new(
                (trial.features(), trial.seed()),
                (sample, plan),
                vec![&pool.observations],
                |it| &pool.codes[it],
            )?)
        })
    }
}
