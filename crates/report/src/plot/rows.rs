//! What the box plot shows: its rows, and the five numbers of each box.

use crate::columns::found_by;
use crate::markup::colour;
use crate::number::{count, counted};
use crate::{Decision, Feature, Results, ShadowScores};

/// What the caller chose to see.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Choice {
    pub(super) only: Option<Decision>,
    pub(super) top: Option<usize>,
    pub(super) is_linear: bool,
}

impl Choice {
    /// The features to draw, ranked.
    pub(super) fn features(self, results: &Results) -> Vec<&Feature> {
        let mut ranked = results.ranked();
        ranked.retain(|feature| self.only.is_none_or(|decision| feature.decision == decision));
        ranked.truncate(self.top.unwrap_or(usize::MAX));
        ranked
    }
}

/// How many features get a box of their own.
#[derive(Debug, Clone, Copy)]
pub(super) struct Limits {
    /// Up to this many, all do.
    pub(super) all: usize,
    /// Beyond that, this many accepted, tentative and rejected ones. The others share a box.
    pub(super) each: [usize; 3],
}

/// Rows of one colour, under a heading.
pub(super) struct Group {
    pub(super) class: &'static str,
    pub(super) colour: &'static str,
    pub(super) heading: String,
    pub(super) rows: Vec<Row>,
    /// The features that share its last box.
    pub(super) pooled: usize,
}

#[derive(Default)]
pub(super) struct Row {
    pub(super) name: String,
    /// The name as drawn, which the layout shortens.
    pub(super) label: String,
    /// Lowest, lower quartile, median, upper quartile, highest.
    pub(super) summary: Option<[f64; 5]>,
    /// False for a box that is not one of the user's columns.
    pub(super) is_feature: bool,
    /// Whether it was accepted though the model scores it below the shadows' line.
    pub(super) is_below_line: bool,
    /// The evidence that speaks for a feature, in words; empty if there is none.
    pub(super) found_by: String,
}

/// The groups from top to bottom. The shadows stand between the tentative and the rejected features.
pub(super) fn groups(results: &Results, choice: Choice, limits: Limits) -> Vec<Group> {
    let ranked = choice.features(results);
    let [accepted, tentative, rejected] = Decision::ALL.map(|decision| {
        let features: Vec<_> = ranked.iter().copied().filter(|each| each.decision == decision).collect();
        let limit = if ranked.len() <= limits.all { limits.all } else { limits.each[decision as usize] };
        (!features.is_empty() || choice.only == Some(decision))
            .then(|| feature_group(results, decision, &features, limit))
    });
    [accepted, tentative, shadow_group(&results.shadows), rejected].into_iter().flatten().collect()
}

fn feature_group(results: &Results, decision: Decision, features: &[&Feature], limit: usize) -> Group {
    let (shown, pooled) = features.split_at(if features.len() > limit + 1 { limit } else { features.len() });
    let own_row = |feature: &&Feature| Row {
        name: feature.name.clone(),
        summary: summary(feature.history.iter().copied()).or_else(|| summary([feature.median_importance])),
        is_feature: true,
        is_below_line: results.is_accepted_below_line(feature),
        found_by: found_by(feature),
        ..Row::default()
    };
    let pooled_row = (!pooled.is_empty()).then(|| Row {
        name: format!("medians of {}", counted(pooled.len(), "other")),
        summary: summary(pooled.iter().map(|feature| feature.median_importance)),
        is_below_line: pooled.iter().any(|feature| results.is_accepted_below_line(feature)),
        ..Row::default()
    });
    let class = decision.as_str();
    let size = match (features.len(), results.with_decision(decision).count()) {
        (0, _) => "none".into(),
        (drawn, all) if drawn < all => format!("{} of {}", count(drawn), count(all)),
        (_, all) => count(all),
    };
    Group {
        class,
        colour: colour(decision),
        heading: format!("{}{} ({size})", class[..1].to_uppercase(), &class[1..]),
        rows: shown.iter().map(own_row).chain(pooled_row).collect(),
        pooled: pooled.len(),
    }
}

fn shadow_group(shadows: &[ShadowScores]) -> Option<Group> {
    let row = |name: &str, score: fn(&ShadowScores) -> f64| Row {
        name: format!("{name} shadow"),
        summary: summary(shadows.iter().map(score)),
        ..Row::default()
    };
    let rows = vec![
        row("maximum", |trial| trial.max),
        row("mean", |trial| trial.mean),
        row("median", |trial| trial.median),
        row("minimum", |trial| trial.min),
    ];
    (!shadows.is_empty()).then(|| Group {
        class: "shadow",
        colour: "#7d8590",
        heading: "Shadows".into(),
        rows,
        pooled: 0,
    })
}

/// The five-number summary of the finite scores, with quartiles interpolated as in NumPy and R.
pub(super) fn summary(scores: impl IntoIterator<Item = f64>) -> Option<[f64; 5]> {
    let mut sorted: Vec<f64> = scores.into_iter().filter(|score| score.is_finite()).collect();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len().checked_sub(1)?;
    Some([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
        let position = share * last as f64;
        sorted[position as usize] * (1.0 - position.fract())
            + sorted[position.ceil() as usize] * position.fract()
    }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn quartiles_match_numpy() {
        // numpy.percentile([9, 1, 4, 16, 2, 25], [0, 25, 50, 75, 100])
        let scores = [9.0, 1.0, f64::NAN, 4.0, 16.0, 2.0, 25.0];
        assert_eq!(super::summary(scores), Some([1.0, 2.5, 6.5, 14.25, 25.0]));
        assert_eq!(super::summary([]), None);
    }
}
