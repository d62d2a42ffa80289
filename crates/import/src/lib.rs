//! Reads XGBoost, LightGBM, CatBoost and scikit-learn tree models, routing every row as they do.
//!
//! [`Model::from_bytes`] reads a model file, and [`Model::to_bytes`] saves any [`Ensemble`] in
//! shadowsel's own format. scikit-learn has no file format; [`SklearnTree`] takes its arrays.
//!
//! ```
//! use shadowsel_import::{Column, Labels, Model};
//!
//! let lightgbm_file = "tree
//! num_tree_per_iteration=1
//! max_feature_idx=0
//! feature_names=colour
//! feature_infos=-1:0:1
//!
//! Tree=0
//! num_leaves=2
//! split_feature=0
//! threshold=0
//! decision_type=1
//! left_child=-1
//! right_child=-2
//! leaf_value=0.5 -0.5
//! leaf_count=30 70
//! internal_count=100
//! cat_boundaries=0 1
//! cat_threshold=2
//!
//! end of trees
//! pandas_categorical:[[\"blue\", \"red\"]]";
//! let model = Model::from_bytes(lightgbm_file.as_bytes())?;
//! let colours = model.encode(0, &Column::Categories(Labels::new([Some("red"), Some("blue")])))?;
//! assert_eq!(model.ensemble().predict(|_feature| colours[0]), [0.5]);
//! assert_eq!(Model::from_bytes(&model.to_bytes())?, model);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catboost;
mod cut_levels;
mod detect;
mod encode;
mod encoded;
mod error;
mod levels;
mod lightgbm;
mod model;
mod names;
mod objective;
mod places;
mod real;
mod single;
mod sklearn;
mod stored;
mod xgboost;

pub use encoded::Encoded;
pub use error::{ColumnError, ImportError};
pub use levels::Origin;
pub use model::{Model, Source};
pub use shadowsel_core::{Column, Ensemble, Labels, ModelError, Objective, Split, Tree, TreeBuilder};
pub use sklearn::SklearnTree;
