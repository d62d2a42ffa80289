//! Carries columns to smartcore and its trees back. Its nodes are private, and only serde shows them.

use serde::{Deserialize, Serialize};
use shadowsel_core::{Codes, Split, Training, Tree, TreeBuilder};
use smartcore::linalg::basic::matrix::DenseMatrix;

use crate::learner::FitError;

/// A fitted sub-forest, in the shape that the pinned version serialises.
#[derive(Debug, Deserialize)]
pub(super) struct SubForest {
    trees: Vec<Nodes>,
    /// The classes that it saw; none in regression.
    #[serde(default)]
    classes: Vec<u32>,
    /// For each tree, whether it drew each row.
    samples: Vec<Vec<bool>>,
}

#[derive(Debug, Clone, Deserialize)]
struct Nodes {
    nodes: Vec<Node>,
}

#[derive(Debug, Clone, Default, Deserialize)]
struct Node {
    /// The mean, or the index of the majority in `classes`.
    output: f64,
    split_feature: u32,
    split_value: Option<f64>,
    true_child: Option<u32>,
    false_child: Option<u32>,
}

impl SubForest {
    pub fn read(forest: &impl Serialize) -> Result<Self, FitError> {
        let whole = serde_json::to_value(forest).map_err(failure)?;
        Self::deserialize(whole.get("forest_regressor").unwrap_or(&whole)).map_err(failure)
    }

    pub fn constant(class: u32, trees: usize, rows: usize) -> Self {
        let leaf = Nodes { nodes: vec![Node::default()] };
        Self { trees: vec![leaf; trees], classes: vec![class], samples: vec![vec![true; rows]; trees] }
    }
}

/// How smartcore reads a training set.
pub(super) struct Reading<'a> {
    pub data: Training<'a>,
    /// A numeric target is measured from here, since smartcore's sums of squares lose a large offset's digits.
    pub origin: f64,
    /// The code that stands in for each column's missing values.
    fills: Vec<u8>,
    leaf_scale: f64,
}

impl<'a> Reading<'a> {
    pub fn new(data: Training<'a>, trees: usize) -> Self {
        let origin = if data.target().class_count().is_some() { 0.0 } else { data.target().value(0, 0) };
        let fills = data.columns().iter().map(|codes| fill(codes)).collect();
        Self { data, origin, fills, leaf_scale: 1.0 / trees as f64 }
    }

    pub fn matrix(&self, rows: &[u32]) -> Result<DenseMatrix<f32>, FitError> {
        let mut cells = Vec::with_capacity(rows.len() * self.fills.len());
        for (codes, &fill) in self.data.columns().iter().zip(&self.fills) {
            let codes = rows.iter().map(|&row| codes.cells()[row as usize]);
            cells.extend(codes.map(|code| f32::from(if code == Codes::MISSING { fill } else { code })));
        }
        DenseMatrix::new(rows.len(), self.fills.len(), cells, true).map_err(failure)
    }

    /// The trees of a sub-forest that was fitted on `rows`, each with the rows that it drew.
    pub fn trees(&self, sub_forest: &SubForest, rows: &[u32]) -> Result<Vec<(Tree, Vec<u32>)>, FitError> {
        let convert = |(tree, is_drawn): (&Nodes, &Vec<bool>)| {
            let drawn: Vec<u32> =
                rows.iter().zip(is_drawn).filter_map(|(&row, is)| is.then_some(row)).collect();
            Ok((self.tree(&tree.nodes, &sub_forest.classes, &drawn)?, drawn))
        };
        sub_forest.trees.iter().zip(&sub_forest.samples).map(convert).collect()
    }

    /// smartcore keeps no counts in regression, so covers and gains come from routing each drawn row once.
    fn tree(&self, nodes: &[Node], classes: &[u32], drawn: &[u32]) -> Result<Tree, FitError> {
        let (target, outputs) = (self.data.target(), self.data.target().outputs());
        let splits: Vec<Option<Split>> = nodes.iter().map(|node| self.split(node)).collect();
        let (mut covers, mut sums) = (vec![0.0; nodes.len()], vec![vec![0.0; outputs]; nodes.len()]);
        for row in drawn.iter().map(|&row| row as usize) {
            let next = |&node: &usize| {
                splits[node]
                    .as_ref()
                    .map(|split| split.child(self.data.columns()[split.feature()].value(row)))
            };
            for node in std::iter::successors(Some(0), next) {
                covers[node] += 1.0;
                (0..outputs).for_each(|output| sums[node][output] += target.value(row, output) - self.origin);
            }
        }

        let mut tree = TreeBuilder::new(outputs);
        for (node, split) in splits.into_iter().enumerate() {
            let Some(split) = split else {
                let output = nodes[node].output;
                let values = match classes.get(output as usize) {
                    None => vec![output * self.leaf_scale],
                    // The one output of two classes speaks of the second.
                    Some(&winner) => (0..outputs)
                        .map(|output| f64::from(output + usize::from(outputs == 1) == winner as usize))
                        .map(|vote| vote * self.leaf_scale)
                        .collect(),
                };
                tree.leaf(covers[node], &values);
                continue;
            };
            let [left, right] = split.children();
            let differences =
                sums[left].iter().zip(&sums[right]).map(|(l, r)| l / covers[left] - r / covers[right]);
            let gain = covers[left] * covers[right] / covers[node] * differences.map(|d| d * d).sum::<f64>();
            tree.split(covers[node], split.with_gain(gain));
        }
        Ok(tree.build()?)
    }

    fn split(&self, node: &Node) -> Option<Split> {
        let (children, threshold) = ([node.true_child?, node.false_child?], node.split_value?.floor());
        let missing_go_left = f64::from(self.fills[node.split_feature as usize]) <= threshold;
        Some(Split::at_most(node.split_feature, threshold, children).with_missing_left(missing_go_left))
    }
}

/// The median code, or the commonest level.
fn fill(codes: &Codes) -> u8 {
    let mut counts = [0_usize; 256];
    codes.cells().iter().for_each(|&code| counts[usize::from(code)] += 1);
    let (present, mut below) = (counts[1..].iter().sum::<usize>(), 0);
    let mut all = 1..=u8::MAX;
    let fill = if codes.is_categorical() {
        all.max_by_key(|&code| counts[usize::from(code)])
    } else {
        all.find(|&code| {
            below += counts[usize::from(code)];
            2 * below >= present
        })
    };
    fill.unwrap_or(1)
}

pub(super) fn failure(error: impl std::fmt::Display) -> FitError {
    FitError::Other(format!("smartcore: {error}"))
}
