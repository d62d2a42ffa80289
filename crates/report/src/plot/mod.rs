//! The box plot of scores over the trials.

pub(crate) mod axis;
mod panel;
#[cfg(feature = "png")]
mod png;
mod rows;

use crate::markup::{MUTED, label, label_width, svg};
use crate::number::counted;
use crate::text::quoted;
use crate::{Decision, Results};
use panel::{Layout, Panels};
use rows::Limits;

const MARGIN: f64 = 16.0;
const HEADER: f64 = 72.0;
/// The layout of a plot in a file of its own.
const ALONE: Layout = Layout {
    limits: Limits { all: 600, each: [400, 100, 60] },
    most_panels: 4,
    width: 840.0,
    name_cells: 44,
};

/// Each feature's scores over the trials, coloured by decision, beside those of the shadows.
///
/// Up to 600 features each get a box, in panels side by side. Beyond that the best of each decision
/// do, and one more box holds the medians of the others.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct BoxPlot<'a> {
    results: &'a Results,
    only: Option<Decision>,
    is_linear: bool,
}

impl<'a> BoxPlot<'a> {
    /// A plot of all features, on a log axis that has room for zero and negative scores.
    pub fn new(results: &'a Results) -> Self {
        Self { results, only: None, is_linear: false }
    }

    /// Shows only the features with one decision, or all for `None`. The shadows always show.
    pub fn only(self, decision: impl Into<Option<Decision>>) -> Self {
        Self { only: decision.into(), ..self }
    }

    /// Chooses a linear axis in place of the log one.
    pub fn linear(self, is_linear: bool) -> Self {
        Self { is_linear, ..self }
    }

    /// The plot as an SVG file.
    pub fn to_svg(&self) -> String {
        let panels = Panels::new(self.results, self.only, self.is_linear, ALONE);
        let title = self.title();
        let captions = [
            format!(
                "Scores over {}. Boxes show the median and quartiles, whiskers the whole range.",
                counted(self.results.trials, "trial")
            ),
            "Shadows are shuffled columns. The dashed line is the median score needed for a hit.".into(),
        ];
        let [width, height] = panels.size();
        let widths = [1.55 * label_width(&title), label_width(&captions[0]), label_width(&captions[1])];
        let size = [widths.into_iter().fold(width, f64::max) + 2.0 * MARGIN, HEADER + height + MARGIN];
        let body = [
            "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n".into(),
            label([MARGIN, 28.0], r#"font-size="15" font-weight="bold""#, &title),
            label([MARGIN, 46.0], MUTED, &captions[0]),
            label([MARGIN, 61.0], MUTED, &captions[1]),
            panels.draw([MARGIN, HEADER]),
        ];
        svg(size, &title, &body.concat())
    }

    /// One panel with no title or background, to stand in a page.
    #[cfg(feature = "html")]
    pub(crate) fn to_inline_svg(self, width: f64, name_cells: usize) -> String {
        let limits = Limits { all: 50, each: [100, 25, 12] };
        let panels = Panels::new(
            self.results,
            self.only,
            self.is_linear,
            Layout { limits, most_panels: 1, width, name_cells },
        );
        svg(panels.size(), &self.title(), &panels.draw([0.0, 0.0]))
    }

    fn title(&self) -> String {
        match self.results.target.as_str() {
            "" => "Feature importance".into(),
            target => format!("Feature importance for {}", quoted(target)),
        }
    }
}
