//! Finds the names of the columns among the first rows of a file.

mod body;
mod titles;

use std::collections::HashSet;

use self::body::{Body, IsData};
use self::titles::count_titles;
use crate::block::{Block, Row, usual_width};
use crate::decimal::Decimal;
use crate::grid::Plan;
use crate::meaning::MissingValues;
use crate::{Place, Problem, TableError, limits, names};

/// How many rows are looked at, past any opening comments.
pub(crate) const HEAD_ROWS: usize = 200;

/// The most opening comments that are looked past.
pub(crate) const MOST_COMMENTS: usize = 1000;

/// Survey tools write a question and a code under each name.
const MOST_SUBHEADERS: usize = 3;

pub(crate) struct Header {
    /// One for each cell of a row of data; empty where a column has no name.
    pub names: Vec<String>,
    /// The last line before the data.
    pub line: u64,
    /// Whether it has no cell for the first column, as R writes row names.
    pub is_short: bool,
    pub notes: Vec<String>,
}

impl Header {
    pub fn find(head: &Block, plan: &Plan, place: &Place) -> Result<Self, TableError> {
        let (options, missing_values) = (plan.options, &MissingValues::new(&plan.options.na));
        let filled = head.rows.iter().filter(|row| !head.is_empty_row(row));
        let filled = filled.filter(|row| Some(row.line) >= options.header_line);
        let marked = filled.clone().take(MOST_COMMENTS).take_while(|row| head.is_marked(row)).count();
        let rows: Vec<&Row> = filled.take(marked + HEAD_ROWS).collect();
        let (width, _) = usual_width(&rows[marked..]);
        let titles = match rows[marked..].split_first() {
            _ if options.header_line.is_some() => 0,
            _ if options.no_header => rows.iter().take_while(|row| head.is_comment(row, width)).count(),
            // Comments may be as wide as the table, when they describe each sample.
            Some((first, rest)) if marked > 0 && Body::new(head, rest, missing_values).is_named_by(first) => {
                marked
            }
            _ => count_titles(head, &rows),
        };
        let Some((&first, rest)) = rows[titles..].split_first() else {
            return Err(place.error(Problem::NoRows));
        };
        let at_line = |problem| place.at(first.line).error(problem);
        let mut header = Self { names: Vec::new(), line: first.line, is_short: false, notes: Vec::new() };
        if titles > 0 {
            let (start, line) = (if options.no_header { "data" } else { "header" }, first.line);
            header.notes.push(format!(
                "skipped {titles} row(s) above the {start} on line {line} (see --header-line)"
            ));
        }
        if options.no_header {
            header.names = (1..=first.cells.len()).map(|number| format!("V{number}")).collect();
            header.line -= 1;
            return Ok(header);
        }
        header.names = names_in(head, first).map_err(at_line)?;
        let body: Vec<&Row> =
            rest.iter().copied().filter(|row| !head.is_comment(row, first.cells.len())).collect();
        // In a transposed file a row of words is a feature, and in a file of labels it is a spare row.
        if !options.transpose && !plan.is_labels && options.header_line.is_none() {
            let band = rows[..titles].last().filter(|above| head.filled(above).count() > 1);
            header.add_other_rows(head, band.copied(), &body, missing_values).map_err(at_line)?;
            match Body::new(head, &body, missing_values).judge(first) {
                IsData::Surely => return Err(at_line(Problem::HeaderIsData(first.line))),
                IsData::Perhaps => header.notes.push(format!(
                    "the numbers on line {} are read as the columns' names; give --no-header if they are data",
                    first.line
                )),
                IsData::No => {}
            }
        }
        header.fit_width(head, &body);
        Ok(header)
    }

    /// Passes the rows of units or questions under the names. Where names span columns, two rows make one.
    fn add_other_rows(
        &mut self,
        head: &Block,
        above: Option<&Row>,
        below: &[&Row],
        missing_values: &MissingValues,
    ) -> Result<(), Problem> {
        let (candidates, data) = below.split_at(MOST_SUBHEADERS.min(below.len().saturating_sub(2)));
        let data = Body::new(head, data, missing_values);
        let has_number = |row: &Row| head.filled(row).any(|cell| head.is_number(cell));
        let is_subheader =
            |row: &&&Row| row.cells.len() == self.names.len() && !has_number(row) && data.is_named_by(row);
        let mut subheaders: Vec<&Row> = candidates.iter().take_while(is_subheader).copied().collect();
        self.line = subheaders.last().map_or(self.line, |last| last.line);

        let has_blanks = self.names.iter().skip(1).any(String::is_empty);
        if let Some(lower) = subheaders.first().filter(|_| has_blanks || has_repeats(&self.names)) {
            self.names = joined(&self.names, &names_in(head, lower)?);
            self.notes.push(format!("line {} completes the names of the columns", lower.line));
            subheaders.remove(0);
        } else if let Some(above) = above.filter(|row| row.cells.len() == self.names.len())
            && has_repeats(&self.names)
        {
            self.names = joined(&names_in(head, above)?, &self.names);
        }
        if let Some(first) = subheaders.first() {
            let (count, line) = (subheaders.len(), first.line);
            self.notes.push(format!(
                "skipped {count} row(s) of words under the header, from line {line}; --header-line reads them as data"
            ));
        }
        Ok(())
    }

    /// Allows for a separator at the end of the lines, and for R's row names.
    fn fit_width(&mut self, head: &Block, body: &[&Row]) {
        let (names, (width, count)) = (&mut self.names, usual_width(body));
        if width > 0 && width < names.len() && names[width..].iter().all(String::is_empty) {
            names.truncate(width);
        } else if width == names.len() + 1 && count == body.len() {
            let could_be_row_name = |row: &&Row| {
                let cell = head.bytes(head.cells(row)[0]);
                !cell.is_empty() && Decimal::parse(&cell).is_none_or(|number| number.places() == 0)
            };
            if body.iter().all(|row| head.is_blank(head.cells(row)[width - 1])) {
                names.push(String::new());
            } else if body.len() > 1 && body.iter().all(could_be_row_name) {
                names.insert(0, String::new());
                self.is_short = true;
            }
        }
    }
}

fn names_in(head: &Block, row: &Row) -> Result<Vec<String>, Problem> {
    head.cells(row).iter().map(|&cell| name(&head.bytes(cell))).collect()
}

fn has_repeats(names: &[String]) -> bool {
    let mut seen = HashSet::new();
    !names.iter().all(|name| name.is_empty() || seen.insert(name))
}

/// The lower names if they differ from each other, and otherwise each behind the upper name that spans it.
fn joined(upper: &[String], lower: &[String]) -> Vec<String> {
    let needs_both = has_repeats(lower);
    let mut band = "";
    let mut names = Vec::new();
    for (upper, lower) in upper.iter().zip(lower) {
        if !upper.is_empty() {
            band = upper;
        }
        names.push(match lower.as_str() {
            "" => upper.clone(),
            lower if needs_both && !band.is_empty() && band != lower => format!("{band} {lower}"),
            lower => lower.to_owned(),
        });
    }
    names
}

/// A cell as the name of a column.
pub(crate) fn name(cell: &[u8]) -> Result<String, Problem> {
    match str::from_utf8(cell) {
        _ if cell.len() > limits::CELL_BYTES => Err(Problem::CellTooLong),
        Ok(text) if !text.trim_end_matches('\0').contains('\0') => Ok(names::tidy(text)),
        _ => Err(Problem::NotUtf8),
    }
}
