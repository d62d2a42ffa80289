//! Some consecutive rows of a file, split into cells.

use std::borrow::Cow;
use std::ops::Range;

use crate::decimal::Decimal;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Cell {
    Decimal(Decimal),
    /// A range of [`Block::text`].
    Text(u32, u32),
}

#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub line: u64,
    pub cells: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub text: Vec<u8>,
    pub cells: Vec<Cell>,
    pub rows: Vec<Row>,
}

impl Block {
    pub fn cells(&self, row: &Row) -> &[Cell] {
        &self.cells[row.cells.clone()]
    }

    /// A cell as it was typed.
    pub fn bytes(&self, cell: Cell) -> Cow<'_, [u8]> {
        match cell {
            Cell::Decimal(number) => number.to_string().into_bytes().into(),
            Cell::Text(start, end) => self.text[start as usize..end as usize].into(),
        }
    }

    pub fn is_blank(&self, cell: Cell) -> bool {
        matches!(cell, Cell::Text(..)) && self.bytes(cell).trim_ascii().is_empty()
    }

    pub fn is_number(&self, cell: Cell) -> bool {
        matches!(cell, Cell::Decimal(_))
            || str::from_utf8(self.bytes(cell).trim_ascii()).is_ok_and(|text| text.parse::<f64>().is_ok())
    }

    /// The cells of a row that are not blank.
    pub fn filled(&self, row: &Row) -> impl Iterator<Item = Cell> {
        self.cells(row).iter().copied().filter(|&cell| !self.is_blank(cell))
    }

    pub fn is_empty_row(&self, row: &Row) -> bool {
        self.filled(row).next().is_none()
    }
}

/// The most usual number of cells among some rows, and how many rows have it. The earliest wins a tie.
pub(crate) fn usual_width(rows: &[&Row]) -> (usize, usize) {
    let count = |width| rows.iter().filter(|row| row.cells.len() == width).count();
    let widths = rows.iter().rev().map(|row| (row.cells.len(), count(row.cells.len())));
    widths.max_by_key(|&(_, count)| count).unwrap_or_default()
}
