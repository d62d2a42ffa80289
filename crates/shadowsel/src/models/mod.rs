//! Models that take the effect of some columns out of a target.

mod additive;
mod out_of_bag;

pub(crate) use additive::{Additive, Term};
pub(crate) use out_of_bag::out_of_bag;
