use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;
use shadowsel_core::{Ensemble, Fitted, RowSet, Training, derive_seed};
use shadowsel_resample::{Design, Draw};

use crate::grow::{Bag, Grower, Response};
use crate::growth::Growth;
use crate::layout::Layout;
use crate::learner::{FitError, Learner, MAX_TREE_ROWS, MAX_TREES, check_count, check_design};

/// The settings of a random forest, of extra trees or of a single tree. Trees are grown in full unless limited.
#[derive(Debug, Clone, PartialEq)]
pub struct Forest {
    trees: usize,
    max_depth: Option<usize>,
    min_leaf: usize,
    min_split: usize,
    mtry: Option<usize>,
    tree_rows: Option<usize>,
    bootstrap: bool,
    balanced: bool,
    cuts: Option<usize>,
}

impl Forest {
    /// 100 trees, each on a bootstrap of the rows and trying √columns features at a split.
    pub fn random() -> Self {
        Self {
            trees: 100,
            max_depth: None,
            min_leaf: 1,
            min_split: 2,
            mtry: None,
            tree_rows: None,
            bootstrap: true,
            balanced: false,
            cuts: None,
        }
    }

    /// 100 trees on all rows, each trying one random threshold of √columns features at a split.
    pub fn extra_trees() -> Self {
        Self { bootstrap: false, cuts: Some(1), ..Self::random() }
    }

    /// One tree on all rows that tries every feature at every split.
    pub fn single_tree() -> Self {
        Self { trees: 1, mtry: Some(usize::MAX), bootstrap: false, ..Self::random() }
    }

    /// The number of trees.
    pub fn with_trees(self, trees: usize) -> Self {
        Self { trees, ..self }
    }

    /// The most splits on a path from the root to a leaf.
    pub fn with_max_depth(self, depth: usize) -> Self {
        Self { max_depth: Some(depth), ..self }
    }

    /// The fewest rows in a leaf. A row that was drawn twice counts twice.
    pub fn with_min_leaf(self, min_leaf: usize) -> Self {
        Self { min_leaf, ..self }
    }

    /// The fewest rows in a node that is split.
    pub fn with_min_split(self, min_split: usize) -> Self {
        Self { min_split, ..self }
    }

    /// The number of features tried at a split.
    pub fn with_mtry(self, mtry: usize) -> Self {
        Self { mtry: Some(mtry), ..self }
    }

    /// Tries this many thresholds of a feature, from 1 to 63, spread over the node's range from a
    /// random start. `None` tries them all. Few are faster, and favour no column for its many values.
    pub fn with_cuts(self, cuts: Option<usize>) -> Self {
        Self { cuts, ..self }
    }

    /// The number of rows drawn for a tree. By default, as many as the table has.
    pub fn with_tree_rows(self, rows: usize) -> Self {
        Self { tree_rows: Some(rows), ..self }
    }

    /// Whether a tree's rows are shared among the design's classes as evenly as their sizes allow.
    /// A rare class is then seen more, and predicted as more likely than it is.
    pub fn with_balanced_bags(self, balanced: bool) -> Self {
        Self { balanced, ..self }
    }

    fn growth(&self, columns: usize) -> Result<Growth, FitError> {
        let growth = Growth {
            max_depth: self.max_depth.unwrap_or(usize::MAX),
            min_leaf: self.min_leaf,
            min_split: self.min_split,
            mtry: self.mtry.unwrap_or(columns.isqrt().max(1)),
            cuts: self.cuts,
            leaf_scale: 1.0 / self.trees as f64,
            l2: 0.0,
        };
        growth.check()?;
        Ok(growth)
    }

    /// Fits with the instructions of this SIMD level. All give the same trees.
    pub(crate) fn fit_at(
        &self,
        level: Level,
        data: &Training,
        design: &Design,
        seed: u64,
    ) -> Result<Fitted, FitError> {
        let tree_rows = self.tree_rows.unwrap_or(data.rows());
        check_count("trees", self.trees, MAX_TREES)?;
        check_count("tree-rows", tree_rows, MAX_TREE_ROWS)?;
        check_design(data, design)?;
        let draw = if self.bootstrap {
            Draw::with_replacement(tree_rows)
        } else {
            Draw::without_replacement(tree_rows)
        };
        let draw = if self.balanced { draw.balanced() } else { draw };

        let layout = Layout::new(data, seed, level);
        let growth = self.growth(layout.columns)?;
        let target = data.target();
        let numbers: Vec<f64>;
        let response = match (target.labels(), target.class_count()) {
            (Some(labels), Some(count)) => Response::Classes { labels, count },
            _ => {
                numbers = (0..data.rows()).map(|row| target.value(row, 0)).collect();
                Response::Numbers(&numbers)
            }
        };
        // A grower's buffers are costly to make, so each goes back here for the next tree.
        let idle = Mutex::new(Vec::<Grower>::new());
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let grow = |tree: usize| {
            let seed = derive_seed(seed, tree as u64);
            let (rows, counts) = draw_weighty_bag(data, design, draw, seed);
            let bag = Bag { rows: &rows, counts: &counts, weights: data.weights() };
            let mut grower = idle().pop().unwrap_or_default();
            let tree = grower.grow(&layout, response, bag, &growth, seed)?;
            idle().push(grower);
            Ok((tree, RowSet::new(if self.has_bags() { &rows } else { &[] })))
        };
        // Left to itself, rayon hands out runs of trees so long that threads wait for the last one.
        let run = self.trees.div_ceil(32 * rayon::current_num_threads());
        let grown: Result<(Vec<_>, Vec<_>), FitError> =
            (0..self.trees).into_par_iter().with_max_len(run).map(grow).collect();
        let (trees, bags) = grown?;

        let mut ensemble = Ensemble::new(data.columns().len(), vec![0.0; target.outputs()])?;
        trees.into_iter().try_for_each(|tree| ensemble.push(tree, 0))?;
        let fitted = Fitted::new(ensemble);
        Ok(if self.has_bags() { fitted.with_bags(bags) } else { fitted })
    }
}

impl Learner for Forest {
    fn fit(&self, data: &Training, design: &Design, seed: u64) -> Result<Fitted, FitError> {
        self.fit_at(Level::new(), data, design, seed)
    }

    fn has_bags(&self) -> bool {
        self.bootstrap
    }
}

/// A tree's rows and their counts. If the draw finds only rows of weight 0, the tree takes all rows.
pub(crate) fn draw_weighty_bag(
    data: &Training,
    design: &Design,
    draw: Draw,
    seed: u64,
) -> (Vec<u32>, Vec<u32>) {
    let bag = design.bag(draw, derive_seed(seed, 0));
    if bag.rows().iter().any(|&row| data.weight(row as usize) > 0.0) {
        (bag.rows().to_vec(), bag.counts().to_vec())
    } else {
        ((0..data.rows() as u32).collect(), vec![1; data.rows()])
    }
}
