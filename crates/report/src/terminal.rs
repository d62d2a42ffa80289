//! The ranked table as plain text.

use unicode_width::UnicodeWidthStr;

use crate::columns::{Column, cells, headings};
use crate::number::{counted, figure};
use crate::text::shortened;
use crate::{Decision, Feature, Mention, Results};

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
        outcome.push(self.p_value_note());
        let parts = [self.ranking_lines(), self.advice_lines(), self.minimal_lines(), outcome];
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

        let (mut lines, csv) = (aligned(&rows, 2), self.spelling.of(Mention::Format("csv")));
        if hidden > 0 {
            lines.push(format!("… and {}; {csv} lists all.", counted(hidden, "more rejected feature")));
        }
        if columns.len() < Column::all(self).len() {
            lines.push(format!("Only the first classes are shown; {csv} lists all."));
        }
        lines
    }

    fn advice_lines(&self) -> Vec<String> {
        let advice = self.advice();
        let row = |(feature, phrase): &(&Feature, String)| vec![indented(&feature.name), phrase.clone()];
        let mut lines = aligned(&advice.iter().take(ADVISED).map(row).collect::<Vec<_>>(), 2);
        if !advice.is_empty() {
            lines.insert(0, "Tentative features, at their hit rates so far:".into());
        }
        if advice.len() > ADVISED {
            let more = counted(advice.len() - ADVISED, "more tentative feature");
            let json = self.spelling.of(Mention::Format("json"));
            lines.push(format!("  … and {more}; {json} has advice for all."));
        }
        lines
    }

    fn minimal_lines(&self) -> Vec<String> {
        let Some(minimal) = &self.minimal else { return Vec::new() };
        let steps = minimal.steps.iter().map(|step| vec![indented(&step.feature), figure(step.score, 4)]);
        let mut lines = vec![minimal.sentence()];
        lines.extend(aligned(&steps.collect::<Vec<_>>(), 1));
        lines
    }
}

fn indented(name: &str) -> String {
    format!("  {}", shortened(name, NAME_WIDTH))
}

/// Lines up rows of equal length: the first `word_columns` to the left, the others to the right.
fn aligned(rows: &[Vec<String>], word_columns: usize) -> Vec<String> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let pad = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if column < word_columns { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().into()).collect()
}
