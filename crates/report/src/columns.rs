//! The columns of the ranked table, shared by the terminal and the HTML.

use std::collections::BTreeSet;

use crate::number::figure;
use crate::text::shortened;
use crate::{Evidence, Feature, Reason, Results, direction};

/// Every table for people opens with the feature's name and its decision.
const FIXED_HEADINGS: [&str; 2] = ["feature", "decision"];
const PARTNER_WIDTH: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Column<'a> {
    QValue,
    FoundBy,
    Direction,
    Size,
    Hits,
    Median,
    HitP,
    AdjustedP,
    Stability,
    Class(usize, &'a str),
    Target(usize, &'a str),
}

impl<'a> Column<'a> {
    /// A table for people has room for this many classes or targets. The CSV and the JSON hold them all.
    const SHOWN_CLASSES: usize = 10;

    /// The columns for which some feature has a value.
    pub(crate) fn all(results: &'a Results) -> Vec<Self> {
        let classes = results.classes.iter().enumerate().map(|(index, name)| Self::Class(index, name));
        let targets = results.targets.iter().enumerate().map(|(index, it)| Self::Target(index, &it.name));
        let optional = [Self::AdjustedP, Self::Stability].into_iter().chain(classes).chain(targets);
        let is_filled = |column: &Self| results.features.iter().any(|feature| column.has_value(feature));
        let leading =
            [Self::QValue, Self::FoundBy, Self::Direction, Self::Size].into_iter().filter(is_filled);
        leading.chain([Self::Hits, Self::Median, Self::HitP]).chain(optional.filter(is_filled)).collect()
    }

    /// The columns of a table for people.
    pub(crate) fn shown(results: &'a Results) -> Vec<Self> {
        let mut columns = Self::all(results);
        columns.retain(|column| {
            !matches!(column, Self::Class(Self::SHOWN_CLASSES.., _) | Self::Target(Self::SHOWN_CLASSES.., _))
        });
        columns
    }

    pub(crate) fn heading(self) -> String {
        match self {
            Self::QValue => "q-value".into(),
            Self::FoundBy => "found by".into(),
            Self::Direction => "direction".into(),
            Self::Size => "columns".into(),
            Self::Hits => "hits".into(),
            Self::Median => "median importance".into(),
            Self::HitP => "hit p-value".into(),
            Self::AdjustedP => "adjusted p-value".into(),
            Self::Stability => "stability".into(),
            Self::Class(_, name) => format!("class {}", shortened(name, 16)),
            Self::Target(_, name) => format!("for {}", shortened(name, 16)),
        }
    }

    fn has_value(self, feature: &Feature) -> bool {
        match self {
            Self::FoundBy => !feature.found_by.is_empty(),
            Self::Direction => feature.direction.is_some(),
            _ => self.value(feature).is_some(),
        }
    }

    /// The number in the feature's cell, if it holds one.
    pub(crate) fn value(self, feature: &Feature) -> Option<f64> {
        match self {
            Self::QValue => feature.q_value,
            Self::FoundBy | Self::Direction => None,
            Self::Size => (!feature.columns.is_empty()).then_some(feature.columns.len() as f64),
            Self::Hits => Some(feature.hits as f64),
            Self::Median => Some(feature.median_importance),
            Self::HitP => Some(feature.hit_p_value),
            Self::AdjustedP => feature.adjusted_p_value,
            Self::Stability => feature.stability,
            Self::Class(index, _) => feature.class_importance.get(index).copied(),
            Self::Target(index, _) => feature.target_importance.get(index).copied(),
        }
        .filter(|value| value.is_finite())
    }

    fn text(self, feature: &Feature) -> String {
        match (self, self.value(feature)) {
            (Self::FoundBy, _) if self.has_value(feature) => found_by(feature),
            (Self::Direction, _) => direction::phrase(feature).unwrap_or_else(|| "-".into()),
            (_, None) => "-".into(),
            (Self::Size, Some(columns)) => columns.to_string(),
            (Self::Hits, _) => format!("{}/{}", feature.hits, feature.trials),
            (Self::HitP, Some(p)) => figure(p, 2),
            (Self::Stability, Some(share)) => format!("{:.0}%", 100.0 * share),
            (_, Some(value)) => figure(value, 3),
        }
    }
}

/// The first row of a table for people.
pub(crate) fn headings(columns: &[Column]) -> Vec<String> {
    FIXED_HEADINGS
        .map(String::from)
        .into_iter()
        .chain(columns.iter().map(|column| column.heading()))
        .collect()
}

/// The places in a row, counted from 0, of the cells that hold words and not numbers.
pub(crate) fn word_positions(columns: &[Column]) -> Vec<usize> {
    let has_words = |&position: &usize| matches!(columns[position], Column::FoundBy | Column::Direction);
    let others = (0..columns.len()).filter(has_words).map(|position| FIXED_HEADINGS.len() + position);
    (0..FIXED_HEADINGS.len()).chain(others).collect()
}

/// What found the feature, such as "alone, pair with age".
pub(crate) fn found_by(feature: &Feature) -> String {
    let word = |kind: &Evidence| match (kind, &feature.partner) {
        (Evidence::Pair, Some(partner)) => format!("pair with {}", shortened(partner, PARTNER_WIDTH)),
        _ => kind.as_str().into(),
    };
    feature.found_by.iter().map(word).collect::<Vec<_>>().join(", ")
}

/// The kinds of evidence that found any of the features, which are the ones that a key has to explain.
pub(crate) fn kinds_that_found<'a>(features: impl IntoIterator<Item = &'a Feature>) -> BTreeSet<Evidence> {
    features.into_iter().flat_map(|feature| feature.found_by.iter().copied()).collect()
}

/// A feature's row of a table for people.
pub(crate) fn cells(feature: &Feature, columns: &[Column], name_width: usize) -> Vec<String> {
    // The other reasons show in the row's figures.
    let reason = feature.reason.filter(|reason| !matches!(reason, Reason::Hits | Reason::QValue));
    let remark = reason.map(Reason::as_str).or(feature.rough_fixed.then_some("rough fix"));
    let remark = remark.map(|remark| format!(" ({remark})")).unwrap_or_default();
    let decision = format!("{}{remark}", feature.decision.as_str());
    let words = [shortened(&feature.name, name_width), decision];
    words.into_iter().chain(columns.iter().map(|column| column.text(feature))).collect()
}
