//! Credits a column only with what it adds to the covariates.
//!
//! Columns are tested against the target's residuals, under a design that knows the covariates, so that the scans
//! take them out of each column too. Models see only that part of a column which the covariates do not explain, since
//! it could otherwise stand in for one of them in an interaction.

mod basis;
mod followers;
mod outcomes;

pub(crate) use basis::term_of_codes;
pub(super) use followers::detach_followers;
pub(super) use outcomes::adjusted;
