//! The kinds of target. Each turns itself into the numeric columns that learners fit.

mod classes;
mod numbers;
mod read;
mod response;

pub(super) use read::{check_complete, read_numbers, read_target};
pub(crate) use response::{Relabelled, Response};
