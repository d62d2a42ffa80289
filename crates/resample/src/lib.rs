//! Shuffles, bags and folds of rows that respect classes, groups, strata, covariates and blocks.
//!
//! A [`Design`] says how a table's rows were made. Every draw comes from it and a seed, and a [`Projection`] takes
//! out of any numbers what it knows of them.
//!
//! ```
//! use shadowsel_resample::{Design, Draw};
//!
//! // Four subjects, each measured twice.
//! let design = Design::new(8)?.with_groups(&[0, 0, 1, 1, 2, 2, 3, 3])?;
//!
//! let sources = design.shuffle(7);
//! assert!(sources.chunks(2).all(|subject| subject[0] / 2 == subject[1] / 2));
//!
//! let bag = design.bag(Draw::with_replacement(8), 7);
//! assert_eq!(bag.counts().iter().sum::<u32>(), 8);
//!
//! for fold in design.folds(4, 7)? {
//!     assert_eq!((fold.train().len(), fold.test().len()), (6, 2));
//! }
//! # Ok::<(), shadowsel_resample::DesignError>(())
//! ```

mod bag;
mod bounded;
mod design;
mod fold;
mod partition;
mod pieces;
mod pool;
mod projection;
mod shuffle;
mod term;

pub use bag::{Bag, Draw};
pub use design::{Design, DesignError};
pub use fold::Fold;
pub use projection::Projection;
pub use term::Term;
