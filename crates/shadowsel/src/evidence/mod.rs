//! The scans that speak beside the model: each column alone, against residuals, and in pairs.
//!
//! They are run once, with the first trial. This folder chooses how much work each gets, and how much of the error rate.

mod alone;
mod gather;
mod pairs;
mod residual;
mod scanner;

pub(crate) use scanner::{Scanner, Shares};
