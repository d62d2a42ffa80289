//! SHAP leaf by leaf, for values against a background and for interactions.
//!
//! Merge the splits above a leaf by feature, and a row passes or fails each of those conditions. The leaf's part
//! in the row's values depends on nothing else. So [`walk`] gathers the rows into groups with one such pattern,
//! [`games`] works out each group's part with groups in SIMD lanes, and only adding it up is done for each row.
//! The [`background`] is likewise kept as a count of its patterns at each leaf.
//!
//! No sum runs across rows, so a row's values have the same bits in any batch and on any number of threads.

mod background;
mod batch;
mod games;
mod interactions;
mod interventional;
mod lanes;
mod scale;
mod walk;

pub use interactions::{Interactions, PairSize};
pub use interventional::Interventional;
pub use scale::Scale;
