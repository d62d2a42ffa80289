use shadowsel_core::{Split, Tree, TreeBuilder};

use crate::ImportError;
use crate::error::{expect_length, index};
use crate::single::rounds_to_at_most;

/// One scikit-learn tree, as arrays with an entry for each node.
///
/// ```
/// use shadowsel_import::SklearnTree;
///
/// let (left, right) = ([1, -1, -1], [2, -1, -1]);
/// let stump = SklearnTree::new([&left, &right], &[0, -2, -2], &[0.5, -2.0, -2.0], &[10.0, 4.0, 6.0]);
/// let tree = stump.build(&[0.2, -1.0, 1.0])?;
/// // scikit-learn rounds a value to `f32` before it compares.
/// assert_eq!(tree.leaf_from(0, |_feature| 0.500_000_001), 1);
/// # Ok::<(), shadowsel_import::ImportError>(())
/// ```
#[derive(Debug, Clone)]
pub struct SklearnTree<'a> {
    children: [&'a [i64]; 2],
    features: &'a [i64],
    thresholds: &'a [f64],
    covers: &'a [f64],
    missing_left: Option<&'a [bool]>,
    gains: Option<&'a [f64]>,
    /// Present in histogram boosting, which also compares in `f64`.
    left_levels: Option<&'a [Option<Vec<u32>>]>,
}

impl<'a> SklearnTree<'a> {
    /// Takes `children_left` and `children_right` (-1 at a leaf), `feature`, `threshold` and
    /// `weighted_n_node_samples`.
    pub fn new(
        children: [&'a [i64]; 2],
        features: &'a [i64],
        thresholds: &'a [f64],
        covers: &'a [f64],
    ) -> Self {
        Self { children, features, thresholds, covers, missing_left: None, gains: None, left_levels: None }
    }

    /// Takes `missing_go_to_left`. Without it, missing values go right.
    pub fn with_missing_left(self, missing_left: &'a [bool]) -> Self {
        Self { missing_left: Some(missing_left), ..self }
    }

    /// Records by how much each split lowered the training loss.
    pub fn with_gains(self, gains: &'a [f64]) -> Self {
        Self { gains: Some(gains), ..self }
    }

    /// Marks a tree of histogram boosting, which compares unrounded values. At a node that splits on a
    /// category, `left_levels` holds the codes that go left.
    pub fn with_histogram_splits(self, left_levels: &'a [Option<Vec<u32>>]) -> Self {
        Self { left_levels: Some(left_levels), ..self }
    }

    /// Makes the tree. `values` holds each node's outputs in turn, scaled as they count in the ensemble.
    pub fn build(&self, values: &[f64]) -> Result<Tree, ImportError> {
        let nodes = self.children[0].len();
        let outputs = values.len().checked_div(nodes).unwrap_or(0);
        expect_length("value", values.len(), nodes * outputs)?;
        expect_length("children_right", self.children[1].len(), nodes)?;
        expect_length("feature", self.features.len(), nodes)?;
        expect_length("threshold", self.thresholds.len(), nodes)?;
        expect_length("weighted_n_node_samples", self.covers.len(), nodes)?;
        expect_length("missing_go_to_left", self.missing_left.map_or(nodes, <[_]>::len), nodes)?;
        expect_length("gain", self.gains.map_or(nodes, <[_]>::len), nodes)?;
        expect_length("the list of left levels", self.left_levels.map_or(nodes, <[_]>::len), nodes)?;

        let mut tree = TreeBuilder::new(outputs);
        tree.reserve(nodes);
        for (node, &cover) in self.covers.iter().enumerate() {
            match self.children[0][node] {
                -1 => tree.leaf(cover, &values[node * outputs..][..outputs]),
                _ => tree.split(cover, self.split(node)?),
            }
        }
        Ok(tree.build()?)
    }

    fn split(&self, node: usize) -> Result<Split, ImportError> {
        let feature = index("feature", self.features[node])?;
        let children = [index("child", self.children[0][node])?, index("child", self.children[1][node])?];
        let split = match self.left_levels.map(|levels| &levels[node]) {
            None => Split::at_most(feature, rounds_to_at_most(self.thresholds[node]), children),
            Some(None) => Split::at_most(feature, self.thresholds[node], children),
            Some(Some(levels)) => Split::among(feature, levels.clone(), children),
        };
        let split = split.with_missing_left(self.missing_left.is_some_and(|missing_left| missing_left[node]));
        Ok(split.with_gain(self.gains.map_or(0.0, |gains| gains[node])))
    }
}
