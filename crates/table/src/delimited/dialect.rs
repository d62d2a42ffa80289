//! Which character separates the cells.

use super::chunks::{Chunk, Chunks, whole_rows};
use super::split::split;
use crate::block::usual_width;
use crate::header::HEAD_ROWS;
use crate::{Place, Problem, TableError};

/// The delimiter that is named by the user or by Excel's `sep=` line, or else the one that fits best.
pub(super) fn settle(chunks: &mut Chunks, named: Option<&str>, place: &Place) -> Result<u8, TableError> {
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
    if let Some((_, length)) = declared {
        chunks.cut(length);
    }
    Ok(delimiter)
}

fn is_allowed(mark: u8) -> bool {
    mark.is_ascii() && !mark.is_ascii_alphanumeric() && !b"\".-\r\n".contains(&mark)
}

/// The delimiter that gives the most rows one width. A comma loses a tie, as it also occurs in numbers.
fn best_fit(text: &[u8]) -> u8 {
    let fits = b",|;\t".iter().filter_map(|&mark| Some((mark, even_rows(text, mark)?)));
    match fits.max_by_key(|&(_, count)| count) {
        Some((mark, _)) => mark,
        // R's `write.table` separates by spaces.
        None if even_rows(text, b' ').is_some_and(|count| count > 1) => b' ',
        None => b',',
    }
}

/// How many of the first rows have the most usual width, among those that the delimiter splits at all.
fn even_rows(text: &[u8], delimiter: u8) -> Option<usize> {
    memchr::memchr(delimiter, text)?;
    let chunk = Chunk { text: text[..whole_rows(text, delimiter)].to_vec(), first_line: 1 };
    let block = match split(chunk, delimiter, HEAD_ROWS, false) {
        Ok(block) => block,
        // The real pass reports the fault, if no other delimiter does better.
        Err(_) => return Some(0),
    };
    let rows: Vec<_> = block.rows.iter().filter(|row| row.cells.len() > 1).collect();
    Some(usual_width(&rows).1).filter(|&count| count > 0)
}
