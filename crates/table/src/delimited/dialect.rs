//! Which character separates the cells.

use super::chunks::{Chunk, Chunks, count_lines, whole_rows};
use super::respell::Dialect;
use super::split::split;
use crate::block::usual_width;
use crate::header::HEAD_ROWS;
use crate::{Place, Problem, TableError};

/// The delimiter that is named by the user or by Excel's `sep=` line, or else the one that fits best.
pub(super) fn settle(chunks: &mut Chunks, named: Option<&str>, place: &Place) -> Result<Dialect, TableError> {
    let text = chunks.peek(0)?;
    let declared = match *text {
        [b's', b'e', b'p', b'=', mark, b'\r', b'\n', ..] if is_allowed(mark) => Some((mark, 7)),
        [b's', b'e', b'p', b'=', mark, b'\r' | b'\n', ..] if is_allowed(mark) => Some((mark, 6)),
        _ => None,
    };
    let delimiter = match named.map(|name| (name, name.as_bytes())) {
        None => declared.map_or_else(|| best_fit(text), |(mark, _)| mark),
        Some(("tab" | "\\t", _)) => b'\t',
        Some((_, &[mark])) if is_allowed(mark) => mark,
        Some((name, _)) => return Err(place.error(Problem::BadDelimiter(name.to_owned()))),
    };
    let is_aligned = delimiter == b' ' && is_aligned(text);
    if let Some((_, length)) = declared {
        chunks.cut(length);
    }
    Ok(Dialect { delimiter, is_aligned })
}

fn is_allowed(mark: u8) -> bool {
    mark.is_ascii() && !mark.is_ascii_alphanumeric() && !b"\".-\r\n".contains(&mark)
}

/// The delimiter that gives the most rows one width. A comma loses a tie, as it also occurs in numbers.
fn best_fit(text: &[u8]) -> u8 {
    let even_rows_by = |delimiter| even_rows(text, Dialect { delimiter, is_aligned: false });
    let fits = b",|;\t".iter().filter_map(|&mark| Some((mark, even_rows_by(mark)?)));
    match fits.max_by_key(|&(_, count)| count) {
        Some((mark, _)) => mark,
        // R's `write.table` separates by spaces.
        None if even_rows_by(b' ') > Some(1) || is_aligned(text) => b' ',
        None => b',',
    }
}

/// Whether two spaces are padding, and not the two sides of an empty cell.
fn is_aligned(text: &[u8]) -> bool {
    let even_rows_if = |is_aligned| even_rows(text, Dialect { delimiter: b' ', is_aligned });
    let lines = count_lines(text).min(HEAD_ROWS as u64) as usize;
    memchr::memmem::find(text, b"  ").is_some()
        && even_rows_if(true).is_some_and(|even| 2 * even > lines.max(2) && Some(even) >= even_rows_if(false))
}

/// How many of the first rows have the most usual width, among those that the delimiter splits at all.
fn even_rows(text: &[u8], dialect: Dialect) -> Option<usize> {
    let delimiter = dialect.delimiter;
    memchr::memchr(delimiter, text)?;
    let chunk = Chunk { text: text[..whole_rows(text, delimiter)].to_vec(), first_line: 1 };
    let block = match split(chunk, dialect, HEAD_ROWS, false) {
        Ok(block) => block,
        // The real pass reports the fault, if no other delimiter does better.
        Err(_) => return Some(0),
    };
    let rows: Vec<_> = block.rows.iter().filter(|row| row.cells.len() > 1).collect();
    Some(usual_width(&rows).1).filter(|&count| count > 0)
}
