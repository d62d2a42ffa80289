//! The pieces from which the report's sections are made.

use crate::markup::{element, escaped};
use crate::text::shortened_apart;
use crate::{Mention, Spelling};

fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-")
}

pub(super) fn section(heading: &str, content: &str) -> String {
    format!("<section id=\"{}\">\n{}\n{content}</section>\n", anchor(heading), element("h2", heading))
}

/// Links to the sections of these headings.
pub(super) fn contents<'a>(headings: impl Iterator<Item = &'a str>) -> String {
    let links: String =
        headings.map(|it| format!("<a href=\"#{}\">{}</a>", anchor(it), escaped(it))).collect();
    format!("<nav aria-label=\"Sections\">{links}</nav>\n")
}

pub(super) fn card(heading: &str, content: &str) -> String {
    format!("<div class=\"card\">{}{content}</div>\n", element("h3", heading))
}

/// Copies the text of the element before it. It is hidden until the script runs.
pub(super) fn copy_button(label: &str) -> String {
    format!(
        "<div class=\"take\" hidden><button value=\"command\">{label}</button>\
         <span class=\"note\" role=\"status\"></span></div>\n"
    )
}

/// Data for `report.js`.
pub(super) fn embedded_json(id: &str, data: &serde_json::Value) -> String {
    // No "<" may stand in a script element, where it could open a comment or a closing tag.
    let json = data.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n")
}

/// Escaped text in which the switches that it recommends are set as code.
pub(super) fn prose(text: &str, spelling: Spelling) -> String {
    let switches = ["strict", "rough-fix", "independent"].map(|name| spelling.of(Mention::Switch(name)));
    switches.iter().fold(escaped(text), |html, it| html.replace(&escaped(it), &element("code", it)))
}

pub(super) fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", escaped(text))
}

pub(super) fn chips<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let labels = shortened_apart(&Vec::from_iter(names.map(String::as_str)), 60);
    labels.iter().map(|label| format!("<span class=\"chip\">{}</span> ", escaped(label))).collect()
}

/// A table that does not sort. Its cells are HTML already.
pub(super) fn plain_table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let headings: String = headings.iter().map(|heading| element("th", heading)).collect();
    let rows: String = rows.map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))).collect();
    format!(
        "<div class=\"scroll\"><table class=\"plain\"><thead><tr>{headings}</tr></thead><tbody>\n{rows}</tbody></table></div>\n"
    )
}
