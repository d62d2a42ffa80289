//! smartcore's random forest as a [`Learner`].

mod nodes;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use shadowsel_core::{Ensemble, Fitted, RowSet, Training, derive_seed};
use shadowsel_resample::{Design, Draw};
use smartcore::ensemble::random_forest_classifier::{
    RandomForestClassifier, RandomForestClassifierParameters,
};
use smartcore::ensemble::random_forest_regressor::{RandomForestRegressor, RandomForestRegressorParameters};
use smartcore::linalg::basic::matrix::DenseMatrix;

use self::nodes::{Reading, SubForest, failure};
use crate::learner::{FitError, Learner, MAX_TREE_ROWS, MAX_TREES, check_count, check_design};

/// smartcore has no threads, so it fits sub-forests of this size side by side.
const TREES_TOGETHER: usize = 4;

type Classifier = RandomForestClassifier<f32, u32, DenseMatrix<f32>, Vec<u32>>;
type Regressor = RandomForestRegressor<f32, f64, DenseMatrix<f32>, Vec<f64>>;

/// The settings of smartcore's random forest. It is far slower than [`Forest`](crate::Forest).
///
/// A classifier's outputs are shares of the trees' votes. A missing value takes its column's median or
/// commonest level, and levels are split in the order of their codes. Row weights are refused.
#[derive(Debug, Clone, PartialEq)]
pub struct Smartcore {
    trees: usize,
    max_depth: usize,
    min_leaf: usize,
    mtry: Option<usize>,
    tree_rows: Option<usize>,
    balanced: bool,
}

impl Default for Smartcore {
    /// 100 full trees, each on a bootstrap of the rows and trying √columns features at a split.
    fn default() -> Self {
        Self { trees: 100, max_depth: usize::MAX, min_leaf: 1, mtry: None, tree_rows: None, balanced: false }
    }
}

impl Smartcore {
    /// The number of trees, as in [`Forest::with_trees`](crate::Forest::with_trees).
    pub fn with_trees(self, trees: usize) -> Self {
        Self { trees, ..self }
    }

    /// The depth, counted as in [`Forest::with_max_depth`](crate::Forest::with_max_depth).
    pub fn with_max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// The fewest draws in a leaf.
    pub fn with_min_leaf(self, min_leaf: usize) -> Self {
        Self { min_leaf, ..self }
    }

    /// The number of features tried at a split.
    pub fn with_mtry(self, mtry: usize) -> Self {
        Self { mtry: Some(mtry), ..self }
    }

    /// The most rows that a tree's bootstrap is drawn from.
    pub fn with_tree_rows(self, rows: usize) -> Self {
        Self { tree_rows: Some(rows), ..self }
    }

    /// Whether those rows are shared among the classes as evenly as their sizes allow.
    pub fn with_balanced_bags(self, balanced: bool) -> Self {
        Self { balanced, ..self }
    }

    fn check(&self, data: &Training) -> Result<(), FitError> {
        check_count("trees", self.trees, MAX_TREES)?;
        check_count("tree-rows", self.tree_rows.unwrap_or(1), MAX_TREE_ROWS)?;
        let unbounded =
            [("max-depth", self.max_depth), ("min-leaf", self.min_leaf), ("mtry", self.mtry.unwrap_or(1))];
        unbounded.into_iter().try_for_each(|(name, count)| check_count(name, count, usize::MAX))?;
        if data.weights().is_none() {
            return Ok(());
        }
        let allowed = "another one when rows have weights".to_owned();
        Err(FitError::Parameter { name: "learner", given: "smartcore".to_owned(), allowed })
    }

    /// Fits a sub-forest on these rows.
    fn sub_forest(
        &self,
        reading: &Reading,
        rows: &[u32],
        trees: usize,
        seed: u64,
    ) -> Result<SubForest, FitError> {
        let (x, columns) = (reading.matrix(rows)?, reading.data.columns().len());
        let m = Some(self.mtry.unwrap_or(columns.isqrt()).min(columns));
        // smartcore counts the leaves as a level.
        let max_depth = u16::try_from(self.max_depth.saturating_add(1)).ok();
        let (min_samples_leaf, min_samples_split, keep_samples) = (self.min_leaf.min(rows.len()), 2, true);
        let target = reading.data.target().take(rows);
        match target.labels() {
            // smartcore refuses a single class.
            Some(labels) if labels.iter().all(|&label| label == labels[0]) => {
                Ok(SubForest::constant(labels[0], trees, rows.len()))
            }
            Some(labels) => {
                let parameters = RandomForestClassifierParameters {
                    max_depth,
                    min_samples_leaf,
                    n_trees: trees as u16,
                    m,
                    keep_samples,
                    seed,
                    ..Default::default()
                };
                SubForest::read(&Classifier::fit(&x, &labels.to_vec(), parameters).map_err(failure)?)
            }
            None => {
                let y = (0..rows.len()).map(|row| target.value(row, 0) - reading.origin).collect();
                let parameters = RandomForestRegressorParameters {
                    max_depth,
                    min_samples_leaf,
                    min_samples_split,
                    n_trees: trees,
                    m,
                    keep_samples,
                    seed,
                };
                SubForest::read(&Regressor::fit(&x, &y, parameters).map_err(failure)?)
            }
        }
    }
}

impl Learner for Smartcore {
    fn fit(&self, data: &Training, design: &Design, seed: u64) -> Result<Fitted, FitError> {
        self.check(data)?;
        check_design(data, design)?;
        // smartcore's bootstrap knows no groups, so whole groups are kept from it, and only they count as unseen.
        let is_grouped = design.units() < design.rows();
        let tree_rows = self.tree_rows.unwrap_or(data.rows()).min(data.rows());
        let draw = if is_grouped { Draw::with_replacement } else { Draw::without_replacement }(tree_rows);
        let draw = if self.balanced { draw.balanced() } else { draw };

        let reading = Reading::new(*data, self.trees);
        let fit_some = |first: usize| {
            let seed = derive_seed(seed, first as u64);
            let offered = design.bag(draw, derive_seed(seed, 0));
            let sub_forest =
                self.sub_forest(&reading, offered.rows(), TREES_TOGETHER.min(self.trees - first), seed)?;
            let with_bag = |(tree, drawn): (_, Vec<u32>)| {
                (tree, RowSet::new(if is_grouped { offered.rows() } else { &drawn }))
            };
            Ok(reading.trees(&sub_forest, offered.rows())?.into_iter().map(with_bag).collect())
        };
        let sub_forests: Result<Vec<Vec<_>>, FitError> =
            (0..self.trees).into_par_iter().step_by(TREES_TOGETHER).map(fit_some).collect();
        let (trees, bags): (Vec<_>, Vec<_>) = sub_forests?.into_iter().flatten().unzip();

        let mut ensemble =
            Ensemble::new(data.columns().len(), vec![reading.origin; data.target().outputs()])?;
        trees.into_iter().try_for_each(|tree| ensemble.push(tree, 0))?;
        Ok(Fitted::new(ensemble).with_bags(bags))
    }

    fn has_bags(&self) -> bool {
        true
    }
}
