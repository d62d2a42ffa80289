//! Binned tree learners: a single tree, random forest, extra trees and gradient boosting, for
//! numbers and classes, with row weights, missing values and categories.
//!
//! ```
//! use shadowsel_forest::ndarray::{Array2, array};
//! use shadowsel_forest::{Forest, Model, Target};
//!
//! let x = Array2::from_shape_fn((200, 2), |(row, column)| (row * (column + 1) % 200) as f64);
//! let y = Target::classes((0..200).map(|row| u32::from(row >= 100)).collect())?;
//! let model = Model::builder().seed(1).fit(&Forest::random(), x.view(), &y)?;
//!
//! let chance_of_class_1 = model.predict(array![[20.0, 40.0], [180.0, 160.0]].view())?;
//! assert!(chance_of_class_1[[0, 0]] < 0.1 && chance_of_class_1[[1, 0]] > 0.9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Trees are shared among the threads of the current rayon pool. One seed gives one model, with
//! any number of threads and on any processor.
//!
//! The Cargo feature `smartcore`, on by default, adds smartcore's random forest as a learner.

mod bins;
mod boosting;
mod candidates;
mod cut;
mod forest;
mod grow;
mod growth;
mod lanes;
mod layout;
mod learner;
mod levels;
mod model;
mod node;
mod search;
#[cfg(test)]
mod simd_tests;
#[cfg(feature = "smartcore")]
mod smartcore;
mod sort;
mod sparse_rows;
mod sums;

#[cfg(feature = "smartcore")]
pub use self::smartcore::Smartcore;
pub use bins::Bins;
pub use boosting::Boosting;
pub use forest::Forest;
pub use learner::{FitError, Learner};
pub use model::{Model, ModelBuilder};
pub use ndarray;
pub use shadowsel_core::{
    Codes, Column, DataError, Ensemble, Fitted, Labels, ModelError, Random, RowSet, Split, Target, Training,
    Tree, TreeBuilder,
};
pub use shadowsel_resample::{Design, DesignError, Draw};
