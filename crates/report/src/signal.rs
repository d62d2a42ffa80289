//! The separate signals among the accepted columns.

use serde::{Deserialize, Serialize};

use crate::number::counted;

/// One thing that the target depends on, and the columns that could be it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signal {
    /// The column that carries it best.
    pub lead: String,
    /// The columns that the data cannot tell from the lead, the likeliest first. There are none if it is unique.
    pub stand_ins: Vec<String>,
    /// For what the lead adds to all the other leads.
    pub p_value: f64,
}

impl Signal {
    /// A finding.
    pub fn new(lead: String, stand_ins: Vec<String>, p_value: f64) -> Self {
        Self { lead, stand_ins, p_value }
    }

    /// The lead, and then the stand-ins.
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        [&self.lead].into_iter().chain(&self.stand_ins)
    }

    pub(crate) fn verdict(&self) -> &'static str {
        if self.stand_ins.is_empty() { "unique" } else { "one of these matters" }
    }

    /// A p-value that is too small to be exact is given as a bound.
    pub(crate) fn p_value_text(&self) -> String {
        if self.p_value < 1e-16 { "< 1e-16".into() } else { crate::number::figure(self.p_value, 2) }
    }
}

pub(crate) fn heading(signals: &[Signal]) -> String {
    match signals.len() {
        0 => "No signal is clear enough to name.".into(),
        1 => "1 signal, with the p-value of its lead.".into(),
        count => format!(
            "{}, the strongest first. Each p-value is for what the lead adds to the other leads.",
            counted(count, "separate signal")
        ),
    }
}

pub(crate) const CAVEAT: &str =
    "A column that is in no signal may still add something, and a rejected one was not compared.";
