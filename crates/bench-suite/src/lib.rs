//! Tables with known answers, shared by the studies in this package's programs.

mod awkward;
mod dataset;
mod draws;
mod held_out;
mod madelon;
mod question;
mod studies;
mod synthetic;
mod tidy;
mod undeclared;
mod workloads;

pub use dataset::{Dataset, repository};
pub use draws::normal;
pub use madelon::madelon;
pub use question::Question;
pub use synthetic::{Structure, Synthetic};
pub use tidy::{signal, wide};
pub use workloads::{workload, workload_names};
