//! The box plot of scores over the trials.

pub(crate) mod axis;
pub(crate) mod captions;
mod panel;
#[cfg(feature = "png")]
mod png;
mod rows;

use crate::markup::{MUTED, label, label_width, svg};
use crate::number::counted;
use crate::{Decision, Results};
use panel::{Layout, Panels};
use rows::Limits;

const MARGIN: f64 = 16.0;
const TITLE_HEIGHT: f64 = 31.0;
const CAPTION_HEIGHT: f64 = 15.0;
const BELOW_CAPTIONS: f64 = 11.0;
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
/// do, and one more box holds the medians of the others. A feature that was accepted below the shadows' line
/// has a hollow box and a dagger, and a caption says what found it.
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
        let captions = self.captions();
        let header = TITLE_HEIGHT + captions.len() as f64 * CAPTION_HEIGHT + BELOW_CAPTIONS;
        let [width, height] = panels.size();
        let widths = captions.iter().map(|caption| label_width(caption)).chain([1.55 * label_width(&title)]);
        let size = [widths.fold(width, f64::max) + 2.0 * MARGIN, header + height + MARGIN];
        let mut body = String::from("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
        body += &label([MARGIN, 28.0], r#"font-size="15" font-weight="bold""#, &title);
        for (caption, line) in captions.iter().zip(1..) {
            body += &label([MARGIN, TITLE_HEIGHT + f64::from(line) * CAPTION_HEIGHT], MUTED, caption);
        }
        body += &panels.draw([MARGIN, header]);
        svg(size, &title, &body)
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

    fn captions(&self) -> Vec<String> {
        let mut lines = vec![
            format!(
                "Scores over {}. Boxes show the median and quartiles, whiskers the whole range.",
                counted(self.results.trials, "trial")
            ),
            format!("Shadows are shuffled columns. {}", captions::dashed_line(self.results)),
        ];
        if self.only.is_none_or(|decision| decision == Decision::Accepted) {
            lines.extend(captions::below_line(self.results));
        }
        lines
    }

    fn title(&self) -> String {
        match self.results.quoted_targets() {
            None => "Feature importance".into(),
            Some(targets) => format!("Feature importance for {targets}"),
        }
    }
}
