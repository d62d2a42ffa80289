//! Tables with known answers, shared by the studies in this package's programs.

mod dataset;
mod madelon;
mod synthetic;
mod workloads;

pub use dataset::{Dataset, repository};
pub use madelon::madelon;
pub use synthetic::Synthetic;
pub use workloads::{WORKLOADS, signal, wide, workload};
