//! The figures of the HTML report that need the data.

mod assemble;
mod correlated;
mod effects;
mod limits;
mod pairs;
mod scores;
