//! The ranked table as CSV.

use std::collections::HashMap;

use crate::columns::Column;
use crate::text::terminal_safe;
use crate::{Direction, Feature, Results};

/// These follow the others, so that the other columns stand where they do in the classic contest.
const EVIDENCE_HEADER: [&str; 3] = ["q_value", "found_by", "partner"];
const DIRECTION_HEADER: [&str; 4] = ["direction", "marks", "level", "target"];

impl Results {
    /// Every feature as a row of CSV, ranked, with numbers in full precision. A name that a spreadsheet
    /// would run as a formula gets an apostrophe in front; the JSON holds names unchanged.
    pub fn to_csv(&self) -> String {
        let fixed = [Column::Median, Column::HitP, Column::AdjustedP];
        let mut extra = Column::all(self);
        extra.retain(|column| matches!(column, Column::Stability | Column::Class(..) | Column::Target(..)));

        let header = "name,decision,hits,trials,median_importance,hit_p_value,adjusted_p_value,rough_fixed";
        let header = header.split(',').map(String::from).chain(extra.iter().map(|column| match column {
            Column::Class(_, name) | Column::Target(_, name) => {
                spreadsheet_safe(&format!("importance_{name}"))
            }
            other => other.heading(),
        }));
        let has_evidence = !self.is_classic();
        let header = header.chain(EVIDENCE_HEADER.map(String::from).into_iter().filter(|_| has_evidence));
        let has_sets = self.has_sets();
        let has_directions = has_evidence || self.features.iter().any(|feature| feature.direction.is_some());
        let header = header
            .chain(DIRECTION_HEADER.map(String::from).into_iter().filter(|_| has_directions))
            .chain(has_sets.then(|| "columns".into()));
        let numberings = self.numberings();
        let header = header.chain(numberings.iter().map(|(heading, _)| (*heading).into()));
        let row = |feature: &Feature| {
            let number = |column: &Column| column.value(feature).map_or(String::new(), |x| format!("{x:?}"));
            let mut cells = vec![spreadsheet_safe(&feature.name), feature.decision.as_str().into()];
            cells.extend([feature.hits, feature.trials].map(|count| count.to_string()));
            cells.extend(fixed.iter().map(number));
            cells.push(feature.rough_fixed.to_string());
            cells.extend(extra.iter().map(number));
            if has_evidence {
                let kinds: Vec<_> = feature.found_by.iter().map(|kind| kind.as_str()).collect();
                let partner = spreadsheet_safe(feature.partner.as_deref().unwrap_or_default());
                cells.extend([number(&Column::QValue), kinds.join(" "), partner]);
            }
            if has_directions {
                let names = [&feature.marks, &feature.level, &feature.target];
                cells.push(feature.direction.map_or("", Direction::as_str).into());
                cells.extend(names.map(|name| spreadsheet_safe(name.as_deref().unwrap_or_default())));
            }
            cells.extend(has_sets.then(|| spreadsheet_safe(&feature.columns.join(";"))));
            let numbers = numberings.iter().map(|(_, number_of)| number_of.get(&feature.name));
            cells.extend(numbers.map(|number| number.map(usize::to_string).unwrap_or_default()));
            cells
        };

        let mut writer = csv::Writer::from_writer(Vec::new());
        for cells in std::iter::once(header.collect()).chain(self.ranked().into_iter().map(row)) {
            writer.write_record(cells).expect("rows of one length always write to memory");
        }
        String::from_utf8(writer.into_inner().expect("memory needs no flush")).expect("the cells are UTF-8")
    }

    /// The last columns, which count from 1: a feature's correlated group, and its place in the short list. A
    /// classic contest has the first only if it has groups, so that its table is otherwise the usual one.
    fn numberings(&self) -> Vec<(&'static str, HashMap<&String, usize>)> {
        let groups = self.correlated.as_ref().filter(|groups| !groups.is_empty() || !self.is_classic()).map(
            |groups| {
                let members = groups
                    .iter()
                    .zip(1..)
                    .flat_map(|(group, number)| group.iter().map(move |it| (it, number)));
                ("correlated_group", members.collect())
            },
        );
        let places = (self.minimal.as_ref().filter(|list| list.baseline.is_some()))
            .map(|list| ("short_list", list.steps.iter().map(|step| &step.feature).zip(1..).collect()));
        groups.into_iter().chain(places).collect()
    }
}

/// Text that no spreadsheet runs. Where the locale splits cells at semicolons, one may start there too.
pub fn spreadsheet_safe(text: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    terminal_safe(text).split_inclusive(';').map(guard).collect()
}
