//! A trial's rows, columns, shuffles and target, as plain arrays.
//!
//! Rows are numbered in two ways. A *source row* is one of the rows that the trial was given. The trial
//! works on a *pool* of those, often all, and everything else here numbers rows by their index in the pool.

use std::borrow::Cow;

use shadowsel_boruta::{Scores, SelectionError, Shadow, Trial};
use shadowsel_core::{Codes, derive_seed};
use shadowsel_resample::Design;
use shadowsel_sampling::Sample;

use super::balance::{discount, even_shares};
use super::joined::of_sets;
use super::scored_rows::RowPicker;
use crate::Error;
use crate::dataset::{Observations, Relabelled, Table};
use crate::options::Plan;

const HELD_OUT_SHARE: f64 = 0.3;

/// What a trial's seeds are for. The order fixes the seeds, so new ones go last.
pub(crate) enum Purpose {
    Pool,
    HeldOut,
    Fit,
    Sample,
    Metric,
    ColumnOrder,
    RowOrder,
}

impl Purpose {
    pub fn seed(self, trial: &Trial) -> u64 {
        derive_seed(trial.seed(), self as u64)
    }
}

/// What a kind of model asks of a plan.
#[derive(Debug, Clone, Copy)]
pub(super) struct Needs {
    /// Whether a long table is cut down to a pool.
    pub bounded_rows: bool,
    /// Whether it takes the target without the differences between strata.
    pub relabelled_target: bool,
    /// Whether its metric must be given rows that the model has not seen, if any are held out.
    pub unseen_rows: bool,
    /// Whether each tree leaves out rows of its own, so that none need be held out.
    pub has_bags: bool,
    /// Whether the classes share each of those bags evenly.
    pub balances_bags: bool,
}

/// The rows that a trial is given.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// All of the table's, with one of its outcomes.
    Table(&'a Observations),
    /// A pool that was already drawn from a table with classes of these sizes. Its columns go by their numbers.
    Drawn {
        observations: &'a Observations,
        class_sizes: &'a [f64],
        codes: &'a [Codes],
        values: &'a [Vec<f64>],
    },
}

impl Source<'_> {
    /// Those of the whole table.
    fn class_sizes(&self) -> Vec<f64> {
        match self {
            Self::Table(all) => all.class_sizes(),
            Self::Drawn { class_sizes, .. } => class_sizes.to_vec(),
        }
    }
}

/// One column of a trial's model.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ModelColumn {
    /// The table's column whose values it holds.
    pub number: usize,
    /// The shuffle that it reads them through, if it is a shadow.
    shadow: Option<Shadow>,
    /// The score that it adds to, counting the trial's features and then its shadows. A kept column has none.
    owner: Option<usize>,
}

impl ModelColumn {
    pub fn is_shadow(&self) -> bool {
        self.shadow.is_some()
    }
}

pub(super) struct TrialPlan<'a> {
    pub trial: &'a Trial,
    /// The live features' columns, the kept ones, then the shadows'.
    pub columns: Vec<ModelColumn>,
    /// The source rows in the pool, unless all are.
    pool: Option<Vec<u32>>,
    pub design: Design,
    pub target: Relabelled,
    /// The rows to fit on, unless all are.
    pub training: Option<Vec<u32>>,
    /// The rows to score, each with a factor for its weight.
    pub scored: Sample,
    /// The source rows that every shadow reads, if they share one shuffle.
    shared_shuffle: Option<Vec<u32>>,
}

impl<'a> TrialPlan<'a> {
    /// The plan, unless the rows that were drawn have nothing to teach.
    pub fn new(
        trial: &'a Trial,
        (table, plan): (&Table, &Plan),
        source: Source,
        needs: Needs,
        picker: &RowPicker,
    ) -> Result<Option<Self>, Error> {
        let columns = model_columns(trial, table)?;
        let (pool, observations) = draw_pool(trial, plan, source, needs);
        let mut target = if needs.relabelled_target {
            observations.relabel(plan.ranks_target)?
        } else {
            observations.plain()
        };
        if let Some(weights) = target.weights.as_mut().filter(|_| plan.recipe.balanced) {
            let (before, pooled) = (source.class_sizes(), observations.class_sizes());
            let bag_rows =
                plan.recipe.tree_rows.filter(|_| needs.balances_bags).unwrap_or(observations.rows());
            discount(&target.columns, weights, &before, &even_shares(bag_rows, &pooled));
        }
        let design = observations.design.clone();

        let holds_out = plan.recipe.holds_out || (needs.unseen_rows && !needs.has_bags);
        let fold = holds_out.then(|| design.split(HELD_OUT_SHARE, Purpose::HeldOut.seed(trial)));
        let training = fold.as_ref().map(|fold| fold.train().to_vec());
        let held_out = fold.as_ref().filter(|_| needs.unseen_rows).map(|fold| fold.test());
        let scored = picker.pick((table, plan), &design, held_out, Purpose::Sample.seed(trial))?;
        if !has_contrast(&target, training.as_deref()) || scored.rows().is_empty() {
            return Ok(None);
        }

        let mut made = Self { trial, columns, pool, design, target, training, scored, shared_shuffle: None };
        let shared = trial.shadows().first().filter(|_| trial.shares_one_shuffle());
        made.shared_shuffle = shared.map(|shadow| made.shuffled(shadow, &mut Vec::new()).to_vec());
        Ok(Some(made))
    }

