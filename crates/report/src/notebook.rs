//! The top of the table as HTML, for a notebook.

use crate::columns::{Columns, kinds_that_found};
use crate::markup::{colour, element, escaped};
use crate::number::counted;
use crate::{Evidence, Feature, Results};

const SHOWN: usize = 20;

impl Results {
    /// The verdict and the top of the table as a fragment of HTML with no script or style sheet,
    /// for a notebook's `_repr_html_`.
    pub fn to_html_fragment(&self) -> String {
        let columns = Columns::of(self);
        let outcome = escaped(&[self.assurances(), vec![self.why_stopped()]].concat().join(" "));
        let warnings =
            String::from_iter(self.warnings.iter().map(|it| element("p", &format!("Warning: {it}"))));
        let mut html = format!("<div>{warnings}<p>{} {outcome}</p>\n", element("strong", &self.tally()));
        html += "<table><thead><tr>";
        html.extend(columns.headings().iter().map(|heading| element("th", heading)));
        html += "</tr></thead><tbody>\n";
        html.extend(self.ranked().iter().take(SHOWN).map(|feature| row(feature, &columns)));
        html += "</tbody></table>\n";
        if self.features.len() > SHOWN {
            html +=
                &element("p", &format!("… and {}.", counted(self.features.len() - SHOWN, "more feature")));
        }
        html += &key(self.ranked().into_iter().take(SHOWN));
        html.extend(self.effect_note().iter().chain(&self.notes()).map(|note| element("p", note)));
        // Notebooks typeset text between dollar signs as mathematics, unless each has its own element.
        html.replace('$', "<span>$</span>") + "</div>\n"
    }
}

/// What the words under "found by" mean.
fn key<'a>(shown: impl Iterator<Item = &'a Feature>) -> String {
    let entry = |kind: Evidence| format!("\"{}\": {}", kind.as_str(), kind.meaning());
    let entries: Vec<_> = kinds_that_found(shown).into_iter().map(entry).collect();
    if entries.is_empty() {
        String::new()
    } else {
        element("p", &format!("Found by {}.", entries.join("; ")))
    }
}

fn row(feature: &Feature, columns: &Columns) -> String {
    let cell = |(index, text): (usize, String)| {
        let dot = format!("<span style=\"color:{}\">●</span> ", colour(feature.decision));
        format!("<td>{}{}</td>", if index == 1 { dot.as_str() } else { "" }, escaped(&text))
    };
    format!("<tr>{}</tr>\n", columns.cells(feature, 80).into_iter().enumerate().map(cell).collect::<String>())
}
