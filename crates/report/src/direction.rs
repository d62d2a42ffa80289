//! The words for which way an accepted feature acts.

use crate::text::shortened;
use crate::{Direction, Feature, Results, Task};

const NAME_WIDTH: usize = 24;

/// A table's cell, such as "higher", "lower in benign" or "price: higher at Oslo".
pub(crate) fn phrase(feature: &Feature) -> Option<String> {
    let direction = feature.direction?;
    let short = |name: &Option<String>| name.as_ref().map(|name| shortened(name, NAME_WIDTH));
    let words = match (direction, short(&feature.level), short(&feature.marks)) {
        (Direction::Neither, _, Some(class)) => format!("neither; marks {class}"),
        (_, Some(level), Some(class)) => format!("{level} marks {class}"),
        (_, None, Some(class)) => format!("{} in {class}", direction.as_str()),
        (_, Some(level), None) => format!("{} at {level}", direction.as_str()),
        (_, None, None) => direction.as_str().to_owned(),
    };
    Some(short(&feature.target).map_or_else(|| words.clone(), |target| format!("{target}: {words}")))
}

impl Results {
    /// How to read the directions, unless their own words say it.
    pub(crate) fn direction_note(&self) -> Option<String> {
        let what = if self.task == Task::Survival { "the risk of the event" } else { "the target" };
        let needs_words = |feature: &Feature| {
            feature.direction.is_some_and(|it| it != Direction::Neither) && feature.marks.is_none()
        };
        (self.features.iter().any(needs_words)).then(|| {
            format!("The direction says whether {what} is higher or lower where a feature is higher.")
        })
    }
}
