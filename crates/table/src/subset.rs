//! Writes some columns of a table, with their cells as typed.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::grid::{Field, Grid, Purpose};
use crate::options::Options;
use crate::{Place, Problem, TableError, write_atomically};

const EXTENSIONS: &str = if cfg!(feature = "parquet") {
    ".csv, .tsv, .csv.gz, .tsv.gz or .parquet"
} else {
    ".csv, .tsv, .csv.gz or .tsv.gz"
};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Format {
    Delimited {
        delimiter: u8,
        gzipped: bool,
    },
    #[cfg(feature = "parquet")]
    Parquet,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, TableError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, gzipped) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            None | Some("csv") => Ok(Self::Delimited { delimiter: b',', gzipped }),
            Some("tsv" | "tab" | "txt") => Ok(Self::Delimited { delimiter: b'\t', gzipped }),
            #[cfg(feature = "parquet")]
            Some("parquet") if !gzipped => Ok(Self::Parquet),
            _ => Err(Place::new(path.display()).error(Problem::OutputFormat(EXTENSIONS))),
        }
    }

    pub fn purpose(self) -> Purpose {
        match self {
            Self::Delimited { .. } => Purpose::TextCopy,
            #[cfg(feature = "parquet")]
            Self::Parquet => Purpose::TypedCopy,
        }
    }
}

#[cfg_attr(not(feature = "parquet"), allow(unused_variables))]
pub(crate) fn write(grid: Grid, options: &Options, format: Format, path: &Path) -> Result<(), TableError> {
    let fields: Vec<&Field> = grid.index.iter().chain(&grid.fields).collect();
    match format {
        #[cfg(feature = "parquet")]
        Format::Parquet => crate::parquet::write(&grid, options, path),
        Format::Delimited { delimiter, gzipped: false } => {
            write_atomically(path, |out| write_delimited(&fields, grid.rows, delimiter, out))
        }
        Format::Delimited { delimiter, gzipped: true } => write_atomically(path, |out| {
            let mut out = GzEncoder::new(out, Compression::default());
            write_delimited(&fields, grid.rows, delimiter, &mut out)?;
            out.try_finish()
        }),
    }
}

fn write_delimited(fields: &[&Field], rows: usize, delimiter: u8, out: &mut dyn Write) -> io::Result<()> {
    // Keeps the kind of error, by which a closed pipe is known.
    let plain = |error: csv::Error| match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    };
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(out);
    writer.write_record(fields.iter().map(|field| &field.name)).map_err(plain)?;
    let mut columns: Vec<_> = fields.iter().map(|field| field.store.spellings()).collect();
    for _ in 0..rows {
        for cell in columns.iter_mut().filter_map(Iterator::next) {
            writer.write_field(&*cell).map_err(plain)?;
        }
        writer.write_record(None::<&[u8]>).map_err(plain)?;
    }
    writer.flush()
}
