//! The columns of the ranked table, shared by the terminal, the CSV and the HTML.

use crate::number::figure;
use crate::text::shortened;
use crate::{Feature, Results};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Column<'a> {
    Hits,
    Median,
    HitP,
    AdjustedP,
    Stability,
    Class(usize, &'a str),
}

impl<'a> Column<'a> {
    /// A table for people has room for this many classes. The CSV and the JSON hold them all.
    const SHOWN_CLASSES: usize = 10;

    /// The columns for which some feature has a value.
    pub(crate) fn all(results: &'a Results) -> Vec<Self> {
        let classes = results.classes.iter().enumerate().map(|(index, name)| Self::Class(index, name));
        let optional = [Self::AdjustedP, Self::Stability].into_iter().chain(classes);
        let filled = optional.filter(|column| results.features.iter().any(|row| column.value(row).is_some()));
        [Self::Hits, Self::Median, Self::HitP].into_iter().chain(filled).collect()
    }

    /// The columns of a table for people.
    pub(crate) fn shown(results: &'a Results) -> Vec<Self> {
        let mut columns = Self::all(results);
        columns.retain(|column| !matches!(column, Self::Class(Self::SHOWN_CLASSES.., _)));
        columns
    }

    pub(crate) fn heading(self) -> String {
        match self {
            Self::Hits => "hits".into(),
            Self::Median => "median importance".into(),
            Self::HitP => "hit p-value".into(),
            Self::AdjustedP => "adjusted p-value".into(),
            Self::Stability => "stability".into(),
            Self::Class(_, name) => format!("class {}", shortened(name, 16)),
        }
    }

    pub(crate) fn value(self, feature: &Feature) -> Option<f64> {
        match self {
            Self::Hits => Some(feature.hits as f64),
            Self::Median => Some(feature.median_importance),
            Self::HitP => Some(feature.hit_p_value),
            Self::AdjustedP => feature.adjusted_p_value,
            Self::Stability => feature.stability,
            Self::Class(index, _) => feature.class_importance.get(index).copied(),
        }
        .filter(|value| value.is_finite())
    }

    fn text(self, feature: &Feature) -> String {
        match (self, self.value(feature)) {
            (_, None) => "-".into(),
            (Self::Hits, _) => format!("{}/{}", feature.hits, feature.trials),
            (Self::HitP, Some(p)) => figure(p, 2),
            (Self::Stability, Some(share)) => format!("{:.0}%", 100.0 * share),
            (_, Some(value)) => figure(value, 3),
        }
    }
}

/// The first row of a table for people.
pub(crate) fn headings(columns: &[Column]) -> Vec<String> {
    ["feature".into(), "decision".into()]
        .into_iter()
        .chain(columns.iter().map(|column| column.heading()))
        .collect()
}

/// A feature's row of a table for people.
pub(crate) fn cells(feature: &Feature, columns: &[Column], name_width: usize) -> Vec<String> {
    let remark = feature.reason.as_deref().or(feature.rough_fixed.then_some("rough fix"));
    let remark = remark.map(|remark| format!(" ({})", shortened(remark, 20))).unwrap_or_default();
    let decision = format!("{}{remark}", feature.decision.as_str());
    let words = [shortened(&feature.name, name_width), decision];
    words.into_iter().chain(columns.iter().map(|column| column.text(feature))).collect()
}
