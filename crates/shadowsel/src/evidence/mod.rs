//! The scans that run beside the model: each column alone, against residuals, and in pairs.
//!
//! They are run once, with the first trial. This folder chooses how much work each gets, and how much of the error rate.

mod alone;
mod pairs;
mod residual;
mod scan;
mod scanner;
mod scans;

pub(crate) use scanner::Scanner;
pub(crate) use scans::{kind_of, model_share};
