//! The report's table. The first rows are plain HTML; `report.js` draws any others from embedded JSON.

use serde_json::json;

use super::charts::Charts;
use super::parts::{embedded_json, note, prose};
use super::take_away;
use crate::columns::{Columns, kinds_that_found};
use crate::markup::{element, escaped};
use crate::number::count;
use crate::text::shortened;
use crate::{Decision, Evidence, Results};

const NAME_WIDTH: usize = 200;

pub(super) fn table(results: &Results, charts: &Charts) -> String {
    let (columns, ranked) = (Columns::of(results), results.ranked());
    let rows: Vec<_> = ranked.iter().map(|feature| columns.cells(feature, NAME_WIDTH)).collect();
    // Only accepted features have charts, and they come first.
    let accepted = ranked.iter().take_while(|feature| feature.decision == Decision::Accepted);
    let links: Vec<Option<usize>> = accepted.map(|feature| charts.number(feature)).collect();
    let open = rows.len() - results.with_decision(Decision::Rejected).count();
    let shown = if rows.len() <= 50 { rows.len() } else { (open + 10).clamp(25, 200).min(rows.len()) };

    let heading = |text: &String| {
        // The span keeps a line from breaking at the hyphen.
        let button = element("button", text)
            .replace("p-value", "<span>p-value</span>")
            .replace("q-value", "<span>q-value</span>");
        format!("<th scope=\"col\">{button}</th>")
    };
    let head: String = columns.headings().iter().map(heading).collect();
    let body: String = (0..shown).map(|rank| row(&rows[rank], links.get(rank).copied().flatten())).collect();
    let scans = if results.evidence.is_empty() { "" } else { ", on any kind of evidence" };
    let leads_on =
        links.iter().any(Option::is_some).then(|| "An accepted feature's name leads to its chart.".into());
    let explanation = format!(
        "In each trial a model is fitted on the features and on shadows, which are shuffled copies of them. \
         A feature earns a hit when it scores above the shadows{scans}. {}",
        Vec::from_iter(results.figure_notes().into_iter().chain(leads_on)).join(" ")
    );
    let explanation = format!("<p class=\"note\">{}</p>\n", prose(&explanation, results.spelling));
    // The script sorts these columns as text, and the style sheet aligns them to the left.
    let words: Vec<_> = columns.word_positions().iter().map(usize::to_string).collect();
    format!(
        "{explanation}{}{}<div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"The table of features\">\
         <table id=\"ranking\" data-words=\"{}\">\
         <thead><tr>{head}</tr></thead>\n\
         <tbody>\n{body}</tbody></table></div>\n\
         <p class=\"note\"><span id=\"shown\" aria-live=\"polite\">Showing {} of {}.</span> \
         <button id=\"more\" hidden>Show more</button></p>\n\
         {}{}",
        key(results),
        controls(results),
        words.join(" "),
        count(shown),
        count(rows.len()),
        embedded_json("rows", &json!({"cells": rows, "charts": links, "untested": untested(results)})),
        take_away::figures(results),
    )
}

/// The columns that have no row of their own, each with why. A search finds them too.
fn untested(results: &Results) -> Vec<[String; 2]> {
    let kept = results
        .kept
        .iter()
        .map(|name| (name, if results.adjusted_for.contains(name) { "covariate" } else { "kept" }));
    let set_aside = results.set_aside.iter().map(|column| (&column.name, "set aside"));
    let own = kept.chain(set_aside).map(|(name, role)| (name, role.to_owned()));
    let sets = results.features.iter().filter(|set| set.column_names() != [set.name.as_str()]);
    let members = sets
        .flat_map(|set| set.columns.iter().map(|name| (name, format!("in {}", shortened(&set.name, 40)))));
    own.chain(members).map(|(name, role)| [shortened(name, NAME_WIDTH), role]).collect()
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

fn row(cells: &[String], chart: Option<usize>) -> String {
    let decision = cells[1].split(' ').next().unwrap_or_default();
    let name = escaped(&cells[0]);
    let name = chart.map_or(name.clone(), |number| format!("<a href=\"#chart-{number}\">{name}</a>"));
    let cells =
        format!("<td>{name}</td>{}", String::from_iter(cells[1..].iter().map(|it| element("td", it))));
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
         <input type=\"search\" id=\"search\" autocomplete=\"off\" \
         placeholder=\"Filter by name\" aria-label=\"Filter by name\"></div>\n",
        button("", "all", results.features.len()),
        each.concat()
    )
}
