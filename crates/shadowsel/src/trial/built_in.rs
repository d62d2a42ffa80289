//! Carries out a trial with a learner and a metric that read byte codes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;
use shadowsel_boruta::Scores;
use shadowsel_core::sparse::RowMap;
use shadowsel_core::{Codes, Fitted, Target, Training};
use shadowsel_forest::{Boosting, Forest, Learner};
use shadowsel_importance::{Gain, MeanAbsShap, Metric, OobShap, Permutation, ScoredRows, SplitCount};
use shadowsel_resample::Design;

use super::plan::{ModelColumn, Needs, Purpose, TrialPlan};
use crate::dataset::Table;
use crate::options::{Plan, Recipe};
use crate::{Cuts, Error, ImportanceChoice, LearnerChoice, Role};

/// A tree on fewer groups or blocks can learn next to nothing from a column that is constant within them.
const FEWEST_UNITS_A_TREE: usize = 8;

/// The plan's learner and metric, unless a caller has given their own.
#[derive(Clone, Default)]
pub(crate) struct BuiltIn {
    pub learner: Option<Arc<dyn Learner>>,
    pub metric: Option<Arc<dyn Metric>>,
}

impl fmt::Debug for BuiltIn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "own learner: {}, own metric: {}", self.learner.is_some(), self.metric.is_some())
    }
}

impl BuiltIn {
    /// Refuses, before any trial runs, what smartcore cannot do.
    pub fn check(table: &Table, plan: &Plan) -> Result<(), Error> {
        if plan.own.learner.is_some() || plan.learner != LearnerChoice::Smartcore {
            return Ok(());
        }
        let has_classes = table.outcomes.iter().any(|it| !it.observations.response.classes().is_empty());
        let has_balanced_strata = table.roles.has(Role::Strata) && has_classes;
        let obstacles = [
            (table.observations().weights.is_some(), "when rows have weights"),
            (table.event.is_some(), "for survival, where rows are weighted by their time at risk"),
            (has_balanced_strata, "for classes with strata, which are balanced by row weights"),
            (plan.recipe.cuts != Cuts::All, "for random cuts"),
        ];
        let Some((_, reason)) = obstacles.into_iter().find(|&(present, _)| present) else { return Ok(()) };
        Err(Error::parameter("learner", plan.learner, format!("another one, such as forest, {reason}")))
    }

    pub(super) fn needs(&self, plan: &Plan) -> Needs {
        Needs {
            bounded_rows: true,
            relabelled_target: true,
            unseen_rows: self.metric(&plan.recipe).needs_unseen_rows(),
            has_bags: self.learner(plan.learner, &plan.recipe, 1).has_bags(),
            balances_bags: self.learner.is_none() && plan.learner != LearnerChoice::Boosting,
        }
    }

