//! Which way each accepted feature acts, on which class or target, and by how much.

mod assign;
mod effect;
mod series;
mod trend;

pub(crate) use assign::add_directions;
