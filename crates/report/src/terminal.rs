//! The ranked table as plain text.

use unicode_width::UnicodeWidthStr;

use crate::columns::{Column, cells, headings, kinds_that_found, word_positions};
use crate::number::{counted, figure};
use crate::text::{listed, shortened};
use crate::{Decision, Evidence, Feature, Mention, MinimalStep, Results};

/// Up to this many rejected features are all listed.
const FULL_LIST: usize = 1000;
/// Of a longer list, this many are.
const CUT_LIST: usize = 50;
const ADVISED: usize = 20;
const GROUPS: usize = 10;
const FURTHER_STEPS: usize = 3;
const NAME_WIDTH: usize = 80;

impl Results {
    /// The ranked table, then the verdict and notes, as text that is safe to print on a terminal.
    /// Warnings are left out, since a run prints them as they arise.
    pub fn to_table(&self) -> String {
        // The verdict comes last, where a long table leaves the reader.
        let mut outcome = vec![self.verdict(), self.why_stopped()];
        outcome.extend(self.notes());
        outcome.extend(self.figure_notes());
        let parts = [
            self.ranking_lines(),
            self.key_lines(),
            self.advice_lines(),
            self.correlated_lines(),
            self.minimal_lines(),
            outcome,
        ];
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
            (aligned(&rows, &word_positions(&columns)), self.spelling.of(Mention::Format("csv")));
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

    /// The short list with its scores, and the next few steps of the curve.
    fn minimal_lines(&self) -> Vec<String> {
        let Some(minimal) = &self.minimal else { return Vec::new() };
        let row = |step: &MinimalStep| {
            let spread = step.standard_error.map(|error| format!("± {}", figure(error, 2)));
            vec![indented(&step.feature), figure(step.score, 4), spread.unwrap_or_default()]
        };
        let further = minimal.further_steps.iter().take(FURTHER_STEPS);
        let mut lines = aligned(&Vec::from_iter(minimal.steps.iter().chain(further).map(row)), &[0, 2]);
        if !minimal.further_steps.is_empty() {
            lines.insert(minimal.steps.len(), "Next would come:".into());
        }
        lines.insert(0, minimal.sentence());
        lines
    }

    fn correlated_lines(&self) -> Vec<String> {
        let groups = self.correlated.as_deref().unwrap_or_default();
        let line =
            |group: &Vec<String>| format!("  {}", listed(group.iter().map(|it| shortened(it, NAME_WIDTH))));
        let heading =
            (!groups.is_empty()).then(|| "Accepted features that can stand in for one another:".into());
        let mut lines: Vec<String> =
            heading.into_iter().chain(groups.iter().take(GROUPS).map(line)).collect();
        if groups.len() > GROUPS {
            let json = self.spelling.of(Mention::Format("json"));
            lines
                .push(format!("  … and {}; {json} lists all.", counted(groups.len() - GROUPS, "more group")));
        }
        lines
    }
}

fn indented(name: &str) -> String {
    format!("  {}", shortened(name, NAME_WIDTH))
}

/// Lines up rows of equal length: the cells at `word_positions` to the left, the others to the right.
fn aligned(rows: &[Vec<String>], word_positions: &[usize]) -> Vec<String> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let pad = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if word_positions.contains(&column) { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().into()).collect()
}
