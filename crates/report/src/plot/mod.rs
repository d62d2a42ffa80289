//! The box plot of scores over the trials.

pub(crate) mod axis;
pub(crate) mod captions;
mod panel;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "png")]
mod png;
mod rows;
mod sheet;
mod size;
#[cfg(any(feature = "png", feature = "pdf"))]
mod typeset;

use std::num::NonZeroUsize;

use crate::markup::{svg, svg_of_size};
use crate::text::shortened;
use crate::{Decision, Results};
use rows::Choice;
use sheet::Sheet;
pub use size::{PlotSize, PlotSizeError};

/// A longer title would leave a small figure no room for its boxes.
const TITLE_CELLS: usize = 400;

/// Each feature's scores over the trials, coloured by decision, beside those of the shadows.
///
/// Up to 600 features each get a box, in panels side by side. Beyond that the best of each decision
/// do, and one more box holds the medians of the others. A feature that was accepted below the shadows' line
/// has a hollow box and a dagger, and a caption says what found it.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct BoxPlot<'a> {
    results: &'a Results,
    choice: Choice,
    title: Option<&'a str>,
    size: Option<PlotSize>,
}

impl<'a> BoxPlot<'a> {
    /// A plot of all features, on a log axis that has room for zero and negative scores.
    pub fn new(results: &'a Results) -> Self {
        Self { results, choice: Choice::default(), title: None, size: None }
    }

    /// Shows only the features with one decision, or all for `None`. The shadows always show.
    pub fn only(self, decision: impl Into<Option<Decision>>) -> Self {
        Self { choice: Choice { only: decision.into(), ..self.choice }, ..self }
    }

    /// Chooses a linear axis in place of the log one.
    pub fn linear(self, is_linear: bool) -> Self {
        Self { choice: Choice { is_linear, ..self.choice }, ..self }
    }

    /// Shows only this many features, from the top of the ranked table. A caption counts those left out.
    pub fn top(self, count: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { choice: Choice { top: count.into().map(NonZeroUsize::get), ..self.choice }, ..self }
    }

    /// Replaces the title, which otherwise names the target. An empty one leaves it out.
    pub fn title(self, title: impl Into<Option<&'a str>>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Fits the plot to a size. It then holds as many features as stay legible, unless [`top`](Self::top) says
    /// how many. Without a size, it grows to hold its features.
    pub fn size(self, size: impl Into<Option<PlotSize>>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// The plot as an SVG file.
    pub fn to_svg(&self) -> String {
        let title = self.title.map_or_else(|| self.default_title(), |title| shortened(title, TITLE_CELLS));
        let description = if title.trim().is_empty() { self.default_title() } else { title.clone() };
        let Some(size) = self.size else {
            let sheet = Sheet::natural(self.results, self.choice, &title);
            return svg(sheet.size, &description, &sheet.draw());
        };
        let sheet = Sheet::fitted(self.results, self.choice, &title, size.pixels());
        svg_of_size(size.lengths(), sheet.size, &description, &sheet.draw())
    }

    /// One panel with no title or background, to stand in a page, and what it leaves out.
    #[cfg(feature = "html")]
    pub(crate) fn to_inline_svg(self, width: f64, name_cells: usize) -> (String, Option<String>) {
        let limits = rows::Limits { all: 50, each: [100, 25, 12] };
        let layout = panel::Layout { limits, most_panels: 1, width, height: None, name_cells };
        let panels = panel::Panels::new(self.results, self.choice, layout);
        (
            svg(panels.size(), &self.default_title(), &panels.draw([0.0, 0.0])),
            captions::pooled(panels.groups()),
        )
    }

    fn default_title(&self) -> String {
        match self.results.quoted_targets() {
            None => "Feature importance".into(),
            Some(targets) => format!("Feature importance for {targets}"),
        }
    }
}
