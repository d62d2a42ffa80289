//! Cross-validation of sets of features.

mod concordance;
mod cross_validation;
mod division;
mod encodings;
mod folds;
mod held_out;
mod judge;
mod model;
mod own;
mod score;

pub use cross_validation::CrossValidation;
pub(crate) use folds::{Folds, MOST_ROWS, Reselect, TREES, model_columns};
pub(crate) use held_out::HeldOut;
pub(crate) use judge::{Judge, soften_votes};
pub(crate) use model::RowSample;
pub use own::{OwnScore, OwnValidation};
