//! Small pieces of SVG and HTML. Users' text enters either only through [`escaped`].

use unicode_width::UnicodeWidthChar;

use crate::Decision;
use crate::text::terminal_safe;

/// Text for an element or a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    let safe = terminal_safe(text);
    safe.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// An element that holds only text.
pub(crate) fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escaped(text))
}

/// From Okabe and Ito's palette, whose colours stay apart in the common kinds of colour blindness.
pub(crate) fn colour(decision: Decision) -> &'static str {
    match decision {
        Decision::Accepted => "#0072b2",
        Decision::Tentative => "#e69f00",
        Decision::Rejected => "#d55e00",
    }
}

// The attributes below are the light theme. The report's style sheet overrides them by class.
pub(crate) const MUTED: &str = r##"class="muted" fill="#59636e""##;
pub(crate) const MUTED_MIDDLE: &str = r##"class="muted" fill="#59636e" text-anchor="middle""##;
pub(crate) const GRID: &str = r##"class="grid" fill="none" stroke="#e1e5ea""##;
pub(crate) const GUIDE: &str = r##"class="guide" fill="none" stroke="#59636e" stroke-dasharray="4 3""##;

/// A whole SVG image, with a description for screen readers.
pub(crate) fn svg(size: [f64; 2], description: &str, body: &str) -> String {
    svg_of_size(size.map(|side| format!("{side:.0}")), size, description, body)
}

/// The same, scaled to a width and height that may have units.
pub(crate) fn svg_of_size(
    outer: [String; 2],
    [width, height]: [f64; 2],
    description: &str,
    body: &str,
) -> String {
    let [outer_width, outer_height] = outer;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{outer_width}\" height=\"{outer_height}\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" role=\"img\" aria-label=\"{}\" \
         font-family=\"DejaVu Sans, Verdana, sans-serif\" font-size=\"11\" fill=\"#1f2328\">\n{body}</svg>\n",
        escaped(description)
    )
}

/// SVG text with its baseline at `y`.
pub(crate) fn label([x, y]: [f64; 2], attributes: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n", escaped(text))
}

/// An SVG path through the points.
pub(crate) fn line(points: impl IntoIterator<Item = [f64; 2]>, attributes: &str) -> String {
    let points: Vec<String> = points.into_iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
    if points.is_empty() {
        String::new()
    } else {
        format!("<path d=\"M{}\" {attributes}/>", points.join("L"))
    }
}

/// A generous estimate of a label's width in pixels, since the viewer picks the font.
pub(crate) fn label_width(text: &str) -> f64 {
    let ems = |letter: char| match letter {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | '-' | '(' | ')' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 1.0,
        'a'..='z' | '0'..='9' | '_' => 0.64,
        _ if letter.is_ascii() => 0.8,
        _ if letter.is_lowercase() => 0.72,
        _ => 0.55 + 0.3 * letter.width().unwrap_or(0) as f64,
    };
    11.0 * text.chars().map(ems).sum::<f64>()
}