    /// The source row that each row of a column reads, unless each reads its own. `scratch` may hold them.
    pub fn source_rows<'b>(&'b self, column: &ModelColumn, scratch: &'b mut Vec<u32>) -> Option<&'b [u32]> {
        match (&column.shadow, &self.shared_shuffle) {
            (None, _) => self.pool.as_deref(),
            (Some(_), Some(shared)) => Some(shared),
            (Some(shadow), None) => Some(self.shuffled(shadow, scratch)),
        }
    }

    /// Those that all real columns read, and those that all shadows do, where they have such in common.
    pub fn shared_rows(&self) -> [Option<&[u32]>; 2] {
        [self.pool.as_deref(), self.shared_shuffle.as_deref()]
    }

    pub fn source_row(&self, row: u32) -> u32 {
        self.pool.as_ref().map_or(row, |pool| pool[row as usize])
    }

    fn shuffled<'b>(&self, shadow: &Shadow, rows: &'b mut Vec<u32>) -> &'b [u32] {
        shadow.rows_into(&self.design, rows);
        if let Some(pool) = &self.pool {
            rows.iter_mut().for_each(|row| *row = pool[*row as usize]);
        }
        rows
    }

    /// The trial's scores, from one for each of [`Self::columns`], and perhaps such a list for each class.
    pub fn scores(&self, overall: &[f64], by_class: &[Vec<f64>]) -> Result<Scores, Error> {
        if overall.len() != self.columns.len() {
            let allowed = format!("{}, one for each column", self.columns.len());
            return Err(Error::parameter("the number of scores", overall.len(), allowed));
        }
        let features = self.trial.features().len();
        let owners = features + self.trial.shadows().len();
        let has_sets = self.columns.iter().filter(|column| column.owner.is_some()).count() != owners;
        let by_owner = |scores: &[f64]| {
            let owned = self.columns.iter().zip(scores).filter_map(|(it, &score)| Some((it.owner?, score)));
            if !has_sets {
                return owned.map(|(_, score)| score).collect();
            }
            let mut members = vec![Vec::new(); owners];
            owned.for_each(|(owner, score)| members[owner].push(score));
            of_sets(&members, features)
        };
        let details = by_class.iter().map(|scores| by_owner(scores)[..features].to_vec()).collect();
        let mut real = by_owner(overall);
        let shadows = real.split_off(features);
        Ok(Scores::new(real, shadows).with_details(details))
    }
}

pub(crate) fn model_columns(trial: &Trial, table: &Table) -> Result<Vec<ModelColumn>, Error> {
    let mut columns = Vec::new();
    let mut owner = 0;
    let mut add = |columns: &mut Vec<ModelColumn>, feature: u32, shadow: Option<Shadow>| {
        let set = table.features.get(feature as usize).ok_or(SelectionError::Foreign(trial.index()))?;
        // A constant column would only make its set look larger.
        let varying = set
            .columns
            .clone()
            .filter(|&number| set.columns.len() == 1 || !table.tested[number].codes.is_constant());
        columns.extend(varying.map(|number| ModelColumn { number, shadow, owner: Some(owner) }));
        owner += 1;
        Ok::<(), Error>(())
    };
    trial.features().iter().try_for_each(|&feature| add(&mut columns, feature, None))?;
    let kept = (table.tested.len()..).zip(&table.kept).filter(|(_, kept)| !kept.codes.is_constant());
    columns.extend(kept.map(|(number, _)| ModelColumn { number, shadow: None, owner: None }));
    trial.shadows().iter().try_for_each(|shadow| add(&mut columns, shadow.source(), Some(*shadow)))?;
    Ok(columns)
}

/// The source rows that a trial works on, unless it takes all, and their observations.
fn draw_pool<'a>(
    trial: &Trial,
    plan: &Plan,
    source: Source<'a>,
    needs: Needs,
) -> (Option<Vec<u32>>, Cow<'a, Observations>) {
    let bound = plan.recipe.pool_rows().filter(|_| needs.bounded_rows);
    match (source, bound) {
        (Source::Table(all), Some(rows)) if rows < all.rows() => {
            let pool = all.design.pool(rows, plan.recipe.balanced, Purpose::Pool.seed(trial));
            let drawn = all.take(&pool);
            (Some(pool), Cow::Owned(drawn))
        }
        (Source::Table(observations) | Source::Drawn { observations, .. }, _) => {
            (None, Cow::Borrowed(observations))
        }
    }
}

/// Whether two of the training rows have weight and differ in their target.
fn has_contrast(Relabelled { columns, weights }: &Relabelled, training: Option<&[u32]>) -> bool {
    let rows = (0..training.map_or(columns.rows(), <[u32]>::len))
        .map(|index| training.map_or(index, |rows| rows[index] as usize))
        .filter(|&row| weights.as_ref().is_none_or(|weights| weights[row] > 0.0));
    let mut values = rows.map(|row| crate::dataset::target_number(columns, row));
    values.next().is_some_and(|first| values.any(|value| value != first))
}
