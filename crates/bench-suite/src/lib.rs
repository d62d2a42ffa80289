//! Tables with known answers, shared by the studies in this package's programs.

mod madelon;
mod synthetic;
mod workloads;

pub use madelon::madelon;
pub use synthetic::Synthetic;
pub use workloads::{WORKLOADS, signal, workload};
