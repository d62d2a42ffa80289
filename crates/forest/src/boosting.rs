//! Newton boosting: each tree is a least-squares fit to `−gradient / hessian`, weighted by the hessian.

use fearless_simd::Level;
use rayon::prelude::*;
use shadowsel_core::{Ensemble, Fitted, Training, Tree, derive_seed};
use shadowsel_resample::{Design, Draw};

use crate::forest::draw_weighty_bag;
use crate::grow::{Bag, Grower, Response};
use crate::growth::Growth;
use crate::layout::Layout;
use crate::learner::{FitError, Learner, MAX_TREE_ROWS, MAX_TREES, check_count, check_design};

/// Keeps the step finite for a row that the model is sure of and gets wrong.
const MIN_HESSIAN: f64 = 1e-3;
/// Keeps the first log-odds finite for a class with no rows.
const MIN_SHARE: f64 = 1e-9;
/// A thread sends so many rows down a new tree together.
const ROWS_AT_ONCE: usize = 16_384;

/// The settings of histogram gradient boosting, with squared, logistic or softmax loss as the target needs.
#[derive(Debug, Clone, PartialEq)]
pub struct Boosting {
    rounds: usize,
    tree_rows: Option<usize>,
    max_depth: usize,
    min_leaf: usize,
    cuts: Option<usize>,
    mtry: usize,
    learning_rate: f64,
}

impl Default for Boosting {
    /// 100 rounds of depth 6 on all rows and features, with leaves of 20 rows, a rate of 0.1 and an L2 penalty of 1.
    fn default() -> Self {
        Self {
            rounds: 100,
            tree_rows: None,
            max_depth: 6,
            min_leaf: 20,
            cuts: None,
            mtry: usize::MAX,
            learning_rate: 0.1,
        }
    }
}

impl Boosting {
    /// The number of rounds. A round adds one tree for each output.
    pub fn with_rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// The number of rows drawn, without replacement, for each round.
    pub fn with_tree_rows(self, rows: usize) -> Self {
        Self { tree_rows: Some(rows), ..self }
    }

    /// The most splits on a path from the root to a leaf.
    pub fn with_max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// The fewest rows in a leaf.
    pub fn with_min_leaf(self, min_leaf: usize) -> Self {
        Self { min_leaf, ..self }
    }

    /// The number of features tried at a split.
    pub fn with_mtry(self, mtry: usize) -> Self {
        Self { mtry, ..self }
    }

    /// The thresholds tried of a feature, as in [`Forest::with_cuts`](crate::Forest::with_cuts).
    pub fn with_cuts(self, cuts: Option<usize>) -> Self {
        Self { cuts, ..self }
    }

    /// The share of each tree's step that is taken, above 0 and at most 1.
    pub fn with_learning_rate(self, learning_rate: f64) -> Self {
        Self { learning_rate, ..self }
    }

