//! Cross-validation, stability, the report's details and smartcore, as a caller sees them.

mod details;
mod large;
mod short_lists;
mod signals;
#[cfg(feature = "smartcore")]
mod smartcore;
mod stability;
mod tables;
mod validation;
