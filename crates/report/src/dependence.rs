//! Dependence that a run found among its rows, and what became of features over time.

use serde::{Deserialize, Serialize};

use crate::number::counted;
use crate::text::quoted;

/// One way in which the rows are not independent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dependence {
    /// What it is.
    pub kind: DependenceKind,
    /// The column that names the groups or gives the order. Without one, the file's own order does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// How many rows repeat an earlier one, or are synthetic.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<usize>,
    /// Whether it shows only in how widely the target varies.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_of_spread: bool,
}

/// A kind of [`Dependence`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DependenceKind {
    /// Rows are copies or near copies of others.
    Copies,
    /// Rows were made up from others, as by SMOTE.
    Synthetic,
    /// Rows come in groups, such as subjects.
    Groups,
    /// Rows resemble those before them.
    Order,
}

/// How an accepted feature changed from the earlier half of the rows to the later.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Drift {
    /// Its effect fell by more than half.
    Fades,
    /// Its effect changed its sign.
    Reverses,
    /// Its values are others.
    Shifts,
}

impl DependenceKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Copies, Self::Synthetic, Self::Groups, Self::Order];

    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Copies => "copies",
            Self::Synthetic => "synthetic rows",
            Self::Groups => "undeclared subjects",
            Self::Order => "time order",
        }
    }
}

impl Dependence {
    /// A finding with a column, a count of rows, or neither.
    pub fn new(kind: DependenceKind, column: Option<String>, rows: Option<usize>) -> Self {
        Self { kind, column, rows, is_of_spread: false }
    }

    /// What was found and what was done about it, safe to print on a terminal.
    pub fn sentence(&self) -> String {
        let rows = counted(self.rows.unwrap_or(0), "row");
        let grouped = "Columns that are alike within them were tested group by group.";
        let ordered = "Columns that do so too were tested against their own memory.";
        let target = if self.is_of_spread { "target's spread" } else { "target" };
        match (self.kind, self.column.as_deref().map(quoted)) {
            (DependenceKind::Copies, _) => {
                format!("The table holds copies or near copies of its rows ({rows}). Each set counts once.")
            }
            (DependenceKind::Synthetic, _) => format!(
                "The table holds synthetic rows between others of their class, as SMOTE makes ({rows}). A column \
                 must pass without them."
            ),
            (DependenceKind::Groups, Some(column)) => {
                format!("{column} seems to name groups of rows, such as subjects. {grouped}")
            }
            (DependenceKind::Groups, None) => {
                format!("The rows seem to come in runs, such as one for each subject. {grouped}")
            }
            (DependenceKind::Order, Some(column)) => {
                format!("Along {column}, the {target} resembles its past. {ordered}")
            }
            (DependenceKind::Order, None) => {
                format!("In the file's order, the {target} resembles the rows before it. {ordered}")
            }
        }
    }
}
