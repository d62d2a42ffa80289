//! End-to-end tests: each runs the binary in a folder of its own.
#![cfg(feature = "cli")]

mod checkpoints;
mod dependence;
mod explain;
mod folder;
mod input;
mod outputs;
mod refusals;
mod report;
mod reproduction;
#[cfg(unix)]
mod signals;
mod studies;
mod tables;
mod warnings;
