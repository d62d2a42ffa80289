//! A selection from start to finish: its state, the driver that keeps trials in flight, checkpoints and the result.

mod checkpoint;
mod driver;
mod executor;
mod finish;
mod memory;
mod reselect;
mod results;
mod resume;
mod selector;
mod state;

pub use executor::{Executor, Workers};
pub use selector::Selector;
pub use state::Run;
