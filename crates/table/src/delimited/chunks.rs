//! Cuts a stream into chunks of whole rows. The cuts depend on the text alone.

use std::io::Read;

use memchr::{memchr, memchr_iter, memrchr2};

use crate::block::is_comment_mark;
use crate::header::{HEAD_ROWS, MOST_COMMENTS};
use crate::{Place, Problem, TableError, limits};

/// Small enough that a chunk and its cells stay in a core's cache.
const CHUNK_BYTES: usize = 256 << 10;

/// The head stops growing here, as long as it has a few rows.
const HEAD_BYTES: usize = 1 << 20;

/// Bounds the memory that a batch of long rows takes on many cores.
const BATCH_BYTES: usize = 16 << 20;

/// Whole rows. The text ends with a line end.
pub(super) struct Chunk {
    pub text: Vec<u8>,
    pub first_line: u64,
}

pub(super) struct Chunks {
    stream: Box<dyn Read + Send>,
    place: Place,
    pending: Vec<u8>,
    line: u64,
    ended: bool,
}

impl Chunks {
    pub fn new(stream: Box<dyn Read + Send>, place: &Place) -> Self {
        Self { stream, place: place.clone(), pending: Vec::new(), line: 1, ended: false }
    }

    pub fn is_finished(&self) -> bool {
        self.ended && self.pending.is_empty()
    }

    /// Reads on, by at least as much as is pending, so that scanning a long row again stays linear.
    fn fill(&mut self) -> Result<(), TableError> {
        let room = (limits::ROW_BYTES + 1).saturating_sub(self.pending.len());
        if room == 0 {
            return Err(self.place.at(self.line).error(Problem::RowTooLong));
        }
        let wanted = self.pending.len().max(CHUNK_BYTES).min(room);
        self.pending.reserve_exact(wanted + 1);
        let read = self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.pending);
        self.ended = read.map_err(|error| self.place.error(error))? < wanted;
        if self.ended && self.pending.last().is_some_and(|&last| last != b'\n') {
            self.pending.push(b'\n');
        }
        Ok(())
    }

    /// Shows the start of the text: enough lines to tell its layout, after the first `skipped` and any
    /// opening comments.
    pub fn peek(&mut self, skipped: u64) -> Result<&[u8], TableError> {
        while !self.ended {
            let opening = self.pending.split(|&byte| byte == b'\n').take(MOST_COMMENTS);
            let comments =
                opening.take_while(|line| line.trim_ascii().first().is_none_or(|&it| is_comment_mark(it)));
            let lines = count_lines(&self.pending).saturating_sub(skipped.max(comments.count() as u64));
            let enough = if self.pending.len() < HEAD_BYTES { HEAD_ROWS as u64 } else { 4 };
            if lines >= enough || self.pending.len() > limits::ROW_BYTES {
                break;
            }
            self.fill()?;
        }
        Ok(&self.pending)
    }

    /// Takes the first `length` pending bytes.
    pub fn cut(&mut self, length: usize) -> Chunk {
        let rest = self.pending.split_off(length);
        let chunk = Chunk { text: std::mem::replace(&mut self.pending, rest), first_line: self.line };
        self.line += count_lines(&chunk.text);
        chunk
    }

    /// The first chunk, which reaches past line `header_line`.
    pub fn head(&mut self, delimiter: u8, header_line: u64) -> Result<Chunk, TableError> {
        self.peek(header_line)?;
        self.next(delimiter)
    }

    fn next(&mut self, delimiter: u8) -> Result<Chunk, TableError> {
        loop {
            if self.ended {
                return Ok(self.cut(self.pending.len()));
            }
            match whole_rows(&self.pending, delimiter) {
                0 => self.fill()?,
                length => return Ok(self.cut(length)),
            }
        }
    }

    /// Enough chunks to keep every thread busy; none at the end. An error ends the stream.
    pub fn batch(&mut self, delimiter: u8) -> Vec<Result<Chunk, TableError>> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < 4 * rayon::current_num_threads() && bytes < BATCH_BYTES && !self.is_finished() {
            let chunk = self.next(delimiter);
            match &chunk {
                Ok(chunk) => bytes += chunk.text.len(),
                Err(_) => (self.ended, self.pending) = (true, Vec::new()),
            }
            batch.push(chunk);
        }
        batch
    }
}

/// Counts LF, CRLF and CR.
pub(super) fn count_lines(text: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n')).count();
    (memchr_iter(b'\n', text).count() + lone_returns) as u64
}

/// The length of the text up to its last line end outside quotes.
pub(super) fn whole_rows(text: &[u8], delimiter: u8) -> usize {
    // A final CR may be half of a CRLF.
    let text = text.strip_suffix(b"\r").unwrap_or(text);
    let (mut length, mut at) = (0, 0);
    loop {
        let quote = memchr(b'"', &text[at..]).map_or(text.len(), |offset| at + offset);
        if let Some(offset) = memrchr2(b'\n', b'\r', &text[at..quote]) {
            length = at + offset + 1;
        }
        if quote == text.len() {
            return length;
        }
        at = quote + 1;
        let before = text[..quote].iter().rfind(|&&byte| byte != b' ' || byte == delimiter);
        let mut inside = before.is_none_or(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r');
        while inside {
            let Some(offset) = memchr(b'"', &text[at..]) else { return length };
            at += offset + 1;
            inside = text.get(at) == Some(&b'"');
            at += usize::from(inside);
        }
    }
}
