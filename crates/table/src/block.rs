//! Some consecutive rows of a file, split into cells.

use std::borrow::Cow;
use std::ops::Range;

use crate::decimal::Decimal;

/// A [`Decimal`] or a range of [`Block::text`], in one word so that it moves in one piece.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell(u64);

impl Cell {
    const TEXT: u64 = 1 << 63;

    #[inline]
    pub fn decimal(number: Decimal) -> Self {
        Self(u64::from(number.form) << 32 | u64::from(number.digits as u32))
    }

    /// The range must end below 2³¹.
    #[inline]
    pub fn text(range: Range<usize>) -> Self {
        Self(Self::TEXT | (range.end as u64) << 32 | range.start as u64)
    }

    #[inline]
    pub fn is_text(self) -> bool {
        self.0 >= Self::TEXT
    }

    /// The number; meaningless for text.
    #[inline]
    pub fn as_decimal(self) -> Decimal {
        Decimal { digits: self.0 as i32, form: (self.0 >> 32) as u8 }
    }

    /// Where the text is; meaningless for a number.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.0 as u32 as usize..((self.0 - Self::TEXT) >> 32) as usize
    }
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
        if cell.is_text() {
            self.text[cell.range()].into()
        } else {
            cell.as_decimal().to_string().into_bytes().into()
        }
    }

    pub fn is_blank(&self, cell: Cell) -> bool {
        cell.is_text() && self.bytes(cell).trim_ascii().is_empty()
    }

    pub fn is_number(&self, cell: Cell) -> bool {
        !cell.is_text()
            || str::from_utf8(self.bytes(cell).trim_ascii()).is_ok_and(|text| text.parse::<f64>().is_ok())
    }

    /// The cells of a row that are not blank.
    pub fn filled(&self, row: &Row) -> impl Iterator<Item = Cell> {
        self.cells(row).iter().copied().filter(|&cell| !self.is_blank(cell))
    }

    /// Whether a row starts as a comment does. A header or an ID may start so too.
    pub fn is_marked(&self, row: &Row) -> bool {
        let first = self.cells(row)[0];
        first.is_text() && self.text[first.range()].first().is_some_and(|&byte| is_comment_mark(byte))
    }

    /// Whether a row is marked as a comment, and could not be data in a table of this width.
    pub fn is_comment(&self, row: &Row, width: usize) -> bool {
        self.is_marked(row) && row.cells.len() != width && !self.filled(row).any(|cell| self.is_number(cell))
    }

    pub fn is_empty_row(&self, row: &Row) -> bool {
        self.filled(row).next().is_none()
    }
}

pub(crate) fn is_comment_mark(byte: u8) -> bool {
    matches!(byte, b'#' | b'!')
}

/// The most usual number of cells among some rows, and how many rows have it. The earliest wins a tie.
pub(crate) fn usual_width(rows: &[&Row]) -> (usize, usize) {
    let count = |width| rows.iter().filter(|row| row.cells.len() == width).count();
    let widths = rows.iter().rev().map(|row| (row.cells.len(), count(row.cells.len())));
    widths.max_by_key(|&(_, count)| count).unwrap_or_default()
}
