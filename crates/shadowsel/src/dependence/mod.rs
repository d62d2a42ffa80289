//! Examines the rows for dependence that nobody declared, and tests again the features that it could have misled.
//!
//! Trials and scans run as if the rows were independent, so estimators, checkpoints and clusters need know nothing of
//! this. A feature that they accept stays accepted only if it passes here too.

mod drift;
mod duplication;
mod examination;
mod file_order;
mod keys;
mod labels;
mod order;
mod review;
mod rows;
mod subjects;
mod time;

pub(crate) use drift::add_drift;
pub(crate) use examination::{Examination, Structure};
