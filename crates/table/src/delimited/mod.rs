//! CSV and TSV: decoded as a stream, cut into chunks of whole rows, and split in parallel.

mod chunks;
mod dialect;
mod split;

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use rayon::prelude::*;

use self::chunks::{Chunk, Chunks};
use crate::block::Block;
use crate::grid::{Grid, Plan};
use crate::records::Records;
use crate::source::Input;
use crate::{Place, Problem, TableError, expansion};

pub(crate) fn read(input: Input, gzipped: bool, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let size = if gzipped { 0 } else { input.known_length() };
    let text =
        decode(input, gzipped, plan.options.encoding.as_deref()).map_err(|problem| place.error(problem))?;
    let mut chunks = Chunks::new(text, place);
    let delimiter = dialect::settle(&mut chunks, plan.options.delimiter.as_deref(), place)?;
    let split = |chunk: Chunk| {
        split::split(chunk, delimiter, usize::MAX, plan.options.keep_empty_rows)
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

fn decode(input: Input, gzipped: bool, label: Option<&str>) -> Result<Box<dyn Read + Send>, Problem> {
    let named = |label: &str| Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes());
    let encoding = label
        .map(|label| named(label).ok_or_else(|| Problem::UnknownEncoding(label.to_owned())))
        .transpose()?;
    let bytes: Box<dyn Read + Send> = if gzipped {
        Box::new(Gunzip { decoder: MultiGzDecoder::new(input), expanded: 0 })
    } else {
        Box::new(input)
    };
    // UTF-8 passes through unchecked, so that a bad byte is reported with its line and never replaced.
    Ok(Box::new(
        DecodeReaderBytesBuilder::new()
            .encoding(encoding.filter(|&encoding| encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes),
    ))
}

/// Decompresses, within the limit on expansion.
struct Gunzip {
    decoder: MultiGzDecoder<Input>,
    expanded: u64,
}

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error: io::Error| Problem::Damaged { format: "gzip", reason: error.to_string() };
        let count = self.decoder.read(buffer).map_err(damaged).map_err(io::Error::other)?;
        self.expanded += count as u64;
        expansion::check(self.decoder.get_ref().position, self.expanded).map_err(io::Error::other)?;
        Ok(count)
    }
}
