use super::folds::Folds;
use crate::threads::cancellable;
use crate::{Data, Error, Observer, Role, ScoreChoice};

/// Five-fold cross-validation of an ordinary random forest.
///
/// Folds respect the table's classes, groups and strata; with blocks, each tests later rows on a model of
/// earlier ones. Weights count in fitting and in scoring, and kept columns are in every model. A long table is
/// scored on a sample of at most 20,000 rows. A cancelled call returns [`Error::Cancelled`].
///
/// ```
/// use shadowsel::{Column, CrossValidation, Data, ScoreChoice, ndarray::Array2};
///
/// let x = Array2::from_shape_fn((200, 2), |(row, column)| ((row * row * (column + 3)) as f64).sin());
/// let data = Data::builder("y", Column::Numbers(x.column(1).to_vec())).matrix(x.view(), ["a", "b"]).build()?;
/// assert!(CrossValidation::new().score(ScoreChoice::R2).evaluate(&data, &["b"], &())? > 0.95);
/// # Ok::<(), shadowsel::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct CrossValidation {
    score: Option<ScoreChoice>,
    seed: u64,
    threads: Option<usize>,
}

impl CrossValidation {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The measure. Default: log-loss for classes, RMSE for numbers, Harrell's C for survival, and R² for
    /// several targets.
    pub fn score(self, score: impl Into<Option<ScoreChoice>>) -> Self {
        Self { score: score.into(), ..self }
    }

    /// The seed of the folds and the forests. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The number of threads, which never changes the result. Default: one for each core.
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// The score of these features. It is optimistic if they were selected on the same rows.
    pub fn evaluate(
        &self,
        data: &Data,
        features: &[impl AsRef<str>],
        observer: &dyn Observer,
    ) -> Result<f64, Error> {
        let (folds, columns) = (self.folds(data)?, data.table.kept_and(features)?);
        cancellable(self.threads, observer, |cancellation| folds.evaluate(&columns, cancellation))
    }

    /// The score of a way to select, on the folds of [`Self::evaluate`]. `select` gets each fold's
    /// training rows, as a table and by number, and names the features for that fold's model.
    pub fn evaluate_selection<E: From<Error>>(
        &self,
        data: &Data,
        mut select: impl FnMut(&Data, &[u32]) -> Result<Vec<String>, E>,
        observer: &dyn Observer,
    ) -> Result<f64, E> {
        let folds = self.folds(data)?;
        let mut columns = Vec::new();
        for rows in folds.training_rows() {
            if observer.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            let given = data.given_rows(rows);
            // A fold may hold only some of the rows that a count stands for.
            let part =
                if data.table.roles.has(Role::Counts) { data.take(rows) } else { data.subset_rows(&given) };
            columns.push(data.table.kept_and(&select(&part?, &given)?)?);
        }
        let held_out =
            cancellable(self.threads, observer, |stop| folds.held_out(|fold| &columns[fold], stop))?;
        Ok(folds.score_of(folds.score, &held_out))
    }

    fn folds(&self, data: &Data) -> Result<Folds, Error> {
        Folds::new(data, self.score, self.seed)
    }
}
