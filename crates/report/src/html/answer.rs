//! The first screen: which columns matter, how sure that is, and what dropping the others costs.

use super::parts::{card, chips, note, prose};
use super::take_away::take_away;
use super::{left_out, scores};
use crate::markup::{element, escaped};
use crate::number::{count, counted};
use crate::{Decision, Details, Mention, Results};

/// More names would push the other two answers off the screen.
const NAMED: usize = 20;

pub(super) fn header(results: &Results, details: Option<&Details>, title: &str) -> String {
    let other_table = details.filter(|details| details.is_other_table).map(|_| {
        "The scores and the charts of effects come from another table than the one that was selected from. The \
         decisions are still those of the first table."
    });
    let warning =
        |text: &str| format!("<p class=\"warning\"><strong>Warning:</strong> {}</p>\n", escaped(text));
    let warnings: String =
        results.warnings.iter().map(String::as_str).chain(other_table).map(warning).collect();
    let notes = [left_out::notes(results, details), results.notes()].concat();
    let notes: String = notes.iter().map(|note| element("li", note)).collect();
    format!(
        "<header>\n{}\n{warnings}<p class=\"verdict\">{}</p>\n{}<div class=\"answers\">{}{}</div>\n{}{}</header>\n",
        element("h1", title),
        escaped(&results.tally()),
        which(results),
        card("How sure that is", &certainty(results)),
        card("What dropping the others costs", &scores::cost(results, details)),
        if notes.is_empty() { notes } else { format!("<ul>{notes}</ul>\n") },
        note(&results.why_stopped()),
    )
}

fn which(results: &Results) -> String {
    let mut accepted = results.ranked();
    accepted.retain(|feature| feature.decision == Decision::Accepted);
    let noun = results.tested_noun();
    let heading = match accepted.len() {
        0 => return card(&format!("No {noun} was shown to matter"), ""),
        1 => format!("This {noun} matters"),
        many => format!("These {} matter, most important first", counted(many, noun)),
    };
    let names = || accepted.iter().map(|feature| &feature.name);
    let mut html = format!("<p>{}</p>", chips(names().take(NAMED)));
    if accepted.len() > NAMED {
        html += &note(&format!(
            "And {} more, which are in the table below and in what these buttons give.",
            count(accepted.len() - NAMED)
        ));
    }
    card(&heading, &(html + &take_away("accepted", &accepted)))
}

fn certainty(results: &Results) -> String {
    let [accepted, tentative, rejected] = Decision::ALL.map(|each| results.with_decision(each).count());
    let strict = results.spelling.of(Mention::Switch("strict"));
    let no_rate = (accepted > 0 && results.error_rate().is_none()).then(|| {
        format!(
            "This run puts no figure on how many of them are noise. A run with {strict} would limit that."
        )
    });
    let is_tested = accepted > 0 && !results.features.iter().any(|feature| feature.rough_fixed);
    let basis = is_tested
        .then(|| "Each accepted column did better than shuffled columns, which are pure noise.".into());
    let claims: Vec<String> = basis.into_iter().chain(no_rate).chain(results.assurances()).collect();
    let doubts = [
        (tentative > 0)
            .then(|| format!("The run could not decide on {}.", counted(tentative, results.tested_noun()))),
        (rejected > 0)
            .then(|| "A rejected column may still have an effect too weak to show in these rows.".into()),
        (accepted > 0).then(|| "To matter is to help predict, which need not be to cause.".into()),
    ];
    let doubts: Vec<String> = doubts.into_iter().flatten().collect();
    format!("<p>{}</p>{}", prose(&claims.join(" "), results.spelling), note(&doubts.join(" ")))
}
