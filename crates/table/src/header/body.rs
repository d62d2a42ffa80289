//! Tells names from data, by how a row compares with the columns below it.

use crate::block::{Block, Cell, Row, usual_width};
use crate::meaning::MissingValues;

/// Fewer rows say too little of their columns to call a header data.
const ROWS_TO_JUDGE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Missing,
    Number(f64),
    /// Text with a letter.
    Word,
    /// Such as `$5` or a date.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IsData {
    No,
    /// Numbers, which might also be years or wavelengths.
    Perhaps,
    Surely,
}

/// Some rows of one width that are taken to be data.
pub(super) struct Body<'a> {
    head: &'a Block,
    rows: Vec<&'a Row>,
    width: usize,
    missing_values: &'a MissingValues<'a>,
}

impl<'a> Body<'a> {
    pub fn new(head: &'a Block, rows: &[&'a Row], missing_values: &'a MissingValues<'a>) -> Self {
        let (width, _) = usual_width(rows);
        Self {
            head,
            rows: rows.iter().copied().filter(|row| row.cells.len() == width).collect(),
            width,
            missing_values,
        }
    }

    /// Whether the row has words where the body has numbers, as names, units and questions do.
    pub fn is_named_by(&self, row: &Row) -> bool {
        let (mut numeric_columns, mut words) = (0, 0);
        for (column, &cell) in self.head.cells(row).iter().enumerate().take(self.width) {
            if self.numbers(column).is_some() {
                numeric_columns += 1;
                match self.content(cell) {
                    Content::Word => words += 1,
                    Content::Missing => {}
                    Content::Number(_) | Content::Other => return false,
                }
            }
        }
        // One word among numbers is more likely a slip, which must be reported.
        let fewest_words = if self.head.is_marked(row) { 1 } else { 2 };
        row.cells.len() == self.width && words >= fewest_words && 2 * words >= numeric_columns
    }

    /// Whether the row could as well be one of the body's.
    pub fn judge(&self, row: &Row) -> IsData {
        if self.rows.len() < ROWS_TO_JUDGE || row.cells.len() != self.width {
            return IsData::No;
        }
        let (mut fitting, mut recurring, mut odd_numbers, mut new_words) = (Vec::new(), 0, 0, 0);
        for (column, &cell) in self.head.cells(row).iter().enumerate() {
            let text = self.head.bytes(cell);
            match (self.content(cell), self.numbers(column)) {
                (Content::Missing, _) => {}
                (Content::Number(number), Some(numbers)) if fits(number, &numbers) => fitting.push(number),
                (Content::Number(_), Some(_)) => odd_numbers += 1,
                (_, Some(_)) => return IsData::No,
                _ if self.column(column).any(|below| self.head.bytes(below) == text) => recurring += 1,
                // IDs and dates never recur.
                _ if text.iter().any(u8::is_ascii_digit) => {}
                _ => new_words += 1,
            }
        }
        let like_data = fitting.len() + recurring;
        let is_series = fitting.is_sorted_by(|a, b| a < b) || fitting.is_sorted_by(|a, b| a > b);
        if like_data < 4 * (odd_numbers + new_words) || like_data < 2 {
            IsData::No
        } else if recurring > 0 || (new_words == 0 && fitting.len() > 2 && !is_series) {
            IsData::Surely
        } else if new_words > 0 || (0..).zip(&fitting).all(|(index, &number)| number == f64::from(index)) {
            IsData::No
        } else {
            IsData::Perhaps
        }
    }

    fn column(&self, column: usize) -> impl Iterator<Item = Cell> {
        self.rows.iter().map(move |row| self.head.cells(row)[column])
    }

    /// A column's numbers, if it has some and nothing else but missing values.
    fn numbers(&self, column: usize) -> Option<Vec<f64>> {
        let filled = self.column(column).map(|cell| self.content(cell)).filter(|&it| it != Content::Missing);
        let numbers = filled.map(|content| if let Content::Number(it) = content { Some(it) } else { None });
        numbers.collect::<Option<Vec<f64>>>().filter(|numbers| !numbers.is_empty())
    }

    fn content(&self, cell: Cell) -> Content {
        if !cell.is_text() {
            return Content::Number(cell.as_decimal().value());
        }
        match String::from_utf8_lossy(&self.head.text[cell.range()]).trim() {
            text if self.missing_values.among_numbers(text) => Content::Missing,
            text => match text.parse() {
                Ok(number) => Content::Number(number),
                Err(_) if text.contains(char::is_alphabetic) => Content::Word,
                Err(_) => Content::Other,
            },
        }
    }
}

/// Whether a number is near these, and is not the only whole one.
fn fits(number: f64, numbers: &[f64]) -> bool {
    let (least, most) = numbers.iter().fold((f64::MAX, f64::MIN), |(a, b), &it| (a.min(it), b.max(it)));
    let span = most - least;
    (least - span..=most + span).contains(&number)
        && (number.fract() != 0.0 || numbers.iter().any(|number| number.fract() == 0.0))
}
