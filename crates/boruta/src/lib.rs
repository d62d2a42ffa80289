//! Boruta feature selection, for any model that can score columns.
//!
//! A trial pits every feature not yet rejected against *shadows*: shuffled copies of features. A
//! feature earns a hit when it scores above the best shadow, and its hits decide whether it is
//! accepted or rejected. This crate never sees data. It says which rows each shadow reads, and you
//! return one score a column.
//!
//! ```
//! use std::convert::Infallible;
//! use shadowsel_boruta::{Decision, Design, Scores, Selection, Settings, Trial};
//!
//! let y: Vec<f64> = (0..100).map(|row| f64::from(row) - 49.5).collect();
//! let columns: [Vec<f64>; 2] = [y.iter().map(|y| y.tanh()).collect(), y.iter().map(|y| y.cos()).collect()];
//! let design = Design::new(y.len())?;
//!
//! // Your model goes here. This one scores a column by its covariance with y.
//! let score = |column: &[f64]| column.iter().zip(&y).map(|(x, y)| x * y).sum::<f64>().abs();
//!
//! let source = |trial: &Trial| {
//!     let real = trial.features().iter().map(|&feature| score(&columns[feature as usize]));
//!     let shadows = trial.shadows().iter().map(|shadow| {
//!         let column = &columns[shadow.source() as usize];
//!         score(&shadow.rows(&design).iter().map(|&row| column[row as usize]).collect::<Vec<_>>())
//!     });
//!     Ok::<_, Infallible>(Scores::new(real.collect(), shadows.collect()))
//! };
//! let outcome = Selection::new(columns.len(), Settings::default())?.run(source, &())?;
//!
//! assert_eq!(outcome.with_decision(Decision::Accepted), [0]);
//! assert_eq!(outcome.with_decision(Decision::Rejected), [1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To run trials side by side, or on other machines, use [`Selection::ask`] and [`Selection::tell`]. For an error
//! rate, see [`SettingsBuilder::fdr`] and [`SettingsBuilder::combined_evidence`].

mod discoveries;
mod error;
mod evidence;
mod method;
mod outcome;
mod quantile;
mod rough_fix;
mod rule;
mod run;
mod scores;
mod selection;
mod settings;
mod significance;
mod status;
mod trial;

pub use error::{RunError, SelectionError, SettingsError};
pub use evidence::Evidence;
pub use method::Method;
pub use outcome::{Advice, Decisions, FeatureDecision};
#[doc(hidden)]
pub use rough_fix::RoughFix;
pub use rule::Correction;
pub use run::{ImportanceSource, Observer};
pub use scores::{Record, Scores, ShadowSummary};
pub use selection::Selection;
pub use settings::{Preset, Settings, SettingsBuilder};
pub use shadowsel_resample::{Design, DesignError};
pub use significance::q_values;
pub use status::{Basis, Decision, Progress, Stop};
pub use trial::{Shadow, Trial};
