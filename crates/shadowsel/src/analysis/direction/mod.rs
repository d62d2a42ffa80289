//! Which way each accepted feature acts, and on which class or target.

mod assign;
mod series;
mod trend;

pub(crate) use assign::add_directions;
