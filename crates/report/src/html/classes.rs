//! Which features mark each of several classes, and how much each matters for each class or target.

use super::parts::{chips, note, plain_table};
use crate::number::{count, figure};
use crate::text::shortened_apart;
use crate::{Decision, Direction, Feature, Results};

const NAMED: usize = 12;

pub(super) fn markers(results: &Results) -> String {
    let mut marking = results.ranked();
    marking.retain(|feature| feature.decision == Decision::Accepted && feature.marks.is_some());
    if results.classes.len() < 3 || marking.is_empty() {
        return String::new();
    }
    let row = |class: &String| {
        let cell = |direction: Direction| {
            let marks = marking
                .iter()
                .filter(|it| it.marks.as_ref() == Some(class) && it.direction == Some(direction));
            let names: Vec<String> = marks
                .map(|it| it.level.as_ref().map_or(it.name.clone(), |level| format!("{} = {level}", it.name)))
                .collect();
            let more = (names.len() > NAMED).then(|| format!("and {} more", count(names.len() - NAMED)));
            chips(names.iter().take(NAMED)) + &more.unwrap_or_default()
        };
        let cells = [Direction::Higher, Direction::Lower, Direction::Neither].map(cell);
        [chips([class].into_iter())].into_iter().chain(cells).collect()
    };
    note(
        "A feature stands beside the class that it sets apart most, allowing for the classes' sizes. Those that set no class apart by themselves are left out.",
    ) + &plain_table(
        &["class", "higher in it", "lower in it", "different, with no trend"],
        results.classes.iter().map(row),
    )
}

/// The importances of the features that were not rejected, in tables that are narrow enough to print.
pub(super) fn importances(results: &Results) -> String {
    const AT_ONCE: usize = 7;
    const MOST_CELLS: usize = 20_000;
    let names = match results.targets.is_empty() {
        true => results.classes.iter().map(String::as_str).collect(),
        false => results.target_names(),
    };
    let scores = |feature: &Feature| [&feature.class_importance[..], &feature.target_importance].concat();
    let mut features = results.ranked();
    features.retain(|feature| feature.decision != Decision::Rejected && scores(feature).len() == names.len());
    if names.len() < 2 || features.is_empty() {
        return String::new();
    }
    let left_out = features.len().saturating_sub(MOST_CELLS / names.len());
    features.truncate(features.len() - left_out);
    let labels = shortened_apart(&names, 16);
    let at_once = names.len().div_ceil(names.len().div_ceil(AT_ONCE));
    let table = |first: usize| {
        let shown = first..names.len().min(first + at_once);
        let row = |feature: &&Feature| {
            let scores = scores(feature);
            let cell = |index: usize| {
                let sign = match feature.direction.filter(|_| feature.marks.as_deref() == Some(names[index]))
                {
                    Some(Direction::Higher) => "\u{a0}▲",
                    Some(Direction::Lower) => "\u{a0}▼",
                    Some(_) => "\u{a0}◆",
                    None => "",
                };
                figure(scores[index], 2) + sign
            };
            [chips([&feature.name].into_iter())].into_iter().chain(shown.clone().map(cell)).collect()
        };
        let headings = ["feature"].into_iter().chain(labels[shown.clone()].iter().map(String::as_str));
        plain_table(&Vec::from_iter(headings), features.iter().map(row))
    };
    let mut caption = String::from(match results.targets.is_empty() {
        true => {
            "How far each feature moves the chance of each class, up or down. Compare within a column, since a \
                 large class tends to have larger figures. A sign stands at the class that the feature sets apart \
                 most: ▲ if higher values or the level named go with it, ▼ if they go against it, ◆ if there is no trend."
        }
        false => "Each feature's importance for each target, in that target's own units.",
    });
    caption.extend((left_out > 0).then(|| format!(" The CSV has {} more features.", count(left_out))));
    note(&caption) + &String::from_iter((0..names.len()).step_by(at_once).map(table))
}
