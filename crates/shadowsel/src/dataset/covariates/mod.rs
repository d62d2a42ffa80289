//! Credits a column only with what it adds to the covariates.
//!
//! Three things guard against a column that merely follows them. Columns are tested against the target's residuals.
//! Shadows are shuffled among rows of like prediction. And models see only that part of a column which the covariates
//! do not explain, since it could otherwise stand in for one of them in an interaction.

mod basis;
mod followers;
mod outcomes;

pub(super) use followers::detach_followers;
pub(super) use outcomes::adjusted;
