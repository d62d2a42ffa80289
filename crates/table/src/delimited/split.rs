//! Splits a chunk into cells. Numbers are read in the same pass; `csv_core` reads quoted cells.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::chunks::{Chunk, count_lines};
use super::respell::{Dialect, respell};
use crate::block::{Block, Cell, Row};
use crate::decimal::Decimal;
use crate::{Problem, limits};

/// Splits up to `most_rows` rows. Empty rows are left out, unless they have delimiters or quotes and are to be kept.
/// A problem comes with its line.
pub(super) fn split(
    chunk: Chunk,
    dialect: Dialect,
    most_rows: usize,
    keep_empty_rows: bool,
) -> Result<Block, (u64, Problem)> {
    let Chunk { mut text, first_line: mut line } = chunk;
    respell(&mut text, dialect);
    let (delimiter, length) = (dialect.delimiter, text.len());
    let mut block = Block { text, cells: Vec::with_capacity(length.min(1 << 20) / 8), rows: Vec::new() };
    let mut quotes = None;
    let ends_cell = |byte: u8| byte == delimiter || byte == b'\n' || byte == b'\r';
    let mut at = 0;
    while at < length && block.rows.len() < most_rows {
        let mut row = Row { line, cells: block.cells.len()..0 };
        let is_quoted = block.text[at] == b'"';
        loop {
            let rest = &block.text[at..length];
            let (cell, used) = match Decimal::scan(rest, delimiter != b',') {
                (Some(number), used) if ends_cell(rest[used]) => (Cell::decimal(number), used),
                (_, passed) => {
                    let spaces = rest.iter().take_while(|&&byte| byte == b' ' && byte != delimiter).count();
                    if rest[spaces] == b'"' {
                        let quotes = quotes.get_or_insert_with(|| Quotes::new(delimiter));
                        let (cell, used, lines) = quotes
                            .read(&mut block.text, at + spaces, length)
                            .map_err(|fault| (line, fault))?;
                        line += lines;
                        (cell, spaces + used)
                    } else {
                        let used =
                            passed + rest[passed..].iter().take_while(|&&byte| !ends_cell(byte)).count();
                        (Cell::text(at..at + used), used)
                    }
                }
            };
            block.cells.push(cell);
            at += used + 1;
            if block.text[at - 1] != delimiter {
                break;
            }
            if block.cells.len() - row.cells.start >= limits::COLUMNS {
                return Err((row.line, Problem::TooManyColumns));
            }
        }
        at += usize::from(block.text[at - 1..length].starts_with(b"\r\n"));
        line += 1;
        row.cells.end = block.cells.len();
        if block.is_empty_row(&row) && !(keep_empty_rows && (row.cells.len() > 1 || is_quoted)) {
            block.cells.truncate(row.cells.start);
        } else {
            block.rows.push(row);
        }
    }
    Ok(block)
}

struct Quotes {
    delimiter: u8,
    reader: csv_core::Reader,
    unquoted: Vec<u8>,
}

impl Quotes {
    fn new(delimiter: u8) -> Self {
        Self { delimiter, reader: ReaderBuilder::new().delimiter(delimiter).build(), unquoted: vec![0; 256] }
    }

    /// Reads the quoted cell at `text[start..end]` and unquotes it in place.
    /// Returns it, the bytes that it took, and the line ends in it.
    fn read(&mut self, text: &mut [u8], start: usize, end: usize) -> Result<(Cell, usize, u64), Problem> {
        // Most quoted cells need no unquoting.
        let inside = &text[start + 1..end];
        if let Some(length) = memchr::memchr3(b'"', b'\n', b'\r', inside)
            && let [b'"', next, ..] = inside[length..]
            && (next == self.delimiter || next == b'\n' || next == b'\r')
        {
            return Ok((Cell::text(start + 1..start + 1 + length), length + 2, 0));
        }
        let (used, length) = loop {
            self.reader.reset();
            match self.reader.read_field(&text[start..end], &mut self.unquoted) {
                (ReadFieldResult::Field { .. }, used, length) => break (used - 1, length),
                (ReadFieldResult::OutputFull, ..) => self.unquoted.resize(2 * self.unquoted.len(), 0),
                _ => return Err(Problem::OpenQuote),
            }
        };
        let cell = &self.unquoted[..length];
        let lines = if cell.iter().any(|&byte| byte < b' ') { count_lines(cell) } else { 0 };
        // An open quote swallows rows up to the next quoted cell, whose text then trails behind it.
        let typed = &text[start..start + used];
        let quote_count = || typed.iter().filter(|&&byte| byte == b'"').count();
        if lines > 0 && (!typed.trim_ascii_end().ends_with(b"\"") || quote_count() % 2 == 1) {
            return Err(Problem::OpenQuote);
        }
        text[start..start + length].copy_from_slice(cell);
        Ok((Cell::text(start..start + length), used, lines))
    }
}
