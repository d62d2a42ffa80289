use crate::{ModelError, Tree};

/// A base value plus a sum of trees, for each output. A forest's leaves are already divided by its size.
#[derive(Debug, Clone)]
pub struct Ensemble {
    features: usize,
    base: Vec<f64>,
    trees: Vec<Tree>,
    first_outputs: Vec<usize>,
    pub(crate) reads_values: bool,
}

/// Equal ensembles compute the same function. The mark of [`Ensemble::reading_values`] is no part of it.
impl PartialEq for Ensemble {
    fn eq(&self, other: &Self) -> bool {
        let Self { features, base, trees, first_outputs, reads_values: _ } = self;
        (features, base, trees, first_outputs)
            == (&other.features, &other.base, &other.trees, &other.first_outputs)
    }
}

impl Ensemble {
    /// A model of `features` columns with no trees yet, and one output for each base value.
    pub fn new(features: usize, base: Vec<f64>) -> Result<Self, ModelError> {
        if base.is_empty() {
            return Err(ModelError::Empty);
        }
        if !base.iter().all(|value| value.is_finite()) {
            return Err(ModelError::Base);
        }
        Ok(Self { features, base, trees: Vec::new(), first_outputs: Vec::new(), reads_values: false })
    }

    /// Marks the splits as tests of a table's own values, so that whatever would feed them
    /// [`Codes`](crate::Codes) can refuse.
    pub fn reading_values(self) -> Self {
        Self { reads_values: true, ..self }
    }

    /// Whether the ensemble carries the mark of [`Self::reading_values`].
    pub fn reads_values(&self) -> bool {
        self.reads_values
    }

    /// Adds a tree whose leaf values count towards the outputs from `first_output` on.
    pub fn push(&mut self, tree: Tree, first_output: usize) -> Result<(), ModelError> {
        if tree.features() > self.features {
            return Err(ModelError::FeatureOutOfRange {
                feature: tree.features() - 1,
                features: self.features,
            });
        }
        let output = first_output.saturating_add(tree.outputs() - 1);
        if output >= self.outputs() {
            return Err(ModelError::OutputOutOfRange { output, outputs: self.outputs() });
        }
        self.trees.push(tree);
        self.first_outputs.push(first_output);
        Ok(())
    }

    /// Keeps only the first trees.
    pub fn truncate(&mut self, trees: usize) {
        self.trees.truncate(trees);
        self.first_outputs.truncate(trees);
    }

    /// The number of columns that the model reads.
    pub fn features(&self) -> usize {
        self.features
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.base.len()
    }

    /// Each output before any tree is added.
    pub fn base(&self) -> &[f64] {
        &self.base
    }

    /// The trees.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// The output that a tree's first leaf value counts towards.
    pub fn first_output(&self, tree: usize) -> usize {
        self.first_outputs[tree]
    }

    /// One row's raw outputs; `cell` gives the row's value of a feature, with NaN for a missing value.
    pub fn predict(&self, cell: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut outputs = self.base.clone();
        for (tree, &first) in self.trees.iter().zip(&self.first_outputs) {
            for (output, value) in outputs[first..].iter_mut().zip(tree.values(tree.leaf_from(0, &cell))) {
                *output += value;
            }
        }
        outputs
    }
}
