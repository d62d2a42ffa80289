//! Cross-validation of sets of features.

mod concordance;
mod cross_validation;
mod folds;
mod forward;
mod held_out;
mod judge;
mod model;
mod score;

pub use cross_validation::CrossValidation;
pub(crate) use folds::{Effort, Folds, model_columns};
pub(crate) use forward::ranked_accepted;
pub(crate) use held_out::HeldOut;
pub(crate) use judge::{Judge, soften_votes};
pub(crate) use model::RowSample;
