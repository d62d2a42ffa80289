//! CatBoost's JSON models, if all their features are numbers.

use std::collections::HashMap;

use serde::Deserialize;
use shadowsel_core::{Ensemble, Split, Tree, TreeBuilder};

use crate::error::expect_length;
use crate::model::{check_size, push_trees};
use crate::real::Real;
use crate::single::rounds_to_at_most;
use crate::{ImportError, Model, Source, objective};

/// CatBoost's own limit.
const MOST_DEPTH: usize = 16;

#[derive(Deserialize)]
struct File {
    features_info: Features,
    #[serde(default)]
    model_info: serde_json::Value,
    #[serde(default)]
    oblivious_trees: Vec<Oblivious>,
    /// Those of the growing policies `Depthwise` and `Lossguide`.
    #[serde(default)]
    trees: Vec<Node>,
    scale_and_bias: (f64, Vec<f64>),
}

#[derive(Deserialize)]
struct Features {
    #[serde(default)]
    float_features: Vec<Feature>,
    #[serde(default)]
    categorical_features: Vec<serde::de::IgnoredAny>,
    #[serde(default)]
    text_features: Vec<serde::de::IgnoredAny>,
    #[serde(default)]
    embedding_features: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Feature {
    /// Its place in training. A model may have dropped those that it does not use.
    feature_index: u32,
    #[serde(default)]
    feature_id: String,
    #[serde(default)]
    nan_value_treatment: String,
}

/// A row goes right if its value is above the border.
#[derive(Deserialize)]
struct Border {
    border: Real,
    float_feature_index: u32,
}

/// All nodes at one depth have the same split. The last is the root's, and gives the highest bit of a leaf's number.
#[derive(Deserialize)]
struct Oblivious {
    splits: Option<Vec<Border>>,
    leaf_values: Vec<f64>,
    leaf_weights: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Node {
    Inner { split: Border, left: Box<Node>, right: Box<Node> },
    Leaf { value: f64, weight: f64 },
    VectorLeaf { value: Vec<f64>, weight: f64 },
}

pub(crate) fn from_json(json: &[u8]) -> Result<Model, ImportError> {
    /// A model with categories has splits of other kinds, so this is read first.
    #[derive(Deserialize)]
    struct Head {
        features_info: Features,
    }
    let kinds = serde_json::from_slice::<Head>(json).map_err(ImportError::malformed)?.features_info;
    if kinds.categorical_features.len() + kinds.text_features.len() + kinds.embedding_features.len() > 0 {
        let what = "a CatBoost model with categories, text or embeddings";
        return Err(ImportError::unsupported(
            what,
            "for categories or text, give the fitted model to Python's TreeExplainer",
        ));
    }
    let file: File = serde_json::from_slice(json).map_err(ImportError::malformed)?;
    let (features, (scale, bias)) = (&file.features_info.float_features, file.scale_and_bias);
    let is_named = features.iter().any(|feature| !feature.feature_id.is_empty());
    // Without names, rows still have a cell for each feature that was dropped.
    let place = |(number, it): (usize, &Feature)| if is_named { number as u32 } else { it.feature_index };
    let places =
        features.iter().enumerate().map(|(number, it)| (it.feature_index, (place((number, it)), it)));
    let reader = Reader { features: places.collect(), scale, outputs: bias.len() };
    let width = reader.features.values().map(|&(place, _)| place as usize + 1).max().unwrap_or(0);
    check_size(width, bias.len())?;
    let mut ensemble = Ensemble::new(width, bias)?;
    let oblivious = file.oblivious_trees.iter().map(|tree| reader.oblivious(tree));
    let trees = oblivious.chain(file.trees.iter().map(|root| reader.nested(root)));
    push_trees(&mut ensemble, trees.map(|tree| Ok((tree?, 0))))?;

    let loss = file.model_info["params"]["loss_function"]["type"].as_str().unwrap_or_default();
    let model = Model::new(ensemble)
        .with_source(Source::CatBoost)
        .with_objective(objective::of_loss(loss, reader.outputs));
    match is_named {
        true => model.with_feature_names(features.iter().map(|feature| feature.feature_id.clone()).collect()),
        false => Ok(model),
    }
}

struct Reader<'a> {
    /// By the number that splits know it by, each feature and its place in a row.
    features: HashMap<u32, (u32, &'a Feature)>,
    scale: f64,
    outputs: usize,
}

impl Reader<'_> {
    fn oblivious(&self, stored: &Oblivious) -> Result<Tree, ImportError> {
        let splits = stored.splits.as_deref().unwrap_or_default();
        if splits.len() > MOST_DEPTH {
            return Err(ImportError::TooLarge {
                what: "levels in a tree",
                count: splits.len(),
                limit: MOST_DEPTH,
            });
        }
        let leaves = 1 << splits.len();
        expect_length("leaf_weights", stored.leaf_weights.len(), leaves)?;
        expect_length("leaf_values", stored.leaf_values.len(), leaves * self.outputs)?;
        let mut tree = TreeBuilder::new(self.outputs);
        for (depth, border) in splits.iter().rev().enumerate() {
            for (node, weights) in ((1 << depth) - 1..).zip(stored.leaf_weights.chunks(leaves >> depth)) {
                tree.split(weights.iter().sum(), self.split(border, [2 * node + 1, 2 * node + 2]));
            }
        }
        for (&weight, values) in stored.leaf_weights.iter().zip(stored.leaf_values.chunks(self.outputs)) {
            self.leaf(&mut tree, weight, values);
        }
        Ok(tree.build()?)
    }

    fn nested(&self, root: &Node) -> Result<Tree, ImportError> {
        let (mut tree, mut nodes, mut next) = (TreeBuilder::new(self.outputs), vec![root], 0);
        while let Some(&node) = nodes.get(next) {
            match node {
                Node::Leaf { value, weight } => self.leaf(&mut tree, *weight, &[*value]),
                Node::VectorLeaf { value, weight } => self.leaf(&mut tree, *weight, value),
                Node::Inner { split, left, right } => {
                    tree.split(
                        node.weight(),
                        self.split(split, [nodes.len() as u32, nodes.len() as u32 + 1]),
                    );
                    nodes.extend([&**left, &**right]);
                }
            }
            next += 1;
        }
        Ok(tree.build()?)
    }

    fn split(&self, Border { border, float_feature_index: feature }: &Border, children: [u32; 2]) -> Split {
        // A place past the last is refused with its tree.
        let (place, missing_goes_right) = match self.features.get(feature) {
            Some((place, feature)) => (*place, feature.nan_value_treatment == "AsTrue"),
            None => (u32::MAX, false),
        };
        Split::at_most(place, rounds_to_at_most((border.0 as f32).into()), children)
            .with_missing_left(!missing_goes_right)
    }

    fn leaf(&self, tree: &mut TreeBuilder, weight: f64, values: &[f64]) {
        tree.leaf(weight, &Vec::from_iter(values.iter().map(|value| value * self.scale)));
    }
}

impl Node {
    /// The parser bounds the depth of this recursion.
    fn weight(&self) -> f64 {
        match self {
            Self::Inner { left, right, .. } => left.weight() + right.weight(),
            Self::Leaf { weight, .. } | Self::VectorLeaf { weight, .. } => *weight,
        }
    }
}