    fn growth(&self, mean_weight: f64) -> Result<Growth, FitError> {
        let refuse = |name, given: f64, allowed: &str| FitError::Parameter {
            name,
            given: given.to_string(),
            allowed: allowed.to_owned(),
        };
        if !(self.learning_rate > 0.0 && self.learning_rate <= 1.0) {
            return Err(refuse("learning-rate", self.learning_rate, "above 0 and at most 1"));
        }
        let growth = Growth {
            max_depth: self.max_depth,
            min_leaf: self.min_leaf,
            min_split: 2,
            mtry: self.mtry,
            cuts: self.cuts,
            leaf_scale: self.learning_rate,
            // The penalty on the squares of leaf values is that of one row of average weight.
            l2: mean_weight,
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
        let (rows, outputs) = (data.rows(), data.target().outputs());
        let tree_rows = self.tree_rows.unwrap_or(rows);
        check_count("trees", self.rounds, MAX_TREES)?;
        check_count("tree-rows", tree_rows, MAX_TREE_ROWS)?;
        check_design(data, design)?;
        let total_weight: f64 = (0..rows).map(|row| data.weight(row)).sum();
        let growth = self.growth(total_weight / rows as f64)?;
        let layout = Layout::new(data, seed, level);

        let with_link = |ensemble| match data.target().class_count() {
            Some(_) => Fitted::new(ensemble).with_logits(),
            None => Fitted::new(ensemble),
        };
        let mut ensemble = Ensemble::new(data.columns().len(), base_margins(data, total_weight))?;
        let link = with_link(ensemble.clone());
        let mut margins = ensemble.base().repeat(rows);
        let all_rows: Vec<u32> = (0..rows as u32).collect();
        let mut growers: Vec<Grower> = (0..outputs).map(|_| Grower::default()).collect();
        for round in 0..self.rounds {
            let seed = derive_seed(seed, round as u64);
            let (drawn, counts) = draw_weighty_bag(data, design, Draw::without_replacement(tree_rows), seed);
            let of_row = |&row: &u32| &margins[row as usize * outputs..][..outputs];
            let mut predictions: Vec<f64> = drawn.iter().flat_map(of_row).copied().collect();
            predictions.chunks_exact_mut(outputs).for_each(|row| link.link(row));

            let grow = |(output, grower): (usize, &mut Grower)| {
                let (steps, weights) = newton_steps(data, &drawn, &predictions, output);
                let bag =
                    Bag { rows: &drawn, counts: &counts, weights: weights.as_deref().or(data.weights()) };
                grower.grow(
                    &layout,
                    Response::Numbers(&steps),
                    bag,
                    &growth,
                    derive_seed(seed, 1 + output as u64),
                )
            };
            let trees: Vec<Tree> = growers.par_iter_mut().enumerate().map(grow).collect::<Result<_, _>>()?;
            let chunks =
                margins.par_chunks_mut(ROWS_AT_ONCE * outputs).zip(all_rows.par_chunks(ROWS_AT_ONCE));
            chunks.for_each(|(margins, chunk)| {
                for (output, tree) in trees.iter().enumerate() {
                    tree.for_each_leaf(data.columns(), chunk, |values, rows| {
                        rows.iter().for_each(|row| {
                            margins[(row - chunk[0]) as usize * outputs + output] += values[0]
                        });
                    });
                }
            });
            trees.into_iter().enumerate().try_for_each(|(output, tree)| ensemble.push(tree, output))?;
        }
        Ok(with_link(ensemble))
    }
}

impl Learner for Boosting {
    fn fit(&self, data: &Training, design: &Design, seed: u64) -> Result<Fitted, FitError> {
        self.fit_at(Level::new(), data, design, seed)
    }
}

/// The best constant prediction, on the scale of the margins.
fn base_margins(data: &Training, total_weight: f64) -> Vec<f64> {
    let margin = |output| {
        let weighted =
            (0..data.rows()).map(|row| data.weight(row) / total_weight * data.target().value(row, output));
        let mean: f64 = weighted.sum();
        match data.target().class_count() {
            None => mean,
            Some(2) => (mean.max(MIN_SHARE) / (1.0 - mean).max(MIN_SHARE)).ln(),
            Some(_) => mean.max(MIN_SHARE).ln(),
        }
    };
    (0..data.target().outputs()).map(margin).collect()
}

/// Each row's Newton step and, in classification, its weight times its hessian. Only the `drawn` rows have
/// predictions, and the others get 0.
fn newton_steps(
    data: &Training,
    drawn: &[u32],
    predictions: &[f64],
    output: usize,
) -> (Vec<f64>, Option<Vec<f64>>) {
    let target = data.target();
    let predicted =
        drawn.iter().map(|&row| row as usize).zip(predictions[output..].iter().step_by(target.outputs()));
    let mut steps = vec![0.0; data.rows()];
    let Some(classes) = target.class_count() else {
        predicted.for_each(|(row, p)| steps[row] = target.value(row, 0) - p);
        return (steps, None);
    };
    // The classes' margins all move at once, which would overshoot by this factor.
    let redundancy = if classes == 2 { 1.0 } else { classes as f64 / (classes - 1) as f64 };
    let mut weights = vec![0.0; data.rows()];
    for (row, &p) in predicted {
        let hessian = (redundancy * p * (1.0 - p)).max(MIN_HESSIAN);
        (steps[row], weights[row]) = ((target.value(row, output) - p) / hessian, data.weight(row) * hessian);
    }
    (steps, Some(weights))
}
