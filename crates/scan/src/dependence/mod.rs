//! Dependence among rows that nobody declared: copies, synthetic rows, groups and order.
//!
//! A test that takes rows to be independent holds if *either* the column or the target is exchangeable. It fails only
//! where both follow the same structure. So each column is judged by its own dependence, and independent columns keep
//! all their power.

mod additive;
mod contrasts;
mod copies;
mod cosine;
mod grouping;
mod inflation;
mod memory;
mod rows;
mod run_length;
mod spectrum;
mod synthetic;
mod values;
mod whitened;

pub use additive::{less_effects, strongest};
pub use contrasts::{Contrast, column_contrasts, column_scores, rank_scores};
pub use copies::copies;
pub use grouping::{Grouping, Roughness};
pub use inflation::deflated;
pub use memory::{Memory, acts_beyond_errors};
pub use run_length::run_length;
pub use synthetic::{MOST_ROWS_A_CLASS, Quantity, synthetic_rows};
pub use values::{dot, residuals, standardised};
pub use whitened::WhitenedTest;
