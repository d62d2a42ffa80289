//! The compiled part of the R package. `src/init.c` registers its entry points with R.
//!
//! Nothing here calls R back. Long work runs as a `Job`, which R polls, so an interrupt or an error in a
//! user's function never has to unwind through Rust.

#![allow(missing_docs, reason = "savvy makes a public C function for each entry point")]

mod column;
mod errors;
mod job;
mod problem;
mod results;
mod scorer;
mod values;
