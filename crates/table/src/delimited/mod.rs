//! CSV and TSV: decoded as a stream, cut into chunks of whole rows, and split in parallel.

mod chunks;
mod dialect;
mod respell;
mod split;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;

use self::chunks::{Chunk, Chunks};
use crate::block::Block;
use crate::compression::Stream;
use crate::grid::{Grid, Plan};
use crate::records::Records;
use crate::{Place, Problem, TableError};

/// `size` is the number of bytes to expect, or 0 if that is not known.
pub(crate) fn read(bytes: Stream, size: u64, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let text = decode(bytes, plan.options.encoding.as_deref()).map_err(|problem| place.error(problem))?;
    let mut chunks = Chunks::new(text, place);
    let dialect = dialect::settle(&mut chunks, plan.options.delimiter.as_deref(), place)?;
    let delimiter = dialect.delimiter;
    let split = |chunk: Chunk| {
        split::split(chunk, dialect, usize::MAX, plan.options.keep_empty_rows)
            .map_err(|(line, problem)| place.at(line).error(problem))
    };

    let head = split(chunks.head(delimiter, plan.options.header_line.unwrap_or(0))?)?;
    let mut records = Records::new(&head, place, plan, delimiter != b',')?;
    if !chunks.is_finished() {
        records.expect(head.rows.len() as f64 * size as f64 / head.text.len() as f64);
    }
    let mut blocks = vec![head];
    let mut batch = chunks.batch(delimiter);
    while !batch.is_empty() {
        let (next, parsed) = rayon::join(
            || chunks.batch(delimiter),
            || {
                records.append(std::mem::take(&mut blocks), false)?;
                let parsed: Vec<_> = batch.into_par_iter().map(|chunk| split(chunk?)).collect();
                // Faults are reported in the file's order, wherever the batches happen to end.
                let mut sound: Vec<Block> = Vec::new();
                for block in parsed {
                    match block {
                        Ok(block) => sound.push(block),
                        Err(error) => return records.append(sound, false).and(Err(error)),
                    }
                }
                Ok(sound)
            },
        );
        (batch, blocks) = (next, parsed?);
    }
    records.append(blocks, true)?;
    records.finish()
}

fn decode(bytes: Stream, label: Option<&str>) -> Result<Stream, Problem> {
    let named = |label: &str| Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes());
    let encoding = label
        .map(|label| named(label).ok_or_else(|| Problem::UnknownEncoding(label.to_owned())))
        .transpose()?;
    // UTF-8 passes through unchecked, so that a bad byte is reported with its line and never replaced.
    Ok(Box::new(
        DecodeReaderBytesBuilder::new()
            .encoding(encoding.filter(|&encoding| encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes),
    ))
}
