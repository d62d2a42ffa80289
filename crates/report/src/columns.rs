//! The columns of the ranked table, shared by the terminal and the HTML.

use std::collections::BTreeSet;

use crate::number::figure;
use crate::text::shortened;
use crate::{Evidence, Feature, Reason, Results};

/// Every table for people opens with the feature's name and its decision.
const FIXED_HEADINGS: [&str; 2] = ["feature", "decision"];
const PARTNER_WIDTH: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Column {
    QValue,
    AdjustedP,
    FoundBy,
    Effect,
    Observed,
    Size,
    Hits,
    Median,
    Stability,
}

/// The columns that a reader may quote, and that have something to say in this run. The CSV and the JSON have more.
pub(crate) struct Columns<'a> {
    results: &'a Results,
    shown: Vec<Column>,
    /// What all effects measure, if that is one thing.
    measure: Option<String>,
}

impl<'a> Columns<'a> {
    pub fn of(results: &'a Results) -> Self {
        use Column::{AdjustedP, Effect, FoundBy, Hits, Median, Observed, QValue, Size, Stability};
        let any = |has: &dyn Fn(&Feature) -> bool| results.features.iter().any(has);
        let is_strict = any(&|it| it.adjusted_p_value.is_some());
        let columns = [
            (QValue, results.has_q_values() && !is_strict),
            (AdjustedP, is_strict),
            (FoundBy, any(&|it| !it.found_by.is_empty())),
            (Effect, any(&|it| it.direction.is_some())),
            (Observed, any(&|it| it.observed.is_some_and(|rows| rows < results.rows))),
            (Size, results.has_sets()),
            // Beside an error rate, the hits matter only where they kept a feature out.
            (Hits, !is_strict && (results.applied_q_limit().is_none() || any(&|it| it.advice.is_some()))),
            (Median, true),
            (Stability, any(&|it| it.stability.is_some())),
        ];
        let shown = columns.into_iter().filter(|it| it.1).map(|it| it.0).collect();
        Self { results, shown, measure: results.common_measure() }
    }

    /// The table's first row.
    pub fn headings(&self) -> Vec<String> {
        let heading = |column: &Column| match column {
            Column::QValue => "q-value",
            Column::AdjustedP => "adjusted p-value",
            Column::FoundBy => "found by",
            Column::Effect => self.measure.as_deref().unwrap_or("effect"),
            Column::Observed => "rows",
            Column::Size => "columns",
            Column::Hits => "hits",
            Column::Median => "importance",
            Column::Stability => "stability",
        };
        FIXED_HEADINGS.into_iter().chain(self.shown.iter().map(heading)).map(String::from).collect()
    }

    /// The places in a row, counted from 0, of the cells that hold words and not numbers.
    pub fn word_positions(&self) -> Vec<usize> {
        let has_words = |(column, _): &(&Column, usize)| matches!(column, Column::FoundBy | Column::Effect);
        let others = self.shown.iter().zip(FIXED_HEADINGS.len()..).filter(has_words).map(|it| it.1);
        (0..FIXED_HEADINGS.len()).chain(others).collect()
    }

    /// A feature's row.
    pub fn cells(&self, feature: &Feature, name_width: usize) -> Vec<String> {
        // The other reasons show in the row's figures.
        let reason = feature.reason.filter(|reason| !matches!(reason, Reason::Hits | Reason::QValue));
        let is_leak = self.results.leaks.iter().any(|leak| feature.column_names().contains(&leak.column));
        let remark = reason
            .map(Reason::as_str)
            .or(is_leak.then_some("leak?"))
            .or(feature.rough_fixed.then_some("rough fix"));
        let remark = remark.map(|remark| format!(" ({remark})")).unwrap_or_default();
        let words = [shortened(&feature.name, name_width), format!("{}{remark}", feature.decision.as_str())];
        let others =
            self.shown.iter().map(|&column| self.text(column, feature).unwrap_or_else(|| "-".into()));
        words.into_iter().chain(others).collect()
    }

    fn text(&self, column: Column, feature: &Feature) -> Option<String> {
        match column {
            Column::QValue => feature.q_value.map(|value| figure(value, 2)),
            Column::AdjustedP => feature.adjusted_p_value.map(|value| figure(value, 2)),
            Column::FoundBy => Some(found_by(feature)).filter(|kinds| !kinds.is_empty()),
            Column::Effect => self.results.effect_phrase(feature, self.measure.is_none()),
            Column::Observed => feature.observed.map(|rows| rows.to_string()),
            Column::Size => Some(feature.columns.len().to_string()),
            Column::Hits => Some(format!("{}/{}", feature.hits, feature.trials)),
            Column::Median => Some(figure(feature.median_importance, 3)),
            Column::Stability => feature.stability.map(|share| format!("{:.0}%", 100.0 * share)),
        }
    }
}

/// What found the feature, such as "model, pair with age".
pub(crate) fn found_by(feature: &Feature) -> String {
    // Strong columns are in many pairs and triples, whose names would only widen the table.
    let is_alone = feature.found_by.contains(&Evidence::Alone);
    let word = |kind: &Evidence| match (kind, &feature.partner) {
        _ if is_alone => kind.as_str().into(),
        (Evidence::Pair, Some(partner)) => format!("pair with {}", shortened(partner, PARTNER_WIDTH)),
        (Evidence::Triple, _) if !feature.triple_with.is_empty() => {
            let others = feature.triple_with.iter().map(|name| shortened(name, PARTNER_WIDTH / 2));
            format!("triple with {}", Vec::from_iter(others).join(" and "))
        }
        _ => kind.as_str().into(),
    };
    feature.found_by.iter().map(word).collect::<Vec<_>>().join(", ")
}

/// The kinds of evidence that found any of the features, which are the ones that a key has to explain.
pub(crate) fn kinds_that_found<'a>(features: impl IntoIterator<Item = &'a Feature>) -> BTreeSet<Evidence> {
    features.into_iter().flat_map(|feature| feature.found_by.iter().copied()).collect()
}
