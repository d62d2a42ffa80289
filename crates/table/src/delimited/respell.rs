//! Rewrites two other habits of quoting and spacing as RFC 4180 has them, so that one splitter serves all.

use memchr::memmem;

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub delimiter: u8,
    /// Whether spaces pad the cells into columns, so that a run of them is one delimiter.
    pub is_aligned: bool,
}

/// `text` is whole rows. Its lines keep their numbers.
pub(super) fn respell(text: &mut Vec<u8>, dialect: Dialect) {
    double_escaped_quotes(text, dialect.delimiter);
    if dialect.is_aligned {
        *text = without_padding(text);
    }
}

/// R and Spark write a quote in a cell as `\"`. But a cell may also end in a backslash, as a folder's name
/// does, so the text is changed only if that mends it.
fn double_escaped_quotes(text: &mut Vec<u8>, delimiter: u8) {
    if memmem::find(text, br#"\""#).is_none() || has_sound_quotes(text, delimiter) {
        return;
    }
    let mut doubled = text.clone();
    memmem::find_iter(text, br#"\""#).for_each(|at| doubled[at] = b'"');
    if has_sound_quotes(&doubled, delimiter) {
        *text = doubled;
    }
}

/// Whether every quote opens a cell, closes one, or is one of a pair inside.
fn has_sound_quotes(text: &[u8], delimiter: u8) -> bool {
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == delimiter || b"\"\r\n".contains(&byte));
    let mut is_inside = false;
    let are_placed = memchr::memchr_iter(b'"', text).all(|at| {
        is_inside = !is_inside;
        is_edge(if is_inside { text[..at].last() } else { text.get(at + 1) })
    });
    are_placed && !is_inside
}

/// With one space between cells, and none at the ends of a line.
fn without_padding(text: &[u8]) -> Vec<u8> {
    let ends_cell = |byte: &u8| b" \r\n".contains(byte);
    let mut kept: Vec<u8> = Vec::with_capacity(text.len());
    let mut is_quoted = false;
    for (at, &byte) in text.iter().enumerate() {
        if byte == b'"' && (is_quoted || kept.last().is_none_or(|last| ends_cell(last) || *last == b'"')) {
            is_quoted = !is_quoted;
        }
        let is_padding =
            byte == b' ' && (kept.last().is_none_or(ends_cell) || text.get(at + 1).is_none_or(ends_cell));
        if is_quoted || !is_padding {
            kept.push(byte);
        }
    }
    kept
}
