//! Types shared by the shadowsel crates: columns, targets, trees and seeds.
//!
//! ```
//! use shadowsel_core::{Ensemble, Split, TreeBuilder};
//!
//! let mut stump = TreeBuilder::new(1);
//! stump.split(10.0, Split::at_most(0, 2.5, [1, 2]));
//! stump.leaf(4.0, &[-1.0]);
//! stump.leaf(6.0, &[1.0]);
//! let mut model = Ensemble::new(1, vec![0.5])?;
//! model.push(stump.build()?, 0)?;
//! assert_eq!(model.predict(|_feature| 3.0), [1.5]);
//! # Ok::<(), shadowsel_core::ModelError>(())
//! ```

mod codes;
mod column;
mod ensemble;
mod link;
#[doc(hidden)]
pub mod memory;
mod routing;
mod seed;
#[doc(hidden)]
pub mod sparse;
#[doc(hidden)]
pub mod spelling;
mod split;
mod target;
mod training;
mod tree;
mod value_model;

pub use codes::Codes;
pub use column::{Column, Labels};
pub use ensemble::Ensemble;
pub use link::{Link, Objective};
pub use seed::{Random, derive_seed};
pub use split::Split;
pub use target::{DataError, Target};
pub use training::{Fitted, RowSet, Training};
pub use tree::{ModelError, Tree, TreeBuilder};
pub use value_model::ValueModel;
