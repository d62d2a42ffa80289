//! Which features mark each of several classes, and which way.

use super::parts::{chips, note, plain_table};
use crate::number::count;
use crate::{Decision, Direction, Results};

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
