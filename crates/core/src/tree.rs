use crate::Split;

/// A tree or an ensemble that is not well formed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ModelError {
    #[error("a tree needs at least one node, and a model at least one output")]
    Empty,
    #[error("node {node} has child {child}, but the tree has only {nodes} nodes")]
    ChildOutOfRange { node: usize, child: usize, nodes: usize },
    #[error("node {node} is reached twice: the nodes form a cycle or share a child")]
    NotATree { node: usize },
    #[error("node {node} cannot be reached from the root")]
    Unreachable { node: usize },
    #[error("node {node} has cover {cover}; a cover must be finite and at least 0")]
    Cover { node: usize, cover: f64 },
    #[error("node {node} has a threshold that is not a number")]
    Threshold { node: usize },
    #[error("leaf {node} needs exactly {outputs} finite value(s)")]
    LeafValues { node: usize, outputs: usize },
    #[error("a base value is not finite")]
    Base,
    #[error("a tree splits on feature {feature}, but the model has only {features} features")]
    FeatureOutOfRange { feature: usize, features: usize },
    #[error("a tree adds to output {output}, but the model has only {outputs} outputs")]
    OutputOutOfRange { output: usize, outputs: usize },
}

#[derive(Debug, Clone, PartialEq)]
struct Node {
    cover: f64,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    Leaf { first_value: usize },
    Split(Split),
}

/// A validated binary tree whose leaves hold one value for each output. Node 0 is the root.
#[derive(Debug, Clone, PartialEq)]
pub struct Tree {
    nodes: Vec<Node>,
    values: Vec<f64>,
    outputs: usize,
    features: usize,
}

impl Tree {
    /// The number of nodes, leaves included.
    #[inline]
    pub fn nodes(&self) -> usize {
        self.nodes.len()
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    /// The number of values in a leaf.
    #[inline]
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The training weight that reached a node.
    #[inline]
    pub fn cover(&self, node: usize) -> f64 {
        self.nodes[node].cover
    }

    /// A node's split, unless it is a leaf.
    #[inline]
    pub fn split(&self, node: usize) -> Option<&Split> {
        match &self.nodes[node].kind {
            Kind::Leaf { .. } => None,
            Kind::Split(split) => Some(split),
        }
    }

    /// Every split, in node order.
    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        (0..self.nodes()).filter_map(|node| self.split(node))
    }

    /// A leaf's values; none for an inner node.
    #[inline]
    pub fn values(&self, node: usize) -> &[f64] {
        match self.nodes[node].kind {
            Kind::Leaf { first_value } => &self.values[first_value..][..self.outputs],
            Kind::Split(_) => &[],
        }
    }

    /// The leaf that a row reaches from `node`; `cell` gives the row's value of a feature.
    #[inline]
    pub fn leaf_from(&self, mut node: usize, cell: impl Fn(usize) -> f64) -> usize {
        while let Some(split) = self.split(node) {
            node = split.child(cell(split.feature()));
        }
        node
    }

    /// One more than the highest feature that is split on.
    pub(crate) fn features(&self) -> usize {
        self.features
    }
}

/// Collects nodes, numbered from 0 in the order that they are added, and validates them as a tree.
#[derive(Debug, Clone)]
pub struct TreeBuilder {
    tree: Tree,
    first_bad_leaf: Option<usize>,
}

impl TreeBuilder {
    /// Starts a tree with this many values in each leaf.
    pub fn new(outputs: usize) -> Self {
        Self {
            tree: Tree { nodes: Vec::new(), values: Vec::new(), outputs, features: 0 },
            first_bad_leaf: None,
        }
    }

    /// Makes room for this many more nodes.
    pub fn reserve(&mut self, nodes: usize) {
        self.tree.nodes.reserve_exact(nodes);
        self.tree.values.reserve_exact(nodes.div_ceil(2) * self.tree.outputs);
    }

    /// Adds a leaf that was reached by a training weight of `cover`.
    #[inline]
    pub fn leaf(&mut self, cover: f64, values: &[f64]) {
        let tree = &mut self.tree;
        if values.len() != tree.outputs || !values.iter().all(|value| value.is_finite()) {
            self.first_bad_leaf.get_or_insert(tree.nodes.len());
        }
        tree.nodes.push(Node { cover, kind: Kind::Leaf { first_value: tree.values.len() } });
        tree.values.extend_from_slice(values);
    }

    /// Adds an inner node. Its children may be added before or after it.
    #[inline]
    pub fn split(&mut self, cover: f64, split: Split) {
        self.tree.features = self.tree.features.max(split.feature() + 1);
        self.tree.nodes.push(Node { cover, kind: Kind::Split(split) });
    }

    /// Checks that the nodes form one tree, with finite covers and values.
    pub fn build(self) -> Result<Tree, ModelError> {
        let tree = self.tree;
        let nodes = tree.nodes();
        if nodes == 0 || tree.outputs == 0 {
            return Err(ModelError::Empty);
        }
        if let Some(node) = self.first_bad_leaf {
            return Err(ModelError::LeafValues { node, outputs: tree.outputs });
        }
        let mut reached = vec![false; nodes];
        let mut waiting = vec![0];
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut reached[node], true) {
                return Err(ModelError::NotATree { node });
            }
            let cover = tree.cover(node);
            if !(0.0..f64::INFINITY).contains(&cover) {
                return Err(ModelError::Cover { node, cover });
            }
            let Some(split) = tree.split(node) else { continue };
            if split.threshold().is_some_and(f64::is_nan) {
                return Err(ModelError::Threshold { node });
            }
            for child in split.children() {
                if child >= nodes {
                    return Err(ModelError::ChildOutOfRange { node, child, nodes });
                }
                waiting.push(child);
            }
        }
        match reached.iter().position(|&reached| !reached) {
            Some(node) => Err(ModelError::Unreachable { node }),
            None => Ok(tree),
        }
    }
}
