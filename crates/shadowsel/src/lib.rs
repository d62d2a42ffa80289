//! Which columns of a table matter: Boruta feature selection, scored by exact TreeSHAP.
//!
//! ```
//! use shadowsel::{Column, Data, Decision, Selector, ndarray::Array2};
//!
//! let x = Array2::from_shape_fn((200, 3), |(row, column)| ((row * row * (column + 3)) as f64).sin());
//! let y = Column::Numbers(x.column(1).iter().map(|x| x.exp()).collect());
//! let data = Data::builder("y", y).matrix(x.view(), ["a", "b", "c"]).build()?;
//! let results = Selector::new().select(&data)?;
//!
//! let accepted: Vec<&str> = results.with_decision(Decision::Accepted).map(|f| f.name.as_str()).collect();
//! assert_eq!(accepted, ["b"]);
//! # Ok::<(), shadowsel::Error>(())
//! ```
//!
//! [`Data`] is the table, binned once. [`Selector`] holds the options, and [`Run`] is a selection
//! under way, for callers who want progress, cancellation or checkpoints. The crates
//! that this one wires together are re-exported, and each works alone.

mod analysis;
#[doc(hidden)]
pub mod binding;
mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod dataset;
mod dependence;
mod error;
mod evidence;
mod helper_forest;
mod options;
mod roles;
mod run;
mod strata;
#[cfg(test)]
mod survival_cases;
mod threads;
mod trial;
mod wording;

pub use analysis::CrossValidation;
pub use dataset::{BinnedColumn, Binner, Data, DataBuilder, NamedColumn};
pub use error::{CheckpointError, Error};
pub use options::{
    CorrectionChoice, Cuts, ImportanceChoice, LearnerChoice, Mtry, PresetChoice, SampleChoice, ScoreChoice,
    TaskChoice,
};
pub use roles::{Role, Roles};
pub use run::{Run, Selector};
pub use shadowsel_boruta::{Observer, Progress};
pub use shadowsel_core::{Column, Labels};
pub use shadowsel_report::{Decision, Results};
pub use {
    ndarray, shadowsel_boruta as boruta, shadowsel_forest as forest, shadowsel_importance as importance,
    shadowsel_report as report, shadowsel_sampling as sampling, shadowsel_scan as scan,
    shadowsel_signals as signals,
};
