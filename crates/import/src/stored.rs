//! shadowsel's own model format: JSON, with a version.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use shadowsel_core::{Ensemble, Objective, Split, Tree, TreeBuilder};

use crate::model::{LooseLevels, check_size, push_trees};
use crate::real::Real;
use crate::{ImportError, Model, Source};

pub(crate) const FORMAT: &str = "shadowsel-model";
/// Version 2 adds the objective, and CatBoost as a source. A model with neither is still written as version 1.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredModel {
    format: String,
    format_version: u64,
    source: String,
    #[serde(default, skip_serializing_if = "is_default")]
    objective: Option<String>,
    features: usize,
    feature_names: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    levels: BTreeMap<usize, Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    loose_levels: Vec<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    loose_features: BTreeSet<usize>,
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "gap_marker")]
    missing_marker: Option<Real>,
    output_names: Vec<String>,
    base: Vec<f64>,
    trees: Vec<StoredTree>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredTree {
    first_output: usize,
    nodes: Vec<StoredNode>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum StoredNode {
    Leaf { cover: f64, values: Vec<f64> },
    Split(StoredSplit),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSplit {
    cover: f64,
    feature: u32,
    left_if: Test,
    children: [u32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "gaps_left")]
    missing_left: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "zero_is_gap")]
    zero_is_missing: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    gain: Real,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Test {
    AtMost(Real),
    Among(Vec<u32>),
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Model {
    /// The model in shadowsel's own format, which [`Self::from_bytes`] reads back without loss.
    pub fn to_bytes(&self) -> Vec<u8> {
        let ensemble = self.ensemble();
        let store = |(number, tree): (usize, &Tree)| StoredTree {
            first_output: ensemble.first_output(number),
            nodes: (0..tree.nodes()).map(|node| StoredNode::of(tree, node)).collect(),
        };
        let stored = StoredModel {
            format: FORMAT.to_owned(),
            format_version: if self.objective().is_some() || self.source() == Source::CatBoost {
                VERSION
            } else {
                1
            },
            objective: self.objective().map(|objective| objective.name().to_owned()),
            source: self.source().name().to_owned(),
            features: ensemble.features(),
            feature_names: self.feature_names().map(<[String]>::to_vec),
            levels: self.levels.clone(),
            loose_levels: self.loose_levels.lists.clone(),
            loose_features: self.loose_levels.features.clone(),
            missing_marker: self.missing_marker.map(Real),
            output_names: self.output_names().to_vec(),
            base: ensemble.base().to_vec(),
            trees: ensemble.trees().iter().enumerate().map(store).collect(),
        };
        serde_json::to_vec(&stored).expect("lists, text and numbers always serialise")
    }
}

impl StoredNode {
    fn of(tree: &Tree, node: usize) -> Self {
        let cover = tree.cover(node);
        let Some(split) = tree.split(node) else {
            return Self::Leaf { cover, values: tree.values(node).to_vec() };
        };
        Self::Split(StoredSplit {
            cover,
            feature: split.feature() as u32,
            left_if: match split.threshold() {
                Some(threshold) => Test::AtMost(Real(threshold)),
                None => Test::Among(split.levels().unwrap_or_default().to_vec()),
            },
            children: split.children().map(|child| child as u32),
            missing_left: split.missing_goes_left(),
            zero_is_missing: split.zero_is_missing(),
            gain: Real(split.gain()),
        })
    }
}

impl StoredTree {
    fn build(self) -> Result<(Tree, usize), ImportError> {
        let outputs = self.nodes.iter().find_map(|node| match node {
            StoredNode::Leaf { values, .. } => Some(values.len()),
            StoredNode::Split(_) => None,
        });
        let mut tree = TreeBuilder::new(outputs.unwrap_or(1));
        for node in self.nodes {
            match node {
                StoredNode::Leaf { cover, values } => tree.leaf(cover, &values),
                StoredNode::Split(node) => {
                    let split = match node.left_if {
                        Test::AtMost(threshold) => Split::at_most(node.feature, threshold.0, node.children),
                        Test::Among(levels) => Split::among(node.feature, levels, node.children),
                    };
                    let split =
                        split.with_missing_left(node.missing_left).with_zero_as_missing(node.zero_is_missing);
                    tree.split(node.cover, split.with_gain(node.gain.0));
                }
            }
        }
        Ok((tree.build()?, self.first_output))
    }
}

pub(crate) fn from_json(json: &[u8], version: Option<u64>) -> Result<Model, ImportError> {
    if let Some(version) = version.filter(|version| !(1..=VERSION).contains(version)) {
        let what = format!("version {version} of shadowsel's model format");
        return Err(ImportError::unsupported(what, "upgrade shadowsel"));
    }
    let stored: StoredModel = serde_json::from_slice(json).map_err(ImportError::malformed)?;
    let source = Source::named(&stored.source).ok_or_else(|| {
        ImportError::unsupported(format!("the source library {:?}", stored.source), "upgrade shadowsel")
    })?;
    let unknown = |name| ImportError::unsupported(format!("the objective {name:?}"), "upgrade shadowsel");
    let objective =
        stored.objective.map(|name| Objective::named(&name).ok_or_else(|| unknown(name))).transpose()?;
    check_size(stored.features, stored.base.len())?;
    let mut ensemble = Ensemble::new(stored.features, stored.base)?;
    push_trees(&mut ensemble, stored.trees.into_iter().map(StoredTree::build))?;

    let mut model = Model::new(ensemble)
        .with_source(source)
        .with_objective(objective)
        .with_output_names(stored.output_names)?;
    if let Some(names) = stored.feature_names {
        model = model.with_feature_names(names)?;
    }
    for (feature, levels) in stored.levels {
        model = model.with_levels(feature, levels)?;
    }
    model.loose_levels = LooseLevels { lists: stored.loose_levels, features: stored.loose_features };
    Ok(model.with_missing_marker(stored.missing_marker.map_or(f64::NAN, |marker| marker.0)))
}
