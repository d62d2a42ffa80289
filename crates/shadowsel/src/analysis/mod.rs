//! What is worked out from a selection's decisions.

mod details;
mod direction;
mod stability;
mod validation;

pub(crate) use direction::add_directions;
pub(crate) use stability::add_stability;
pub use validation::CrossValidation;
pub(crate) use validation::ranked_accepted;
