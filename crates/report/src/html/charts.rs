//! The section with a chart for each accepted column, and where each one is on the page.

use std::collections::HashMap;

use super::effect;
use super::parts::note;
use crate::number::{count, counted};
use crate::text::{listed, quoted};
use crate::{BinValues, Decision, Details, Direction, Effect, Feature, Results};

/// More charts than this would make the page slow to open.
const CHARTED: usize = 1000;
/// The others are folded away, to keep the page short. A link to one of them unfolds it.
const UNFOLDED: usize = 12;

pub(super) struct Charts<'a> {
    effects: &'a [Effect],
    numbers: HashMap<&'a String, usize>,
}

impl<'a> Charts<'a> {
    pub(super) fn new(details: Option<&'a Details>) -> Self {
        let effects =
            details.map_or(&[][..], |details| &details.effects[..details.effects.len().min(CHARTED)]);
        Self { effects, numbers: effects.iter().map(|effect| &effect.feature).zip(1..).collect() }
    }

    /// The number of the feature's chart, or of a set's first.
    pub(super) fn number(&self, feature: &Feature) -> Option<usize> {
        feature.column_names().iter().filter_map(|name| self.numbers.get(name).copied()).min()
    }

    pub(super) fn section(&self, results: &Results) -> String {
        let accepted =
            || results.ranked().into_iter().filter(|feature| feature.decision == Decision::Accepted);
        let mut missing: Vec<&String> = accepted().flat_map(Feature::column_names).collect();
        missing.retain(|name| !self.numbers.contains_key(name));
        let missing = (!missing.is_empty()).then(|| {
            note(&format!(
                "No chart for {}: {}. At most {} columns get one, and a chart needs ten rows with like values.",
                counted(missing.len(), "accepted column"),
                listed(missing.iter().map(|name| quoted(name))),
                count(CHARTED)
            ))
        });
        if self.effects.is_empty() {
            return missing.unwrap_or_default();
        }
        let features: HashMap<&String, &Feature> = accepted().map(|it| (&it.name, it)).collect();
        let figure = |(effect, number): (&Effect, usize)| {
            let feature = features.get(&effect.feature).copied();
            let remark = feature.and_then(|feature| disagreement(results, feature, effect));
            effect::figure(effect, number, feature.and_then(|it| it.marks.as_ref()), remark)
        };
        let figures: Vec<String> = self.effects.iter().zip(1..).map(figure).collect();
        let (first, others) = figures.split_at(figures.len().min(UNFOLDED));
        let grid = |figures: &[String]| format!("<div class=\"effects\">\n{}</div>\n", figures.concat());
        let mut html = note(
            "A SHAP value is how far a feature moves one row's prediction from the average. Each chart shows the \
             mean SHAP value across the feature's binned values, and at its right the distribution of all its SHAP \
             values. Bands and bars span one standard deviation. Each chart has its own scale. They describe the \
             model, not causes. So that they give no row away, values that fewer than ten rows have are pooled or \
             left out.",
        );
        html += &(missing.unwrap_or_default() + &grid(first));
        if !others.is_empty() {
            html += &format!(
                "<details><summary>{}</summary>\n{}</details>\n",
                counted(others.len(), "more chart"),
                grid(others)
            );
        }
        html
    }
}

/// Says so if the chart goes against the feature's direction.
fn disagreement(results: &Results, feature: &Feature, effect: &Effect) -> Option<String> {
    let direction = feature.direction.filter(|&direction| direction != Direction::Neither)?;
    let output = match &effect.outputs[..] {
        [only] => only,
        several => several.iter().find(|output| Some(&output.class) == feature.class())?,
    };
    // The sign of the covariance between a bin's place and its mean.
    let place = |(index, values): (usize, &BinValues)| match (values, &feature.level) {
        (BinValues::Missing, _) => None,
        (BinValues::Level(level), Some(named)) => Some(f64::from(level == named)),
        _ => Some(index as f64),
    };
    let bins = effect.bins.iter().enumerate().zip(&output.means);
    let points: Vec<[f64; 3]> = bins
        .filter_map(|((index, bin), &mean)| Some([bin.rows as f64, place((index, &bin.values))?, mean]))
        .collect();
    let centre = points.iter().map(|[rows, place, _]| rows * place).sum::<f64>()
        / points.iter().map(|it| it[0]).sum::<f64>();
    let slope: f64 = points.iter().map(|[rows, place, mean]| rows * (place - centre) * mean).sum();
    (slope.abs() > 1e-9 && (slope > 0.0) != (direction == Direction::Higher)).then(|| {
        format!(
            "The table says that the {} is {} with it. This chart goes the other way, since its model gives \
             that credit to the columns that it goes with.",
            results.measure_of(feature),
            direction.as_str()
        )
    })
}
