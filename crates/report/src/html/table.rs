//! The report's table. The first rows are plain HTML; `report.js` draws any others from embedded JSON.

use super::parts::{note, prose};
use crate::columns::{Column, cells, headings, kinds_that_found, word_places};
use crate::markup::{element, escaped};
use crate::number::count;
use crate::{Decision, Evidence, Results};

const NAME_WIDTH: usize = 200;

pub(super) fn table(results: &Results) -> String {
    let columns = Column::shown(results);
    let rows: Vec<_> = results.ranked().iter().map(|feature| cells(feature, &columns, NAME_WIDTH)).collect();
    let open = rows.len() - results.with_decision(Decision::Rejected).count();
    let shown = if rows.len() <= 50 { rows.len() } else { (open + 10).clamp(25, 200).min(rows.len()) };

    let heading = |text: &String| {
        // The span keeps a line from breaking at the hyphen.
        let button = element("button", text)
            .replace("p-value", "<span>p-value</span>")
            .replace("q-value", "<span>q-value</span>");
        format!("<th scope=\"col\">{button}</th>")
    };
    let head: String = headings(&columns).iter().map(heading).collect();
    let body: String = rows[..shown].iter().map(|cells| row(cells)).collect();
    // No "<" may stand in a script element, where it could open a comment or a closing tag.
    let json = serde_json::to_string(&rows).expect("text always serialises").replace('<', "\\u003c");
    let scans = if results.evidence.is_empty() { "" } else { ", on any kind of evidence" };
    let explanation = format!(
        "In each trial a model is fitted on the features and on shadows, which are shuffled copies of them. \
         A feature earns a hit when it scores above the shadows{scans}. {}",
        results.figure_notes().join(" ")
    );
    let explanation = format!("<p class=\"note\">{}</p>\n", prose(&explanation, results.spelling));
    // The script sorts these columns as text, and the style sheet aligns them to the left.
    let words: Vec<_> = word_places(&columns).iter().map(usize::to_string).collect();
    format!(
        "{explanation}{}{}<div class=\"scroll\"><table id=\"ranking\" data-words=\"{}\">\
         <thead><tr>{head}</tr></thead>\n\
         <tbody>\n{body}</tbody></table></div>\n\
         <p class=\"note\"><span id=\"shown\" aria-live=\"polite\">Showing {} of {}.</span> \
         <button id=\"more\" hidden>Show more</button></p>\n\
         <script type=\"application/json\" id=\"rows\">{json}</script>\n",
        key(results),
        controls(results),
        words.join(" "),
        count(shown),
        count(rows.len()),
    )
}

/// What the words under "found by" mean.
fn key(results: &Results) -> String {
    let entry = |kind: Evidence| element("dt", kind.as_str()) + &element("dd", kind.meaning());
    let entries: String = kinds_that_found(&results.features).into_iter().map(entry).collect();
    if entries.is_empty() {
        return String::new();
    }
    note("What found a feature:") + &format!("<dl class=\"key note\">{entries}</dl>\n")
}

fn row(cells: &[String]) -> String {
    let decision = cells[1].split(' ').next().unwrap_or_default();
    let cells: String = cells.iter().map(|text| element("td", text)).collect();
    format!("<tr data-decision=\"{}\">{cells}</tr>\n", escaped(decision))
}

/// Hidden until the script runs, since they do nothing without it.
fn controls(results: &Results) -> String {
    let button = |value: &str, name: &str, size: usize| {
        let pressed = value.is_empty();
        format!(
            "<button value=\"{value}\" aria-pressed=\"{pressed}\">{name} <span>{}</span></button>",
            count(size)
        )
    };
    let each =
        Decision::ALL.map(|each| button(each.as_str(), each.as_str(), results.with_decision(each).count()));
    format!(
        "<div id=\"controls\" hidden><div role=\"group\" aria-label=\"Filter by decision\">{}{}</div>\
         <input type=\"search\" id=\"search\" placeholder=\"Filter by name\" aria-label=\"Filter by name\"></div>\n",
        button("", "all", results.features.len()),
        each.concat()
    )
}
