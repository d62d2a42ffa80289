//! What a run will need of the machine's memory. The figures are estimates, and never change a result.

use shadowsel_core::memory;

use crate::Error;
use crate::trial::Scorer;
use crate::trial::TrialModel;

/// Trials in flight may hold this share of the memory between them, unless one alone needs more.
const SHARE_FOR_TRIALS: f64 = 0.25;
/// Stands in where the build cannot ask the machine.
const ASSUMED_MEMORY: u64 = 4 << 30;
/// Its scores in the pooled trials and the scans, its name and its part of the result.
const BYTES_A_FEATURE: f64 = 4000.0;
/// Its target, its ranks and its shuffles in the scans.
const BYTES_A_ROW: f64 = 100.0;
/// A node of a tree, and its steps in the SHAP kernel.
const BYTES_A_NODE: f64 = 120.0;
/// A leaf holds each output as an `f64`, and the kernel as an `f32`.
const BYTES_A_LEAF_VALUE: f64 = 12.0;

/// Refuses a run whose first trial could not fit beside the table.
pub(super) fn check(scorer: &Scorer) -> Result<(), Error> {
    let table = &scorer.data.table;
    let features = table.varying_features();
    let held = scorer.shape.density * table.tested.len() as f64 * table.rows() as f64;
    let more =
        trial_bytes(scorer, features) + BYTES_A_FEATURE * features as f64 + BYTES_A_ROW * table.rows() as f64;
    Ok(memory::check(held as u64, more as u64)?)
}

/// How many trials of this many live features may run at once.
pub(super) fn affordable_trials(scorer: &Scorer, live: usize) -> usize {
    let budget = SHARE_FOR_TRIALS * memory::total().unwrap_or(ASSUMED_MEMORY) as f64;
    ((budget / trial_bytes(scorer, live)) as usize).max(1)
}

fn trial_bytes(scorer: &Scorer, live: usize) -> f64 {
    let (table, plan, shape) = (&scorer.data.table, &scorer.plan, scorer.shape);
    let features = live + live.max(plan.rule.min_shadows(shape.features));
    let columns = features * shape.columns.div_ceil(shape.features) + table.kept.len();
    if let TrialModel::Estimator(_) = scorer.model {
        return size_of::<f64>() as f64 * columns as f64 * table.rows() as f64;
    }
    let recipe = &plan.recipe;
    let rows = recipe.pool_rows().unwrap_or(usize::MAX).min(table.rows());
    // A trial holds its columns twice: as drawn, and laid out for the learner. A sparse column takes eight bytes for
    // an exception in the one, and at most a row of a tile in the other.
    let bytes_a_cell = (24.0 * shape.density).min(2.0);
    let sampled_cells = if recipe.has_sampler() { shape.columns as f64 * table.rows() as f64 } else { 0.0 };
    let sampler = size_of::<f32>() as f64 * sampled_cells;
    // Pure nodes are not split, so a tree has far fewer leaves than rows, even without a limit.
    let by_rows = recipe.tree_rows.unwrap_or(rows).min(rows) as f64 / (2 * recipe.min_leaf.max(4)) as f64;
    let leaves = by_rows.min(recipe.max_depth.map_or(f64::INFINITY, |depth| (depth as f64).exp2()));
    let tree = leaves * (2.0 * BYTES_A_NODE + BYTES_A_LEAF_VALUE * shape.outputs as f64);
    bytes_a_cell * columns as f64 * rows as f64 + sampler + recipe.tree_count(columns) as f64 * tree
}
