//! The sentences that say how to read the box plot.

use super::rows::{Choice, Group};
use crate::columns::kinds_that_found;
use crate::number::{count, counted};
use crate::{Feature, Results, Rule};

/// Stands beside the name of a feature that was accepted below the shadows' line.
pub(super) const MARK: &str = "†";

/// The captions of a plot in a file of its own.
pub(super) fn of_sheet(results: &Results, choice: Choice, groups: &[Group]) -> Vec<String> {
    let mut lines = vec![
        format!(
            "Scores over {}. Boxes show the median and quartiles, whiskers the whole range.",
            counted(results.trials, "trial")
        ),
        format!("Shadows are shuffled columns. {}", dashed_line(results)),
    ];
    let (shown, all) = (choice.features(results), results.features.len());
    if shown.len() < all {
        let which = choice.only.map_or(String::new(), |decision| format!("{} ", decision.as_str()));
        let is_cut = shown.len() < Choice { top: None, ..choice }.features(results).len();
        lines.push(format!(
            "Shown: the {}{}, of {} tested. Left out: {}.",
            if is_cut { "top " } else { "" },
            counted(shown.len(), &format!("{which}feature")),
            count(all),
            count(all - shown.len())
        ));
    }
    lines.extend(pooled(groups));
    lines.extend(below_line(results, shown));
    lines
}

/// How many features have no box of their own, if any.
pub(super) fn pooled(groups: &[Group]) -> Option<String> {
    let pooled: usize = groups.iter().map(|group| group.pooled).sum();
    (pooled > 0).then(|| {
        format!(
            "{} features have no box of their own; the last box of their decision holds their medians.",
            count(pooled)
        )
    })
}

pub(crate) fn dashed_line(results: &Results) -> &'static str {
    match results.evidence.is_empty() {
        true => "The dashed line is the median score needed for a hit.",
        false => "The dashed line is the median score needed for a hit from the model.",
    }
}

/// What the mark means and what found the marked features, a line each. Empty if none is marked.
pub(crate) fn below_line<'a>(results: &Results, shown: impl IntoIterator<Item = &'a Feature>) -> Vec<String> {
    let marked: Vec<_> = shown.into_iter().filter(|it| results.is_accepted_below_line(it)).collect();
    if marked.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!(
        "{MARK} Accepted, though below the line in at least half of the trials: {}.",
        counted(marked.len(), "feature")
    )];
    if results.method.rule() == Rule::Fdr {
        lines.push("A q-value weighs a feature against all the shadows, not only against the best.".into());
    }
    lines.extend(kinds_that_found(marked.iter().copied()).into_iter().map(|kind| {
        let found = marked.iter().filter(|feature| feature.found_by.contains(&kind)).count();
        format!("Found by \"{}\" ({}): {}.", kind.as_str(), count(found), kind.meaning())
    }));
    lines
}
