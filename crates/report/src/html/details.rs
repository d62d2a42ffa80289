//! The sections of the report that come from [`Details`].

use super::effect;
use super::parts::{chips, note, plain_table, section};
use crate::markup::escaped;
use crate::number::{count, figure};
use crate::{Details, Effect, Validation};

/// More charts than this would make the page slow to open, and nobody would read them.
const CHARTED: usize = 500;

pub(super) fn sections(details: &Details) -> String {
    [
        section("Cross-validated score", &details.validation.as_ref().map(validation).unwrap_or_default()),
        section("Correlated features", &correlated(details)),
        section("How each feature acts", &effects(&details.effects)),
    ]
    .concat()
}

fn validation(validation: &Validation) -> String {
    let name = escaped(&validation.score);
    let better = if validation.higher_is_better { "higher" } else { "lower" };
    let card = |(heading, score): (&str, f64)| {
        let score = figure(score, 4);
        format!(
            "<div class=\"card\"><h3>{heading}</h3><p><strong>{score}</strong> \
             <span class=\"note\">{name}, {better} is better</span></p></div>"
        )
    };
    let cards = [("All columns", validation.all), ("Selected columns (optimistic)", validation.selected)];
    let caveat = note(&format!(
        "From {}-fold cross-validation. The score with the selected columns is optimistic, because selection \
         saw all rows, the held-out ones too. For a fair estimate, select inside each fold or score on new rows.",
        validation.folds
    ));
    format!("{caveat}<div class=\"scores\">{}</div>\n", cards.map(card).concat())
}

fn correlated(details: &Details) -> String {
    let Some(groups) = &details.correlated else { return String::new() };
    let rule = match details.correlation_rule.as_str() {
        "" => "a strong correlation",
        rule => rule,
    };
    if groups.is_empty() {
        return note(&format!("No two accepted features are linked by {rule}."));
    }
    let rows =
        groups.iter().map(|group| vec![chips(group.features.iter()), format!("{:.2}", group.correlation)]);
    note(&format!(
        "These accepted features are linked by {rule}. Boruta keeps every relevant column, even one that \
         repeats another, and such columns share their importance. A small model may need only one of each group."
    )) + &plain_table(&["group", "mean |correlation|"], rows)
}

fn effects(effects: &[Effect]) -> String {
    if effects.is_empty() {
        return String::new();
    }
    let mut caption = String::from(
        "A SHAP value is how far a feature moves one row's prediction from the average. Each chart shows the \
         mean SHAP value across the feature's binned values, and at its right the distribution of all its SHAP \
         values. Bands and bars span one standard deviation. Each chart has its own scale. They describe the \
         model, not causes, and hold no row of the data.",
    );
    if effects.len() > CHARTED {
        caption += &format!(" The first {CHARTED} of {} features are shown.", count(effects.len()));
    }
    let figures: String = effects.iter().take(CHARTED).map(effect::figure).collect();
    format!("{}<div class=\"effects\">\n{figures}</div>\n", note(&caption))
}
