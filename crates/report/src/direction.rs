//! The words for which way an accepted feature acts, and by how much.

use crate::number::figure;
use crate::text::shortened;
use crate::{Direction, EffectSize, Event, Evidence, Feature, Results, Task, Through};

const NAME_WIDTH: usize = 24;

impl Feature {
    /// The class of which its direction and its effect speak.
    pub(crate) fn class(&self) -> Option<&String> {
        self.marks.as_ref().or(self.effect.as_ref().and_then(|effect| effect.class.as_ref()))
    }

    /// Whether the plain figures go against the direction, which allows for strata, covariates or stronger columns.
    fn is_reversed(&self) -> bool {
        self.effect.as_ref().is_some_and(|effect| match self.direction {
            Some(Direction::Higher) => effect.high < effect.low,
            Some(Direction::Lower) => effect.high > effect.low,
            _ => false,
        })
    }
}

impl Results {
    /// What a feature's direction and effect measure, such as "mean price".
    pub(crate) fn measure_of(&self, feature: &Feature) -> String {
        let target = feature.target.as_ref().unwrap_or(&self.target);
        let target = if target.is_empty() { "target".to_owned() } else { shortened(target, NAME_WIDTH) };
        let has_named_grades = self.classes.iter().any(|class| class.parse::<f64>().is_err());
        match (feature.class(), &self.event) {
            (_, Some(event)) if ["1", "true", "yes"].contains(&&*event.value.to_lowercase()) => {
                format!("rate of {}", shortened(&event.column, NAME_WIDTH))
            }
            (_, Some(Event { column, value, .. })) => {
                format!("rate of {} = {}", shortened(column, NAME_WIDTH), shortened(value, NAME_WIDTH))
            }
            (Some(class), _) => format!("share of {target} = {}", shortened(class, NAME_WIDTH)),
            _ if self.task == Task::Classification && feature.effect.is_none() => target,
            _ if has_named_grades => format!("mean grade of {target}"),
            _ => format!("mean {target}"),
        }
    }

    /// The measure of every feature that has a direction, if they all have the same.
    pub(crate) fn common_measure(&self) -> Option<String> {
        let features = self.features.iter().filter(|it| it.direction.is_some() || it.effect.is_some());
        let mut measures = features.map(|feature| self.measure_of(feature));
        measures.next().filter(|first| measures.all(|measure| measure == *first))
    }

    /// A table's cell, such as "lower: 31.2 → 14.3" or "higher at Oslo: 6.8% → 42.7%". Unless the heading can
    /// say what is measured, the cell starts with that.
    pub(crate) fn effect_phrase(&self, feature: &Feature, names_the_measure: bool) -> Option<String> {
        let shown = |value: f64| match feature.class() {
            Some(_) => format!("{:.1}%", 100.0 * value),
            None => figure(value, feature.effect.as_ref().map_or(3, digits_to_tell_apart)),
        };
        let middle = feature.effect.as_ref().and_then(|it| Some((it.low, it.middle?, it.high)));
        let goes_one_way = middle.is_some_and(|(low, middle, high)| (low < middle) == (middle < high));
        let way = match (feature.direction?, &feature.level) {
            // The column tells more by its shape than by its trend, though its thirds go one way.
            (Direction::Neither, _) if goes_one_way && feature.found_by.contains(&Evidence::Alone) => {
                "uneven".to_owned()
            }
            (Direction::Neither, _) => "no trend".to_owned(),
            (direction, Some(level)) => format!("{} at {}", direction.as_str(), shortened(level, NAME_WIDTH)),
            (direction, None) => direction.as_str().to_owned(),
        };
        let phrase = match (&feature.effect, feature.through) {
            (Some(EffectSize { low, high, missing: Some(missing), .. }), Some(Through::Missing)) => {
                let (present, way) = (low.midpoint(*high), if missing > high { "higher" } else { "lower" });
                format!("{way} if missing: {} → {}", shown(present), shown(*missing))
            }
            (_, Some(Through::Missing)) => "only by being missing".to_owned(),
            (None, _) => way,
            (Some(EffectSize { spread: Some([low, high]), .. }), _) => {
                format!("standard deviation: {} → {}", figure(*low, 3), figure(*high, 3))
            }
            (Some(effect), _) => {
                let steps = [Some(effect.low), effect.middle, Some(effect.high)].into_iter().flatten();
                let adjusted = if feature.is_reversed() { " once adjusted" } else { "" };
                let missing = effect.missing.map(|missing| format!("; {} if missing", shown(missing)));
                format!(
                    "{way}{adjusted}: {}{}",
                    Vec::from_iter(steps.map(shown)).join(" → "),
                    missing.unwrap_or_default()
                )
            }
        };
        Some(if names_the_measure { format!("{} {phrase}", self.measure_of(feature)) } else { phrase })
    }

    /// How to read the effects.
    pub(crate) fn effect_note(&self) -> Option<String> {
        let measured = || self.features.iter().filter(|feature| feature.effect.is_some());
        let parts = [
            (measured().any(|it| it.level.is_none() && it.through != Some(Through::Missing)))
                .then_some("from a feature's lowest third to its highest"),
            measured().any(|it| it.level.is_some()).then_some("from the other levels to the one named"),
            measured().any(|it| it.through == Some(Through::Missing)).then_some("from present to missing"),
        ];
        let parts: Vec<&str> = parts.into_iter().flatten().collect();
        let unit = match self.task {
            Task::Survival if self.settings.contains_key("entry") => {
                " Rates are events per unit of time (for dates, a second), standardised to the same times at risk."
            }
            Task::Survival => " Rates are events per unit of time.",
            _ => "",
        };
        (!parts.is_empty())
            .then(|| format!("Arrows go {}, with no model behind them.{unit}", parts.join(", or ")))
    }

    /// The accepted features whose values tell nothing.
    pub(crate) fn missingness_note(&self) -> Option<String> {
        let only = self.features.iter().filter(|feature| feature.through == Some(Through::Missing));
        let names: Vec<&String> = only.map(|feature| &feature.name).collect();
        (!names.is_empty()).then(|| {
            format!(
                "Accepted only for being missing, and not for the values: {}. Ask why the cells are empty.",
                crate::quoted_list(names)
            )
        })
    }
}

/// A target far from 0, such as a year, needs more than three digits.
fn digits_to_tell_apart(effect: &EffectSize) -> usize {
    let gap = (effect.high - effect.low).abs().max(effect.missing.map_or(0.0, |it| (it - effect.low).abs()));
    ((effect.low.abs() / gap).log10().floor() as i64).saturating_add(2).clamp(3, 6) as usize
}
