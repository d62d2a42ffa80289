//! XGBoost's model files, whose JSON and UBJSON forms share one schema.

mod tree;
mod ubjson;

use serde::Deserialize;
use shadowsel_core::Ensemble;

use self::tree::{NodeLists, count};
use crate::error::expect_length;
use crate::model::{check_size, push_trees};
use crate::real::Real;
use crate::{ImportError, Model, Source, cut_levels};

#[derive(Deserialize)]
struct File {
    learner: Learner,
    /// Of the XGBoost that saved it.
    #[serde(default)]
    version: Vec<u32>,
}

#[derive(Deserialize)]
struct Learner {
    #[serde(default)]
    attributes: Attributes,
    #[serde(default)]
    feature_names: Vec<String>,
    gradient_booster: Booster,
    learner_model_param: Shape,
    objective: Objective,
}

#[derive(Default, Deserialize)]
struct Attributes {
    best_iteration: Option<String>,
    /// The trees up to there, for each output.
    best_ntree_limit: Option<String>,
}

#[derive(Deserialize)]
struct Shape {
    base_score: String,
    num_class: String,
    num_feature: String,
    num_target: Option<String>,
}

#[derive(Deserialize)]
struct Objective {
    name: String,
}

/// A booster named `dart` wraps one named `gbtree`. Newer versions keep DART's weights with the trees.
#[derive(Deserialize)]
struct Booster {
    name: String,
    model: Option<Forest>,
    gbtree: Option<Box<Booster>>,
    weight_drop: Option<Vec<Real>>,
}

/// Most fields are optional, so that a linear booster gets far enough to be refused by name.
#[derive(Deserialize)]
struct Forest {
    gbtree_model_param: Option<ForestShape>,
    #[serde(default)]
    trees: Vec<NodeLists>,
    #[serde(default)]
    tree_info: Vec<usize>,
    iteration_indptr: Option<Vec<usize>>,
    weight_drop: Option<Vec<Real>>,
    #[serde(default)]
    cats: Categories,
}

#[derive(Deserialize)]
struct ForestShape {
    num_trees: String,
    num_parallel_tree: Option<String>,
}

#[derive(Default, Deserialize)]
struct Categories {
    enc: Vec<LevelList>,
}

/// A feature's levels: whole numbers, or, with offsets, the bytes of their text.
#[derive(Deserialize)]
struct LevelList {
    offsets: Option<Vec<usize>>,
    #[serde(rename = "type", default)]
    number_type: i64,
    values: Vec<i64>,
}

pub(crate) fn from_json(json: &[u8]) -> Result<Model, ImportError> {
    serde_json::from_slice::<File>(json).map_err(ImportError::malformed)?.into_model()
}

pub(crate) fn from_ubjson(bytes: &[u8]) -> Result<Model, ImportError> {
    ubjson::from_slice::<File>(bytes).map_err(ImportError::malformed)?.into_model()
}

impl File {
    fn into_model(self) -> Result<Model, ImportError> {
        let Self { learner, version } = self;
        // Up to 1.3.0, this objective's base score was a probability.
        let is_old = !version.is_empty() && version[..] <= [1, 3, 0][..];
        let objective = match learner.objective.name.as_str() {
            "binary:logitraw" if is_old => "binary:logistic",
            name => name,
        };
        let forest = learner.gradient_booster.into_forest()?;
        let shape = &learner.learner_model_param;
        let features = count("num_feature", &shape.num_feature)?;
        let targets = count("num_target", shape.num_target.as_deref().unwrap_or("1"))?;
        let outputs = count("num_class", &shape.num_class)?.max(targets);
        check_size(features, outputs)?;

        let base = base_margins(&shape.base_score, objective, outputs)?;
        let mut ensemble = Ensemble::new(features, base)?;
        let used = forest.trees_used(&learner.attributes, outputs)?;
        let trees = forest.trees.iter().take(used).enumerate().map(|(number, tree)| {
            let weight = forest.weight_drop.as_ref().map_or(1.0, |weights| weights[number].0 as f32);
            Ok((tree.build(weight.into())?, forest.tree_info[number]))
        });
        push_trees(&mut ensemble, trees)?;

        let mut model = Model::new(ensemble)
            .with_source(Source::XgBoost)
            .with_objective(crate::objective::of_loss(objective, outputs));
        if !learner.feature_names.is_empty() {
            model = model.with_feature_names(learner.feature_names)?;
        }
        for (feature, list) in forest.cats.enc.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
            let damaged =
                || ImportError::malformed(format!("the levels of feature {feature} overrun their text"));
            if list.has_pieces_alike() {
                return Err(ImportError::unsupported(
                    format!("a model that has cut two levels of feature {feature} to the same text"),
                    "XGBoost 3.1 to 3.3 lose the text of some levels when any is not ASCII, and its own predictions \
                     then confuse these two; train again with XGBoost 3.4 or later",
                ));
            }
            model = model.with_levels(feature, list.levels().ok_or_else(damaged)?)?;
        }
        Ok(model)
    }
}

impl Booster {
    fn into_forest(self) -> Result<Forest, ImportError> {
        match (self.name.as_str(), self.model, self.gbtree) {
            ("gbtree" | "dart", Some(forest), _) => Ok(forest),
            ("dart", None, Some(inner)) if self.weight_drop.is_some() => {
                Ok(Forest { weight_drop: self.weight_drop, ..inner.into_forest()? })
            }
            ("gbtree" | "dart", ..) => Err(ImportError::malformed("the booster lacks its trees or weights")),
            (name, ..) => Err(ImportError::unsupported(
                format!("the XGBoost booster {name:?}"),
                "only gbtree and dart are made of trees",
            )),
        }
    }
}

