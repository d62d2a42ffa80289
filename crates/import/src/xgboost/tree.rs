use std::collections::HashMap;

use serde::Deserialize;
use shadowsel_core::{ModelError, Split, Tree, TreeBuilder};

use crate::ImportError;
use crate::error::{expect_length, index};
use crate::real::Real;
use crate::single::rounds_below;

/// The feature number of a node that pruning removed. Such nodes stay in the lists.
const PRUNED: i64 = i32::MAX as i64;

/// One tree, as lists with an entry for each node.
#[derive(Deserialize)]
pub(super) struct NodeLists {
    tree_param: TreeShape,
    left_children: Vec<i64>,
    /// At a vector leaf, its place in `leaf_weights`.
    right_children: Vec<i64>,
    split_indices: Vec<i64>,
    /// At a scalar leaf, its value.
    split_conditions: Vec<Real>,
    default_left: Vec<Real>,
    #[serde(default)]
    split_type: Vec<u8>,
    #[serde(default)]
    sum_hessian: Vec<Real>,
    #[serde(default)]
    loss_changes: Vec<Real>,
    #[serde(default)]
    leaf_weights: Vec<Real>,
    #[serde(default)]
    categories: Vec<u32>,
    #[serde(default)]
    categories_nodes: Vec<usize>,
    #[serde(default)]
    categories_sizes: Vec<usize>,
}

#[derive(Deserialize)]
struct TreeShape {
    size_leaf_vector: String,
}

/// XGBoost writes its counts as text.
pub(super) fn count(name: &str, text: &str) -> Result<usize, ImportError> {
    text.parse().map_err(|_| ImportError::malformed(format!("{name} is {text:?}, not a count")))
}

/// XGBoost holds every number in `f32`, and prints only the digits that identify it.
fn widened(number: Real) -> f64 {
    f64::from(number.0 as f32)
}

impl NodeLists {
    /// The tree, with its leaf values multiplied by `weight`.
    pub(super) fn build(&self, weight: f64) -> Result<Tree, ImportError> {
        let outputs = count("size_leaf_vector", &self.tree_param.size_leaf_vector)?.max(1);
        self.check_lengths(outputs)?;
        let level_sets = self.level_sets()?;
        let kept = (0..self.left_children.len()).filter(|&node| self.split_indices[node] != PRUNED);
        let kept: Vec<usize> = kept.collect();

        let mut tree = TreeBuilder::new(outputs);
        let mut values = Vec::new();
        for &node in &kept {
            let cover = widened(self.sum_hessian[node]);
            if self.left_children[node] == -1 {
                values.clear();
                values.extend(self.leaf(node, outputs)?.iter().map(|&value| widened(value) * weight));
                tree.leaf(cover, &values);
            } else {
                tree.split(cover, self.split(node, &kept, &level_sets)?);
            }
        }
        Ok(tree.build()?)
    }

    fn check_lengths(&self, outputs: usize) -> Result<(), ImportError> {
        let nodes = self.left_children.len();
        if outputs > 1 {
            if self.sum_hessian.is_empty() || self.leaf_weights.is_empty() {
                let what = "an XGBoost tree with vector leaves and no covers";
                return Err(ImportError::unsupported(what, "train it again with XGBoost 3.4 or later"));
            }
            let leaves = self.left_children.iter().filter(|&&child| child == -1).count();
            expect_length("leaf_weights", self.leaf_weights.len(), leaves.saturating_mul(outputs))?;
        }
        if !self.split_type.is_empty() {
            expect_length("split_type", self.split_type.len(), nodes)?;
        }
        expect_length("right_children", self.right_children.len(), nodes)?;
        expect_length("split_indices", self.split_indices.len(), nodes)?;
        expect_length("split_conditions", self.split_conditions.len(), nodes)?;
        expect_length("default_left", self.default_left.len(), nodes)?;
        expect_length("sum_hessian", self.sum_hessian.len(), nodes)?;
        expect_length("categories_sizes", self.categories_sizes.len(), self.categories_nodes.len())
    }

    /// The levels that each split on a category names. `categories` holds the sets one after another.
    fn level_sets(&self) -> Result<HashMap<usize, &[u32]>, ImportError> {
        let mut rest = self.categories.as_slice();
        let sets = self.categories_nodes.iter().zip(&self.categories_sizes);
        let sets = sets.map(|(&node, &size)| Some((node, rest.split_off(..size)?)));
        sets.collect::<Option<_>>().ok_or_else(|| ImportError::malformed("categories has too few entries"))
    }

    fn leaf(&self, node: usize, outputs: usize) -> Result<&[Real], ImportError> {
        if outputs == 1 {
            return Ok(&self.split_conditions[node..=node]);
        }
        let position = index("leaf", self.right_children[node])? as usize;
        let values = self.leaf_weights.chunks_exact(outputs).nth(position);
        values.ok_or_else(|| ModelError::LeafValues { node, outputs }.into())
    }

    fn split(
        &self,
        node: usize,
        kept: &[usize],
        level_sets: &HashMap<usize, &[u32]>,
    ) -> Result<Split, ImportError> {
        let renumbered = |child: i64| -> Result<u32, ImportError> {
            let child = index("child", child)? as usize;
            let out_of_range = |_| ModelError::ChildOutOfRange { node, child, nodes: kept.len() };
            Ok(kept.binary_search(&child).map_err(out_of_range)? as u32)
        };
        let (left, right) = (renumbered(self.left_children[node])?, renumbered(self.right_children[node])?);
        let feature = index("feature", self.split_indices[node])?;
        let missing_left = self.default_left[node].0 != 0.0;
        let split = match (self.split_type.get(node), level_sets.get(&node)) {
            (None | Some(0), _) => {
                let threshold = rounds_below(self.split_conditions[node].0 as f32);
                Split::at_most(feature, threshold, [left, right]).with_missing_left(missing_left)
            }
            // The named levels go right, so the children change places.
            (Some(1), Some(levels)) => {
                Split::among(feature, levels.to_vec(), [right, left]).with_missing_left(!missing_left)
            }
            _ => return Err(ImportError::malformed(format!("node {node} has no threshold and no levels"))),
        };
        Ok(split.with_gain(self.loss_changes.get(node).copied().map_or(0.0, widened)))
    }
}
