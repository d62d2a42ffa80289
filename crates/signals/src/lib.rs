//! Tests what a column [adds](Study::adds) to others, and finds the separate [signals](Study::signals) among many.
//!
//! ```
//! use shadowsel_signals::{Codes, Outcome, Rows, Study, Variable};
//!
//! let column = |code: &dyn Fn(usize) -> usize| {
//!     Variable::new(&Codes::ordered((0..600).map(|row| 1 + code(row) as u8).collect()), f64::from)
//! };
//! let cause = |row: usize| row * 7 % 50;
//! let columns = [column(&cause), column(&|row| 49 - cause(row)), column(&|row| cause(row) + row * row % 23)];
//! let target = (0..600).map(|row| (cause(row) as f64 - 25.0).abs() + (row as f64).sin()).collect();
//! let study = Study::new(&columns, vec![Outcome::Numbers(target)], Rows::new(600))?;
//!
//! assert!(study.adds(0, &[2]) < 1e-10 && study.adds(2, &[0]) > 0.01);
//! let signals = study.signals((&[], &[]), 0.05 / 3.0, &|| false).expect("nothing stops it");
//! assert_eq!((signals.len(), signals[0].stand_ins.len()), (1, 1));
//! # Ok::<(), shadowsel_signals::StudyError>(())
//! ```
//!
//! Work is shared among the threads of the current rayon pool, and their number never changes a result.

mod algebra;
mod contrasts;
mod fit;
mod outcome;
mod regression;
mod rows;
mod search;
mod study;
mod term;
mod variable;
mod variance;

pub use outcome::Outcome;
pub use rows::Rows;
pub use search::{MOST_SIGNALS, Signal};
pub use shadowsel_core::Codes;
pub use study::{Study, StudyError};
pub use variable::Variable;
