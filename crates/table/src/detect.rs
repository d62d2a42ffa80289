//! Tells a source's format from its first bytes, and hands it to that format's module.

use std::io::{Cursor, Read};

use crate::grid::{Grid, Plan};
use crate::source::{Content, Input};
use crate::{Place, Problem, Source, TableError, compression, delimited, foreign};

/// Enough to pass the comments that open some text formats.
const START_BYTES: u64 = 64 << 10;

/// Reads a format in which it must seek.
type BinaryReader = fn(&Input, &Place, &Plan) -> Result<Grid, TableError>;

pub(crate) fn read(source: &Source, plan: &Plan) -> Result<Grid, TableError> {
    let place = &source.place;
    let at_place = |problem: Problem| place.error(problem);
    let input: &Input = match &source.content {
        Content::Bytes(input) => input,
        #[cfg(feature = "parquet")]
        Content::Folder(path) => return crate::parquet::read_folder(path, place, plan),
        #[cfg(not(feature = "parquet"))]
        Content::Folder(_path) => return Err(at_place(needs_feature("parquet", "a folder"))),
    };
    let start = start_of(&mut input.clone()).map_err(at_place)?;
    let Some(mut unpacked) = compression::unpack(input, &start).map_err(at_place)? else {
        return match binary_reader(&start).map_err(at_place)? {
            Some(read) => read(input, place, plan),
            None => delimited::read(Box::new(input.clone()), input.known_length(), place, plan),
        };
    };
    let start = start_of(&mut unpacked).map_err(at_place)?;
    let reader = binary_reader(&start).map_err(at_place)?;
    let whole = Cursor::new(start).chain(unpacked);
    match reader {
        Some(read) => read(&Input::spool(whole).map_err(|error| place.error(error))?, place, plan),
        None => delimited::read(Box::new(whole), 0, place, plan),
    }
}

fn start_of(stream: &mut impl Read) -> Result<Vec<u8>, Problem> {
    let mut start = Vec::new();
    stream.take(START_BYTES).read_to_end(&mut start)?;
    Ok(start)
}

/// Text has none.
fn binary_reader(start: &[u8]) -> Result<Option<BinaryReader>, Problem> {
    match start {
        #[cfg(feature = "parquet")]
        [b'P', b'A', b'R', b'1', 0x15, ..] => Ok(Some(crate::parquet::read_file)),
        #[cfg(not(feature = "parquet"))]
        [b'P', b'A', b'R', b'1', 0x15, ..] => Err(needs_feature("parquet", "Parquet")),
        #[cfg(feature = "parquet")]
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => {
            Ok(Some(crate::parquet::read_feather))
        }
        #[cfg(not(feature = "parquet"))]
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => Err(needs_feature("parquet", "Feather")),
        #[cfg(feature = "xlsx")]
        [b'P', b'K', 3, 4, ..] => Ok(Some(crate::xlsx::read)),
        #[cfg(not(feature = "xlsx"))]
        [b'P', b'K', 3, 4, ..] => Err(needs_feature("xlsx", "a workbook")),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Err(Problem::Unsupported("an xls or password-protected workbook".to_owned()))
        }
        _ => foreign::recognise(start).map_or(Ok(None), Err),
    }
}

#[cfg(not(all(feature = "parquet", feature = "xlsx")))]
fn needs_feature(feature: &str, what: &str) -> Problem {
    Problem::Unsupported(format!("without the feature `{feature}`, {what}"))
}
