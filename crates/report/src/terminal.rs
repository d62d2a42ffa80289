//! The ranked table as plain text.

use unicode_width::UnicodeWidthStr;

use crate::columns::Columns;
use crate::number::{counted, figure};
use crate::text::{listed, shortened};
use crate::{Decision, Feature, Leak, Mention, MinimalStep, Results, Signal, Stop, signal};

/// Up to this many rejected features are all listed.
const FULL_LIST: usize = 1000;
/// Of a longer list, this many are.
const CUT_LIST: usize = 50;
const ADVISED: usize = 10;
const GROUPS: usize = 5;
const FURTHER_STEPS: usize = 3;
const NAME_WIDTH: usize = 80;

impl Results {
    /// Any possible leaks, the ranked table, and the verdict with its notes, as text that is safe to print on a
    /// terminal. Other warnings are left out, since a run prints them as they arise.
    pub fn to_table(&self) -> String {
        // The verdict comes last, where a long table leaves the reader.
        let mut outcome = vec![self.verdict()];
        outcome.extend((self.stopped != Stop::AllDecided).then(|| self.why_stopped()));
        outcome.extend(self.notes());
        let parts = [
            self.leaks.iter().map(Leak::sentence).collect(),
            self.ranking_lines(),
            self.advice_lines(),
            self.signals.as_deref().map_or_else(|| self.correlated_lines(), signal_lines),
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
        let columns = Columns::of(self);
        let mut rows = vec![columns.headings()];
        rows.extend(ranked[..ranked.len() - hidden].iter().map(|feature| columns.cells(feature, NAME_WIDTH)));

        let mut lines = aligned(&rows, &columns.word_positions());
        if hidden > 0 {
            let csv = self.spelling.of(Mention::Format("csv"));
            lines.push(format!("… and {}; {csv} lists all.", counted(hidden, "more rejected feature")));
        }
        lines.extend(self.effect_note());
        lines
    }

    fn advice_lines(&self) -> Vec<String> {
        // A note counts those that their q-values held back.
        let advice = Vec::from_iter(self.advice().into_iter().filter(|(feature, _)| !feature.is_held_back()));
        let row = |(feature, phrase): &(&Feature, String)| vec![indented(&feature.name), phrase.clone()];
        let mut lines = aligned(&advice.iter().take(ADVISED).map(row).collect::<Vec<_>>(), &[0, 1]);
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

fn signal_lines(signals: &[Signal]) -> Vec<String> {
    let row = |signal: &Signal| {
        let columns = listed(signal.columns().map(|it| shortened(it, NAME_WIDTH)));
        let verdict = if signal.stand_ins.is_empty() {
            signal.verdict().into()
        } else {
            format!("{}: {columns}", signal.verdict())
        };
        vec![indented(&signal.lead), signal.p_value_text(), verdict]
    };
    let lines = aligned(&Vec::from_iter(signals.iter().map(row)), &[0, 2]);
    let caveat = (!signals.is_empty()).then(|| signal::CAVEAT.into());
    [signal::heading(signals)].into_iter().chain(lines).chain(caveat).collect()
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
