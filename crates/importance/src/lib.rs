//! Feature importance of tree ensembles: gain, split count, permutation, mean |SHAP| and out-of-bag SHAP.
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
//! For a model that is not made of trees, see [`permutation_importance`].

mod detours;
mod metric;
mod permutation;
mod plain;
mod shap;
mod splits;

pub use metric::{Importance, ImportanceError, Metric, ScoredRows};
pub use permutation::Permutation;
pub use plain::{permutation_importance, try_permutation_importance};
pub use shadowsel_core::{Codes, Ensemble, Fitted, Split, Target, Training, TreeBuilder};
pub use shadowsel_resample::Design;
pub use shap::{MeanAbsShap, OobShap};
pub use splits::{Gain, SplitCount};
