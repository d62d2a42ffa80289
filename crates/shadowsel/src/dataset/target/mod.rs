//! The kinds of target. Each turns itself into the numeric columns that learners fit.

mod classes;
mod event;
mod hazard;
mod numbers;
mod read;
mod response;
mod survival;

pub(super) use event::Events;
pub(crate) use read::plain_response;
pub(super) use read::{check_complete, read_numbers, read_target};
pub(crate) use response::{Relabelled, Response};
