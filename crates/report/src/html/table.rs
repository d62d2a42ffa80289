//! The report's table. The first rows are plain HTML; `report.js` draws any others from embedded JSON.

use serde_json::json;

use super::charts::Charts;
use super::parts::{embedded_json, note, prose};
use crate::columns::{Column, cells, headings, kinds_that_found, word_positions};
use crate::markup::{element, escaped};
use crate::number::count;
use crate::{Decision, Direction, Evidence, Feature, Results};

const NAME_WIDTH: usize = 200;

pub(super) fn table(results: &Results, charts: &Charts) -> String {
    let (columns, ranked) = (Column::shown(results), results.ranked());
    let rows: Vec<_> = ranked.iter().map(|feature| marked_cells(feature, &columns)).collect();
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
    let head: String = headings(&columns).iter().map(heading).collect();
    let body: String = (0..shown).map(|rank| row(&rows[rank], links.get(rank).copied().flatten())).collect();
    let scans = if results.evidence.is_empty() { "" } else { ", on any kind of evidence" };
    let explanation = format!(
        "In each trial a model is fitted on the features and on shadows, which are shuffled copies of them. \
         A feature earns a hit when it scores above the shadows{scans}. {}",
        [results.figure_notes(), reading_notes(results, &columns, &links)].concat().join(" ")
    );
    let explanation = format!("<p class=\"note\">{}</p>\n", prose(&explanation, results.spelling));
    // The script sorts these columns as text, and the style sheet aligns them to the left.
    let words: Vec<_> = word_positions(&columns).iter().map(usize::to_string).collect();
    format!(
        "{explanation}{}{}<div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"The table of features\">\
         <table id=\"ranking\" data-words=\"{}\">\
         <thead><tr>{head}</tr></thead>\n\
         <tbody>\n{body}</tbody></table></div>\n\
         <p class=\"note\"><span id=\"shown\" aria-live=\"polite\">Showing {} of {}.</span> \
         <button id=\"more\" hidden>Show more</button></p>\n\
         {}",
        key(results),
        controls(results),
        words.join(" "),
        count(shown),
        count(rows.len()),
        embedded_json("rows", &json!({"cells": rows, "charts": links})),
    )
}

/// A row's cells, with a sign in the column of the class that the feature marks.
fn marked_cells(feature: &Feature, columns: &[Column]) -> Vec<String> {
    let mut cells = cells(feature, columns, NAME_WIDTH);
    for (cell, column) in cells.iter_mut().rev().zip(columns.iter().rev()) {
        if matches!(column, Column::Class(_, class) if feature.marks.as_deref() == Some(class)) {
            *cell += match feature.direction {
                Some(Direction::Higher) => " ▲",
                Some(Direction::Lower) => " ▼",
                _ => " ◆",
            };
        }
    }
    cells
}

fn reading_notes(results: &Results, columns: &[Column], links: &[Option<usize>]) -> Vec<String> {
    let hidden = Column::all(results).len() - columns.len();
    let notes = [
        links.iter().any(Option::is_some).then(|| "An accepted feature's name leads to its chart.".into()),
        columns.iter().any(|column| matches!(column, Column::Class(..))).then(|| {
            "A class's column is how far the feature moves the chance of that class, up or down, so compare \
             within a column: a large class tends to have larger figures. A sign stands at the class that the feature sets \
             apart most: ▲ if it is higher there, ▼ if lower, ◆ if it has no trend."
                .into()
        }),
        (hidden > 0).then(|| format!("The CSV and the JSON have the importance for {} more.", count(hidden))),
    ];
    notes.into_iter().flatten().collect()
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
