//! What is refused, and what earns a warning, before the first trial.

mod contrast;
mod copies;
mod drift;
mod duplicates;
mod warnings;

pub(super) use contrast::check_contrast;
pub(crate) use warnings::warnings;
