//! Feature importance of tree ensembles: gain, split count, permutation, mean |SHAP| and out-of-bag SHAP.
//!
//! [`ValueMetric::of_model`] scores a model of `shadowsel-forest` or `shadowsel-import` on a matrix:
//!
//! ```
//! use shadowsel_forest::ndarray::Array2;
//! use shadowsel_forest::{Boosting, Model};
//! use shadowsel_importance::*;
//!
//! // The class follows the second of two columns.
//! let x = Array2::from_shape_fn((200, 2), |(row, column)| [row % 7, 2 * row][column] as f64);
//! let held_out = Array2::from_shape_fn((200, 2), |(row, column)| [row % 5, 2 * row + 1][column] as f64);
//! let y = Target::classes((0..200).map(|row| u32::from(row >= 100)).collect())?;
//! let rows = ValueRows::new(held_out.view(), &y)?;
//!
//! let model = Model::builder().fit(&Boosting::default(), x.view(), &y)?;
//! let shap = MeanAbsShap.of_model(&model, &rows, 0)?;
//! assert!(shap.scores()[1] > 10.0 * shap.scores()[0]);
//!
//! // The bytes of an XGBoost or LightGBM file are read in the same way.
//! let file = shadowsel_import::Model::new(model.ensemble().clone()).to_bytes();
//! let imported = shadowsel_import::Model::from_bytes(&file)?;
//! assert_eq!(MeanAbsShap.of_model(&imported, &rows, 0)?, shap);
//!
//! // Permutation compares predictions with the target, so it must be told that these are log-odds.
//! let rise = Permutation::default().of_model(&imported.with_link(Link::Logit), &rows, 0)?;
//! assert!(rise.scores()[1] > 0.3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Metric::importance`] scores what a learner returns, a [`Fitted`], on the byte codes that it reads:
//!
//! ```
//! use shadowsel_importance::*;
//!
//! // One split, on the second of two columns, which predicts the target exactly.
//! let mut tree = TreeBuilder::new(1);
//! tree.split(4.0, Split::at_most(1, 1.0, [1, 2]));
//! tree.leaf(2.0, &[0.0]);
//! tree.leaf(2.0, &[1.0]);
//! let mut ensemble = Ensemble::new(2, vec![0.0])?;
//! ensemble.push(tree.build()?, 0)?;
//!
//! let (a, b) = (Codes::ordered(vec![1, 2, 1, 2]), Codes::ordered(vec![1, 1, 2, 2]));
//! let (columns, target) = ([&a, &b], Target::classes(vec![0, 0, 1, 1])?);
//! let design = Design::new(4)?;
//! let rows = ScoredRows::all(Training::new(&columns, &target, None)?, &design)?;
//!
//! let importance = MeanAbsShap.importance(&Fitted::new(ensemble), &rows, 0)?;
//! assert_eq!(importance.scores(), [0.0, 0.5]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For a model that is not made of trees, see [`permutation_importance`]. For SHAP values from
//! elsewhere, see [`MeanAbsShap::of_values`] and [`OobShap::of_values`].

mod detours;
mod metric;
mod permutation;
mod plain;
mod shap;
mod splits;
mod values;

pub use metric::{Importance, ImportanceError, Metric, ScoredRows};
pub use permutation::Permutation;
pub use plain::{permutation_importance, try_permutation_importance};
pub use shadowsel_core::{Codes, Ensemble, Fitted, Link, Split, Target, Training, TreeBuilder, ValueModel};
pub use shadowsel_resample::Design;
pub use shap::{MeanAbsShap, OobShap};
pub use splits::{Gain, SplitCount};
pub use values::{ValueMetric, ValueRows};
