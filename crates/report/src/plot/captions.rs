//! The sentences that say how to read the box plot.

use crate::columns::kinds_that_found;
use crate::number::{count, counted};
use crate::{Results, Rule};

/// Stands beside the name of a feature that was accepted below the shadows' line.
pub(super) const MARK: &str = "†";

pub(crate) fn dashed_line(results: &Results) -> &'static str {
    match results.evidence.is_empty() {
        true => "The dashed line is the median score needed for a hit.",
        false => "The dashed line is the median score needed for a hit from the model.",
    }
}

/// What the mark means and what found the marked features, a line each. Empty if none is marked.
pub(crate) fn below_line(results: &Results) -> Vec<String> {
    let marked: Vec<_> = results.accepted_below_line().collect();
    if marked.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!(
        "{MARK} Accepted, though below the line in at least half of the trials: {}.",
        counted(marked.len(), "feature")
    )];
    if results.rule == Rule::Fdr {
        lines.push("A q-value weighs a feature against all the shadows, not only against the best.".into());
    }
    lines.extend(kinds_that_found(marked.iter().copied()).into_iter().map(|kind| {
        let found = marked.iter().filter(|feature| feature.found_by.contains(&kind)).count();
        format!("Found by \"{}\" ({}): {}.", kind.as_str(), count(found), kind.meaning())
    }));
    lines
}
