//! The problem to report when a Parquet file cannot be decoded.

use crate::Problem;

pub(super) fn damaged(reason: impl ToString) -> Problem {
    Problem::Damaged { format: "Parquet", reason: reason.to_string() }
}
