//! From hits to decisions. Each rule is a type of its own, which knows nothing of the machine that asks it.

mod binomial;
mod contract;
mod max_t;
mod tails;

pub(crate) use binomial::Binomial;
pub use binomial::Correction;
pub(crate) use contract::{MOST_TRIALS, Rule, Shuffles};
pub(crate) use max_t::MaxT;
pub(crate) use tails::{at_most, tail};
