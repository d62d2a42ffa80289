use std::collections::{BTreeMap, BTreeSet, HashSet};

use shadowsel_core::{Ensemble, ModelError, Objective, Tree};

use crate::ImportError;

const MAX_FEATURES: usize = 1 << 24;
const MAX_OUTPUTS: usize = 1 << 16;

/// The library that trained a model. It decides how column names and category levels are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// shadowsel, or trees built by hand.
    Shadowsel,
    /// XGBoost.
    XgBoost,
    /// LightGBM.
    LightGbm,
    /// scikit-learn.
    ScikitLearn,
    /// CatBoost.
    CatBoost,
}

impl Source {
    /// The library's name in lower case, such as `scikit-learn`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shadowsel => "shadowsel",
            Self::XgBoost => "xgboost",
            Self::LightGbm => "lightgbm",
            Self::ScikitLearn => "scikit-learn",
            Self::CatBoost => "catboost",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let all = [Self::Shadowsel, Self::XgBoost, Self::LightGbm, Self::ScikitLearn, Self::CatBoost];
        all.into_iter().find(|source| source.name() == name)
    }
}

/// Lists of levels that a model stores without saying whose they are, and the features that may own one.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct LooseLevels {
    pub lists: Vec<Vec<String>>,
    pub features: BTreeSet<usize>,
}

/// An ensemble, with what is needed to feed it a table: feature names and category levels.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    ensemble: Ensemble,
    source: Source,
    objective: Option<Objective>,
    feature_names: Option<Vec<String>>,
    output_names: Vec<String>,
    pub(crate) levels: BTreeMap<usize, Vec<String>>,
    pub(crate) loose_levels: LooseLevels,
    pub(crate) missing_marker: Option<f64>,
    pub(crate) split_by_level: BTreeSet<usize>,
}

impl Model {
    /// A model with unnamed features and outputs numbered from 0.
    pub fn new(ensemble: Ensemble) -> Self {
        let splits = ensemble.trees().iter().flat_map(Tree::splits);
        Self {
            split_by_level: splits.filter_map(|split| split.levels().map(|_| split.feature())).collect(),
            output_names: (0..ensemble.outputs()).map(|output| output.to_string()).collect(),
            ensemble: ensemble.reading_values(),
            source: Source::Shadowsel,
            objective: None,
            feature_names: None,
            levels: BTreeMap::new(),
            loose_levels: LooseLevels::default(),
            missing_marker: None,
        }
    }

    /// Records the library that trained the model.
    pub fn with_source(self, source: Source) -> Self {
        Self { source, ..self }
    }

    /// Records what the raw outputs stand for.
    pub fn with_objective(self, objective: Option<Objective>) -> Self {
        Self { objective, ..self }
    }

    /// The model of only its first trees.
    pub fn with_first_trees(mut self, count: usize) -> Self {
        self.ensemble.truncate(count);
        self
    }

    /// Names every feature.
    pub fn with_feature_names(self, names: Vec<String>) -> Result<Self, ImportError> {
        expect_names("feature", &names, self.ensemble.features())?;
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(ImportError::DuplicateName(name.clone()));
        }
        Ok(Self { feature_names: Some(names), ..self })
    }

    /// Names every output.
    pub fn with_output_names(self, output_names: Vec<String>) -> Result<Self, ImportError> {
        expect_names("output", &output_names, self.ensemble.outputs())?;
        Ok(Self { output_names, ..self })
    }

    /// Makes a feature a category. The trees read each level as its place in `levels`.
    pub fn with_levels(mut self, feature: usize, levels: Vec<String>) -> Result<Self, ImportError> {
        let features = self.ensemble.features();
        if feature >= features {
            return Err(ModelError::FeatureOutOfRange { feature, features }.into());
        }
        self.levels.insert(feature, levels);
        Ok(self)
    }

    /// Reads this number as a missing value, in `f32`, like XGBoost's `missing`, which its files leave out.
    pub fn with_missing_marker(self, marker: f64) -> Self {
        Self { missing_marker: (!marker.is_nan()).then_some(marker), ..self }
    }

    /// The trees. They predict on the raw (margin) scale, from values made by [`Self::encode`].
    pub fn ensemble(&self) -> &Ensemble {
        &self.ensemble
    }

    /// The library that trained the model.
    pub fn source(&self) -> Source {
        self.source
    }

    /// What the raw outputs stand for, if the model says.
    pub fn objective(&self) -> Option<Objective> {
        self.objective
    }

    /// The features' names, if the model was trained with any.
    pub fn feature_names(&self) -> Option<&[String]> {
        self.feature_names.as_deref()
    }

    /// The outputs' names: class labels where the model stores them, otherwise numbers from 0.
    pub fn output_names(&self) -> &[String] {
        &self.output_names
    }

    /// A feature's category levels, in the order of their codes, if the model stores any.
    pub fn levels(&self, feature: usize) -> Option<&[String]> {
        self.levels.get(&feature).map(Vec::as_slice)
    }
}

fn expect_names(what: &'static str, names: &[String], expected: usize) -> Result<(), ImportError> {
    if names.len() == expected {
        return Ok(());
    }
    Err(ImportError::NameCount { what, expected, found: names.len() })
}

/// Checks the sizes that a file declares, before anything is allocated by them.
pub(crate) fn check_size(features: usize, outputs: usize) -> Result<(), ImportError> {
    for (what, count, limit) in [("features", features, MAX_FEATURES), ("outputs", outputs, MAX_OUTPUTS)] {
        if count > limit {
            return Err(ImportError::TooLarge { what, count, limit });
        }
    }
    Ok(())
}

/// Adds trees, each with its first output, and names the tree in any error.
pub(crate) fn push_trees(
    ensemble: &mut Ensemble,
    trees: impl Iterator<Item = Result<(Tree, usize), ImportError>>,
) -> Result<(), ImportError> {
    for (number, tree) in trees.enumerate() {
        let pushed = tree.and_then(|(tree, first_output)| Ok(ensemble.push(tree, first_output)?));
        pushed.map_err(|error| error.in_tree(number))?;
    }
    Ok(())
}
