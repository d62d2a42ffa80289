//! Cross-validation of sets of features.

mod concordance;
mod cross_validation;
mod folds;
mod forward;
mod model;
mod score;

pub use cross_validation::CrossValidation;
pub(crate) use folds::Effort;
pub(crate) use forward::ranked_accepted;
pub(crate) use model::RowSample;
