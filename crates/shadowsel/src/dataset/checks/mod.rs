//! What is refused, and what earns a warning, before the first trial.

mod contrast;
mod copies;
mod drift;
mod duplicates;
mod names;
mod warnings;

pub(super) use contrast::check_contrast;
pub(super) use names::listed;
pub(crate) use warnings::warnings;
