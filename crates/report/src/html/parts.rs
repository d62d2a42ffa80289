//! The pieces from which the report's sections are made.

use crate::markup::{element, escaped};
use crate::text::shortened;
use crate::{Mention, Spelling};

/// A section with no content is left out.
pub(super) fn section(heading: &str, content: &str) -> String {
    if content.is_empty() {
        return String::new();
    }
    let id = heading.to_lowercase().replace(' ', "-");
    format!("<section id=\"{id}\">\n{}\n{content}</section>\n", element("h2", heading))
}

/// Escaped text in which the switches that it recommends are set as code.
pub(super) fn prose(text: &str, spelling: Spelling) -> String {
    let switches = ["strict", "rough-fix"].map(|name| spelling.of(Mention::Switch(name)));
    switches.iter().fold(escaped(text), |html, it| html.replace(&escaped(it), &element("code", it)))
}

pub(super) fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", escaped(text))
}

pub(super) fn chips<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.map(|name| format!("<span class=\"chip\">{}</span> ", escaped(&shortened(name, 60)))).collect()
}

/// A table that does not sort. Its cells are HTML already.
pub(super) fn plain_table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let headings: String = headings.iter().map(|heading| element("th", heading)).collect();
    let rows: String = rows.map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))).collect();
    format!("<table class=\"plain\"><thead><tr>{headings}</tr></thead><tbody>\n{rows}</tbody></table>\n")
}