    /// `codes_of` gives a column's codes in the source rows.
    pub(super) fn score<'a>(
        &self,
        plan: &Plan,
        trial: &TrialPlan,
        codes_of: impl Fn(usize) -> &'a Codes + Sync,
    ) -> Result<Scores, Error> {
        let shared = trial.shared_rows().map(|rows| rows.map(RowMap::new));
        let read = |scratch: &mut Vec<u32>, column: &ModelColumn| {
            let codes = codes_of(column.number);
            match &shared[usize::from(column.is_shadow())] {
                Some(map) => Cow::Owned(codes.take_by(map)),
                None => trial
                    .source_rows(column, scratch)
                    .map_or(Cow::Borrowed(codes), |it| Cow::Owned(codes.take(it))),
            }
        };
        let columns: Vec<Cow<Codes>> = trial.columns.par_iter().map_init(Vec::new, read).collect();
        let columns: Vec<&Codes> = columns.iter().map(|codes| &**codes).collect();
        let (target, weights) = (&trial.target.columns, trial.target.weights.as_deref());

        let seed = Purpose::Fit.seed(trial.trial);
        let fitted = match &trial.training {
            None => self.fit(plan, &columns, target, weights, &trial.design, seed)?,
            Some(rows) => {
                let part: Vec<Codes> = columns.par_iter().map(|codes| codes.take(rows)).collect();
                let weights = weights.map(|all| Vec::from_iter(rows.iter().map(|&row| all[row as usize])));
                let (part, design) = (Vec::from_iter(&part), trial.design.subset(rows));
                // Bags number the training rows, which are not the rows that are scored.
                self.fit(plan, &part, &target.take(rows), weights.as_deref(), &design, seed)?
                    .with_bags(Vec::new())
            }
        };

        let (data, scored) = (Training::new(&columns, target, weights)?, &trial.scored);
        let scored = ScoredRows::new(data, &trial.design, scored.rows().to_vec(), scored.weights())?;
        let importance =
            self.metric(&plan.recipe).importance(&fitted, &scored, Purpose::Metric.seed(trial.trial))?;
        let mut scores = importance.scores().to_vec();
        if fitted.ensemble().trees().len() == 1 {
            credit_twins(&mut scores, &columns);
        }
        trial.scores(&scores, importance.by_class())
    }

    fn fit(
        &self,
        plan: &Plan,
        columns: &[&Codes],
        target: &Target,
        weights: Option<&[f64]>,
        design: &Design,
        seed: u64,
    ) -> Result<Fitted, Error> {
        let tree_rows = plan.recipe.tree_rows.map(|rows| rows.max(rows_in_fewest_units(design)));
        let learner = self.learner(plan.learner, &Recipe { tree_rows, ..plan.recipe }, columns.len());
        Ok(learner.fit(&Training::new(columns, target, weights)?, design, seed)?.reading_codes())
    }

    /// The learner for a model of this many columns.
    fn learner(&self, choice: LearnerChoice, recipe: &Recipe, columns: usize) -> Arc<dyn Learner> {
        if let Some(own) = &self.learner {
            return Arc::clone(own);
        }
        let Recipe { min_leaf, min_split, balanced, .. } = *recipe;
        let (trees, mtry) = (recipe.tree_count(columns), recipe.mtry.of(columns).max(1));
        let (max_depth, cuts) = (recipe.max_depth.unwrap_or(usize::MAX), recipe.cuts.count());
        let tree_rows = recipe.tree_rows.into_iter();
        let forest = match choice {
            LearnerChoice::Forest => Forest::random(),
            LearnerChoice::ExtraTrees => Forest::extra_trees(),
            LearnerChoice::Tree => Forest::single_tree(),
            #[cfg(feature = "smartcore")]
            LearnerChoice::Smartcore => {
                use shadowsel_forest::Smartcore;
                let forest = Smartcore::default().with_trees(trees).with_max_depth(max_depth).with_mtry(mtry);
                let forest = forest.with_min_leaf(min_leaf).with_balanced_bags(balanced);
                return Arc::new(tree_rows.fold(forest, Smartcore::with_tree_rows));
            }
            #[cfg(not(feature = "smartcore"))]
            LearnerChoice::Smartcore => unreachable!("refused when the plan was made"),
            LearnerChoice::Boosting => {
                let boosting = Boosting::default().with_rounds(trees).with_max_depth(max_depth);
                let boosting = boosting.with_min_leaf(min_leaf).with_cuts(cuts).with_mtry(mtry);
                return Arc::new(tree_rows.fold(boosting, Boosting::with_tree_rows));
            }
        };
        let forest =
            forest.with_trees(trees).with_max_depth(max_depth).with_min_leaf(min_leaf).with_mtry(mtry);
        let forest = forest.with_cuts(cuts).with_min_split(min_split).with_balanced_bags(balanced);
        Arc::new(tree_rows.fold(forest, Forest::with_tree_rows))
    }

    fn metric(&self, recipe: &Recipe) -> Arc<dyn Metric> {
        if let Some(own) = &self.metric {
            return Arc::clone(own);
        }
        match recipe.importance {
            ImportanceChoice::Auto | ImportanceChoice::Shap => Arc::new(MeanAbsShap),
            ImportanceChoice::OobShap => Arc::new(OobShap),
            ImportanceChoice::Gain => Arc::new(Gain),
            ImportanceChoice::SplitCount => Arc::new(SplitCount),
            ImportanceChoice::Permutation if recipe.standardised => Arc::new(Permutation::standardised()),
            ImportanceChoice::Permutation => Arc::new(Permutation::default()),
        }
    }
}

/// Gives columns with the same codes the best of their scores. A lone tree takes one of them at random, so each would
/// otherwise earn half of the hits, and both be rejected. In a forest, both score in every trial.
fn credit_twins(scores: &mut [f64], columns: &[&Codes]) {
    let cells: Vec<_> = columns.iter().map(|codes| codes.to_dense()).collect();
    let mut best = HashMap::new();
    for (cells, &score) in cells.iter().zip(&*scores) {
        best.entry(cells).and_modify(|best: &mut f64| *best = best.max(score)).or_insert(score);
    }
    scores.iter_mut().zip(&cells).for_each(|(score, cells)| *score = best[cells]);
}

/// Bags draw whole groups or blocks, so a tree needs this many rows to see several, or half of very few.
fn rows_in_fewest_units(design: &Design) -> usize {
    let (rows, units) = (design.rows(), design.units());
    if units == rows { 0 } else { rows * FEWEST_UNITS_A_TREE.min(units / 2) / units }
}
