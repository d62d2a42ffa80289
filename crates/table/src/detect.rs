//! Tells a source's format from its first bytes, and hands it to that format's module.

use std::io::Read;

use crate::grid::{Grid, Plan};
use crate::source::{Content, Input};
use crate::{Problem, Source, TableError, delimited};

pub(crate) fn read(source: &Source, plan: &Plan) -> Result<Grid, TableError> {
    let place = &source.place;
    let unsupported = |what: &str| Err(place.error(Problem::Unsupported(what.to_owned())));
    let input: &Input = match &source.content {
        Content::Bytes(input) => input,
        #[cfg(feature = "parquet")]
        Content::Folder(path) => return crate::parquet::read_folder(path, place, plan),
        #[cfg(not(feature = "parquet"))]
        Content::Folder(_path) => return unsupported("without the feature `parquet`, a folder"),
    };
    let mut magic = Vec::new();
    input.clone().take(8).read_to_end(&mut magic).map_err(|error| place.error(error))?;
    match magic[..] {
        #[cfg(feature = "parquet")]
        [b'P', b'A', b'R', b'1', 0x15, ..] => crate::parquet::read_file(input, place, plan),
        #[cfg(not(feature = "parquet"))]
        [b'P', b'A', b'R', b'1', 0x15, ..] => unsupported("without the feature `parquet`, Parquet"),
        #[cfg(feature = "xlsx")]
        [b'P', b'K', 3, 4, ..] => crate::xlsx::read(input, place, plan),
        #[cfg(not(feature = "xlsx"))]
        [b'P', b'K', 3, 4, ..] => unsupported("without the feature `xlsx`, a workbook"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => unsupported("an xls or password-protected workbook"),
        [0x28, 0xb5, 0x2f, 0xfd, ..]
        | [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [b'B', b'Z', b'h', _, b'1', b'A', ..] => unsupported("compression other than gzip"),
        _ => delimited::read(input.clone(), magic.starts_with(&[0x1f, 0x8b]), place, plan),
    }
}
