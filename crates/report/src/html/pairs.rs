//! Pairs of accepted features that act together in a model.

use super::parts::{chips, note, plain_table};
use crate::markup::escaped;
use crate::{Details, Pair};

pub(super) fn strongest(details: &Details) -> String {
    let Some(first) = details.pairs.first() else { return String::new() };
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let row = |pair: &Pair| {
        let sizes = [pair.together, pair.alone[0], pair.alone[1]].map(percent);
        [chips(pair.features.iter())]
            .into_iter()
            .chain(sizes)
            .chain(pair.target.as_deref().map(|it| escaped(it).to_string()))
            .collect()
    };
    let headings = ["pair", "together", "first alone", "second alone", "target"];
    note(
        "Two features interact if the effect of one depends on the other. This is what a boosted model of up to 50 \
         accepted columns uses, and it is not a test: a model finds some interaction in any table. Each \
         figure is a mean SHAP interaction value, as a share of all that the model does.",
    ) + &plain_table(&headings[..4 + usize::from(first.target.is_some())], details.pairs.iter().map(row))
}