impl Forest {
    /// The number of trees up to the best iteration of early stopping, after a check of the lists' lengths.
    fn trees_used(&self, best: &Attributes, outputs: usize) -> Result<usize, ImportError> {
        let shape = self.gbtree_model_param.as_ref();
        let shape = shape.ok_or_else(|| ImportError::malformed("gbtree_model_param is missing"))?;
        let trees = count("num_trees", &shape.num_trees)?;
        expect_length("trees", self.trees.len(), trees)?;
        expect_length("tree_info", self.tree_info.len(), trees)?;
        expect_length("weight_drop", self.weight_drop.as_ref().map_or(trees, Vec::len), trees)?;

        let Some(best_iteration) = &best.best_iteration else { return Ok(trees) };
        let rounds = count("best_iteration", best_iteration)?.saturating_add(1);
        if let Some(starts) = &self.iteration_indptr {
            return Ok(starts.get(rounds).copied().unwrap_or(trees));
        }
        // Before 1.6, nothing else tells that a round of a random forest has many trees.
        if let (None, Some(limit)) = (&shape.num_parallel_tree, &best.best_ntree_limit) {
            return Ok(count("best_ntree_limit", limit)?.saturating_mul(outputs));
        }
        let parallel = count("num_parallel_tree", shape.num_parallel_tree.as_deref().unwrap_or("1"))?;
        Ok(rounds.saturating_mul(outputs).saturating_mul(parallel))
    }
}

impl LevelList {
    fn is_empty(&self) -> bool {
        self.values.is_empty() && self.offsets.as_ref().is_none_or(|offsets| offsets.len() < 2)
    }

    /// Levels differ from each other, unless they were [cut](cut_levels) in the wrong places.
    fn has_pieces_alike(&self) -> bool {
        let ends = self.offsets.iter().flat_map(|offsets| offsets.windows(2));
        let mut seen = std::collections::HashSet::new();
        !ends.filter_map(|ends| self.values.get(ends[0]..ends[1])).all(|piece| seen.insert(piece))
    }

    fn levels(&self) -> Option<Vec<String>> {
        let Some(offsets) = &self.offsets else {
            // UBJSON has no wide unsigned types, so XGBoost may store their bits in signed ones.
            let level = |&value: &i64| match self.number_type {
                12 => (value as u16).to_string(),
                14 => (value as u32).to_string(),
                16 => (value as u64).to_string(),
                _ => value.to_string(),
            };
            return Some(self.values.iter().map(level).collect());
        };
        let bytes: Vec<u8> = self.values.iter().map(|&byte| byte as u8).collect();
        let pieces: Vec<&[u8]> =
            offsets.windows(2).map(|ends| bytes.get(ends[0]..ends[1])).collect::<Option<_>>()?;
        let levels: Option<Vec<String>> =
            pieces.iter().map(|piece| String::from_utf8(piece.to_vec()).ok()).collect();
        levels.or_else(|| Some(cut_levels::recounted(&bytes, pieces.iter().map(|piece| piece.len()))))
    }
}

/// `base_score` is one number or a list, on the scale of predictions; the trees add to its margin.
fn base_margins(base_score: &str, objective: &str, outputs: usize) -> Result<Vec<f64>, ImportError> {
    let link = link_of(objective, outputs)?;
    let scores = base_score.trim_matches(['[', ']']).split(',');
    let margins = scores.map(|score| score.trim().parse::<f32>().map(|score| link(score.into())));
    let margins = margins.collect::<Result<Vec<_>, _>>();
    let margins = margins.map_err(|_| ImportError::malformed(format!("base_score is {base_score:?}")))?;
    if let [shared] = margins[..] {
        return Ok(vec![shared; outputs]);
    }
    expect_length("base_score", margins.len(), outputs)?;
    Ok(margins)
}

fn link_of(objective: &str, outputs: usize) -> Result<fn(f64) -> f64, ImportError> {
    Ok(match objective {
        // In `f32` like XGBoost, whose rounding shows in the margin of a probability near 1.
        "binary:logistic" | "reg:logistic" => {
            |score| -f64::from(1.0 / (score as f32).clamp(1e-6, 1.0 - 1e-6) - 1.0).ln()
        }
        "count:poisson" | "reg:gamma" | "reg:tweedie" | "survival:aft" | "survival:cox" => f64::ln,
        "binary:hinge"
        | "binary:logitraw"
        | "multi:softmax"
        | "multi:softprob"
        | "rank:map"
        | "rank:ndcg"
        | "rank:pairwise"
        | "reg:absoluteerror"
        | "reg:linear"
        | "reg:pseudohubererror"
        | "reg:quantileerror"
        | "reg:squarederror"
        | "reg:squaredlogerror" => |score| score,
        // Several expectiles are stored as the distances between them, under a link of their own.
        "reg:expectileerror" if outputs == 1 => |score| score,
        _ => {
            let what = format!("the XGBoost objective {objective:?} with {outputs} output(s)");
            return Err(ImportError::unsupported(what, "the margin of its base score is not known"));
        }
    })
}
