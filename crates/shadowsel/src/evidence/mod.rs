//! The scans that run beside the model: each column alone, against residuals and their size, in pairs and in triples.
//!
//! They are run once, beside the first trial. This folder chooses how much work each gets, and how much of the error rate.

mod alone;
mod pairs;
mod residual;
mod scan;
mod scanner;
mod scans;
mod spread;
mod teams;
mod triples;

pub(crate) use scanner::Scanner;
pub(crate) use scans::{ALL_SCANS, kind_of, model_share};
