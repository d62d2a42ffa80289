//! Accepted columns that can stand in for one another.

mod association;
mod groups;

pub(crate) use association::Compared;
pub(crate) use groups::{add_correlated, correlated_groups, without_copies};
