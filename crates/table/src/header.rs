//! Finds the row of column names among the first rows of a file.

use crate::block::{Block, Row, usual_width};
use crate::decimal::Decimal;
use crate::{Place, Problem, TableError, limits, names};

/// How many rows are looked at.
pub(crate) const HEAD_ROWS: usize = 200;

pub(crate) struct Header {
    /// One for each cell of a row of data; empty where a column has no name.
    pub names: Vec<String>,
    pub line: u64,
    /// How many rows stand above it.
    pub titles: usize,
    /// Whether it has no cell for the first column, as R writes row names.
    pub is_short: bool,
}

impl Header {
    pub fn find(head: &Block, named_line: Option<u64>, place: &Place) -> Result<Self, TableError> {
        let filled = head.rows.iter().filter(|row| !head.is_empty_row(row));
        let rows: Vec<&Row> = filled.filter(|row| Some(row.line) >= named_line).take(HEAD_ROWS).collect();
        let titles = if named_line.is_some() { 0 } else { count_titles(head, &rows) };
        let Some((header, body)) = rows[titles..].split_first() else {
            return Err(place.error(Problem::NoRows));
        };
        let names = head.cells(header).iter().map(|&cell| name(&head.bytes(cell)));
        let mut names =
            names.collect::<Result<Vec<_>, _>>().map_err(|problem| place.at(header.line).error(problem))?;

        let (width, count) = usual_width(body);
        let mut is_short = false;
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
                is_short = true;
            }
        }
        Ok(Self { names, line: header.line, titles, is_short })
    }
}

/// A cell as the name of a column.
pub(crate) fn name(cell: &[u8]) -> Result<String, Problem> {
    match str::from_utf8(cell) {
        _ if cell.len() > limits::CELL_BYTES => Err(Problem::CellTooLong),
        Ok(text) if !text.trim_end_matches('\0').contains('\0') => Ok(names::tidy(text)),
        _ => Err(Problem::NotUtf8),
    }
}

/// Counts the comments, titles and export details at the top: rows much emptier than the table's.
fn count_titles(head: &Block, rows: &[&Row]) -> usize {
    let is_comment = |row: &Row| head.bytes(head.cells(row)[0]).starts_with(b"#");
    let plain: Vec<&Row> = rows.iter().copied().filter(|row| !is_comment(row)).collect();
    let (width, _) =
        usual_width(&plain.iter().copied().filter(|row| row.cells.len() > 1).collect::<Vec<_>>());
    let usual = plain.iter().filter(|row| row.cells.len() == width);
    let full = usual.map(|row| head.filled(row).count()).max().unwrap_or(0);
    let has_number = |row: &Row| head.filled(row).any(|cell| head.is_number(cell));
    let is_title = |row: &Row, next: &Row| {
        let filled = head.filled(row).count();
        if filled + 1 == full && !is_comment(row) {
            // A header has this shape too, when one column has no name.
            return filled <= 2
                && head.cells(row)[..filled].iter().all(|&cell| !head.is_blank(cell))
                && (!has_number(next) || next.line > row.line + 1);
        }
        (is_comment(row) && row.cells.len() + 1 != width && row.cells.len() != width)
            || (filled < full && (filled <= 2 || 2 * filled <= full))
    };
    let titles = rows.windows(2).take_while(|pair| is_title(pair[0], pair[1])).count();
    let Some(header) = rows.get(titles).filter(|_| titles > 0) else { return 0 };
    // If a row of data comes next, the last title was the header, and its faults are reported as such.
    let above = rows[titles - 1];
    let numbers = head.filled(header).filter(|&cell| head.is_number(cell)).count();
    let stands_apart = is_comment(above) || head.filled(above).count() == 1 || header.line > above.line + 1;
    let is_data = numbers == head.filled(header).count() || (numbers > 0 && !stands_apart);
    titles - usize::from(is_data)
}
