//! The box plot in a file of its own: a title, captions and panels, at their own size or fitted to a given one.

use super::captions;
use super::panel::{Layout, Panels};
use super::rows::{Choice, Limits};
use crate::Results;
use crate::markup::{MUTED, label, label_width};

const MARGIN: f64 = 16.0;
const TITLE_HEIGHT: f64 = 19.0;
/// The title is this much wider than a label of the same text.
const TITLE_SCALE: f64 = 1.55;
const CAPTION_HEIGHT: f64 = 15.0;
const BELOW_CAPTIONS: f64 = 11.0;
const LIMITS: Limits = Limits { all: 600, each: [400, 100, 60] };
const NATURAL: Layout = Layout { limits: LIMITS, most_panels: 4, width: 840.0, height: None, name_cells: 44 };
/// At this zoom, labels are 6 points high, the least that most journals take.
const SMALLEST_ZOOM: f64 = 0.73;
/// Names, boxes and the title of the axis need this width between them.
const NARROWEST_PANEL: f64 = 400.0;

pub(super) struct Sheet {
    title: Vec<String>,
    captions: Vec<String>,
    panels: Panels,
    /// In the units of the drawing, which a given size may scale.
    pub(super) size: [f64; 2],
}

impl Sheet {
    /// A sheet as large as its rows need.
    pub(super) fn natural(results: &Results, choice: Choice, title: &str) -> Self {
        let panels = Panels::new(results, choice, NATURAL);
        let [width, height] = panels.size();
        let mut sheet =
            Self::headed(title, &captions::of_sheet(results, choice, panels.groups()), panels, width);
        sheet.size = [width + 2.0 * MARGIN, sheet.header() + height + MARGIN];
        sheet
    }

    /// A sheet of this shape. Where the rows do not fit, the text shrinks while it stays legible, and then the
    /// last features go. If a count of features was asked for, they all stay and the text shrinks further.
    pub(super) fn fitted(results: &Results, choice: Choice, title: &str, pixels: [f64; 2]) -> Self {
        let attempt =
            |choice: Choice, zoom: f64| Self::within(results, choice, title, pixels.map(|it| it / zoom));
        let narrowest = pixels[0] / (NARROWEST_PANEL + 2.0 * MARGIN);
        let largest = (pixels[0] / 960.0).min(pixels[1] / 600.0).max(1.0).min(narrowest);
        let zooms = || std::iter::successors(Some(largest), |zoom| Some(0.98 * zoom));
        let mut choice = choice;
        if choice.top.is_none() {
            let smallest = zooms().take_while(|&zoom| zoom >= SMALLEST_ZOOM).last().unwrap_or(largest);
            if attempt(choice, smallest).is_none() {
                let counts = Vec::from_iter(1..=results.features.len().min(LIMITS.all));
                let fits = |&top: &usize| attempt(Choice { top: Some(top), ..choice }, smallest).is_some();
                choice.top = Some(counts.partition_point(fits).max(1));
            }
        }
        zooms().find_map(|zoom| attempt(choice, zoom)).expect("all fits at some zoom")
    }

    fn within(results: &Results, choice: Choice, title: &str, size: [f64; 2]) -> Option<Self> {
        let width = size[0] - 2.0 * MARGIN;
        let most_panels = ((width / (1.3 * NARROWEST_PANEL)) as usize).clamp(1, NATURAL.most_panels);
        let name_cells = ((width / most_panels as f64 / 20.0) as usize).min(NATURAL.name_cells);
        let layout = Layout { most_panels, width, name_cells, ..NATURAL };
        let panels = Panels::new(results, choice, layout);
        // Run together, the captions leave more of the height to the boxes.
        let paragraph = captions::of_sheet(results, choice, panels.groups()).join(" ");
        let mut sheet = Self::headed(title, &[paragraph], panels, width);
        let height = size[1] - sheet.header() - MARGIN / 2.0;
        sheet.panels = Panels::new(results, choice, Layout { height: Some(height), ..layout });
        sheet.size = size;
        (sheet.panels.size()[1] <= height + 0.01).then_some(sheet)
    }

    fn headed(title: &str, captions: &[String], panels: Panels, width: f64) -> Self {
        let captions = captions.iter().flat_map(|caption| wrapped(caption, width)).collect();
        Self { title: wrapped(title, width / TITLE_SCALE), captions, panels, size: [0.0; 2] }
    }

    fn below_title(&self) -> f64 {
        MARGIN - 4.0 + self.title.len() as f64 * TITLE_HEIGHT
    }

    fn header(&self) -> f64 {
        self.below_title() + self.captions.len() as f64 * CAPTION_HEIGHT + BELOW_CAPTIONS
    }

    pub(super) fn draw(&self) -> String {
        let mut body = String::from("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
        for (text, line) in self.title.iter().zip(0..) {
            let y = MARGIN + 12.0 + f64::from(line) * TITLE_HEIGHT;
            body += &label([MARGIN, y], r#"font-size="15" font-weight="bold""#, text);
        }
        for (caption, line) in self.captions.iter().zip(1..) {
            body += &label([MARGIN, self.below_title() + f64::from(line) * CAPTION_HEIGHT], MUTED, caption);
        }
        body + &self.panels.draw([MARGIN, self.header()])
    }
}

/// Lines no wider than `width`, broken at spaces, and within a word only if it is longer than a line.
fn wrapped(text: &str, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if label_width(&format!("{line} {word}")) <= width => line.push(' '),
            _ => lines.push(String::new()),
        }
        for letter in word.chars() {
            match lines.last_mut() {
                Some(line) if label_width(&format!("{line}{letter}")) <= width => line.push(letter),
                _ => lines.push(letter.into()),
            }
        }
    }
    lines
}
