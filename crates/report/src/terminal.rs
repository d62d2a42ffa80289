//! The ranked table as plain text.

use unicode_width::UnicodeWidthStr;

use crate::columns::{Column, cells, headings, kinds_that_found, word_places};
use crate::number::{counted, figure};
use crate::text::shortened;
use crate::{Decision, Evidence, Feature, Mention, Results};

/// Up to this many rejected features are all listed.
const FULL_LIST: usize = 1000;
/// Of a longer list, this many are.
const CUT_LIST: usize = 50;
const ADVISED: usize = 20;
const NAME_WIDTH: usize = 80;

impl Results {
    /// The ranked table, then the verdict and notes, as text that is safe to print on a terminal.
    /// Warnings are left out, since a run prints them as they arise.
    pub fn to_table(&self) -> String {
        // The verdict comes last, where a long table leaves the reader.
        let mut outcome = vec![self.verdict(), self.why_stopped()];
        outcome.extend(self.notes());
        outcome.extend(self.figure_notes());
        let parts =
            [self.ranking_lines(), self.key_lines(), self.advice_lines(), self.minimal_lines(), outcome];
        let parts = parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n");
        parts.collect::<Vec<_>>().join("\n")
    }

    fn ranking_lines(&self) -> Vec<String> {
        let rejected = self.with_decision(Decision::Rejected).count();
        let hidden = if rejected > FULL_LIST { rejected - CUT_LIST } else { 0 };
        let ranked = self.ranked();
        let columns = Column::shown(self);
        let mut rows = vec![headings(&columns)];
        rows.extend(
            ranked[..ranked.len() - hidden].iter().map(|feature| cells(feature, &columns, NAME_WIDTH)),
        );

        let (mut lines, csv) =
            (aligned(&rows, &word_places(&columns)), self.spelling.of(Mention::Format("csv")));
        if hidden > 0 {
            lines.push(format!("… and {}; {csv} lists all.", counted(hidden, "more rejected feature")));
        }
        if columns.len() < Column::all(self).len() {
            let what = if self.targets.is_empty() { "classes" } else { "targets" };
            lines.push(format!("Only the first {what} are shown; {csv} lists all."));
        }
        lines
    }

    /// What the words under "found by" mean.
    fn key_lines(&self) -> Vec<String> {
        let row = |kind: Evidence| vec![indented(kind.as_str()), kind.meaning().into()];
        let rows: Vec<_> = kinds_that_found(&self.features).into_iter().map(row).collect();
        let heading = (!rows.is_empty()).then(|| "What found a feature:".into());
        heading.into_iter().chain(aligned(&rows, &[0, 1])).collect()
    }

    fn advice_lines(&self) -> Vec<String> {
        let advice = self.advice();
        let row = |(feature, phrase): &(&Feature, String)| vec![indented(&feature.name), phrase.clone()];
        let mut lines = aligned(&advice.iter().take(ADVISED).map(row).collect::<Vec<_>>(), &[0, 1]);
        if !advice.is_empty() {
            lines.insert(0, "Tentative features, at their hit rates so far:".into());
        }
        if advice.len() > ADVISED {
            let more = counted(advice.len() - ADVISED, "more tentative feature");
            let json = self.spelling.of(Mention::Format("json"));
            let what =
                if advice.iter().all(|(feature, _)| feature.advice.is_some()) { "advice" } else { "figures" };
            lines.push(format!("  … and {more}; {json} has {what} for all."));
        }
        lines
    }

    fn minimal_lines(&self) -> Vec<String> {
        let Some(minimal) = &self.minimal else { return Vec::new() };
        let steps = minimal.steps.iter().map(|step| vec![indented(&step.feature), figure(step.score, 4)]);
        let mut lines = vec![minimal.sentence()];
        lines.extend(aligned(&steps.collect::<Vec<_>>(), &[0]));
        lines
    }
}

fn indented(name: &str) -> String {
    format!("  {}", shortened(name, NAME_WIDTH))
}

/// Lines up rows of equal length: the cells at `word_places` to the left, the others to the right.
fn aligned(rows: &[Vec<String>], word_places: &[usize]) -> Vec<String> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let pad = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if word_places.contains(&column) { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().into()).collect()
}
