//! Columns that tell suspiciously much.

use serde::{Deserialize, Serialize};

use crate::text::quoted;

/// A column that may have been made from the target, or filled in once the target was known.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Leak {
    /// The column's name.
    pub column: String,
    /// What makes it suspect.
    pub kind: LeakKind,
    /// The share of the target's variation that it explains by itself, from 0 to 1. A threshold's is not measured, and is 0.
    pub explains: f64,
}

/// What makes a column a possible [`Leak`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LeakKind {
    /// Its values all but give the target away.
    Values,
    /// Whether it is missing does.
    Missing,
    /// It explains several times as much as any column that is unlike it.
    Towering,
    /// It is a flag that says whether the target is above some value.
    Threshold,
}

impl Leak {
    /// A finding.
    pub fn new(column: String, kind: LeakKind, explains: f64) -> Self {
        Self { column, kind, explains }
    }

    /// The warning, safe to print on a terminal.
    pub fn sentence(&self) -> String {
        let (column, share) = (quoted(&self.column), format!("{:.0}%", 100.0 * self.explains));
        let finding = match self.kind {
            LeakKind::Values => {
                format!("{column} is nearly a copy of the target, and explains {share} of it")
            }
            LeakKind::Missing => {
                format!(
                    "whether {column} is missing is nearly a copy of the target, and explains {share} of it"
                )
            }
            LeakKind::Threshold => format!("{column} only says whether the target is above some value"),
            LeakKind::Towering => {
                format!("{column} alone explains {share} of the target, far more than any column unlike it")
            }
        };
        format!("Possible leak: {finding}. Drop it unless it is known before the target is.")
    }
}
