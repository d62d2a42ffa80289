//! Feather, which is Arrow's own format. It is read by way of a temporary Parquet file.

use std::io::{BufReader, Read};

use arrow_array::RecordBatchReader;
use arrow_ipc::reader::{FileReader, StreamReader};
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::write::writer;
use crate::source::Input;
use crate::{Problem, expansion};

fn damaged(reason: impl ToString) -> Problem {
    Problem::Damaged { format: "Feather", reason: reason.to_string() }
}

pub(super) fn to_parquet(input: &Input) -> Result<Input, Problem> {
    let (size, mut first) = (input.length()?, [0]);
    input.clone().read_exact(&mut first)?;
    let bytes = BufReader::new(input.clone());
    let batches: Box<dyn RecordBatchReader> = match first {
        [b'A'] => Box::new(FileReader::try_new(bytes, None).map_err(damaged)?),
        _ => Box::new(StreamReader::try_new(bytes, None).map_err(damaged)?),
    };
    // The file is read only once, so statistics would be of no use.
    let properties = WriterProperties::builder().set_statistics_enabled(EnabledStatistics::None);
    let mut parquet = writer(tempfile::tempfile()?, batches.schema(), properties).map_err(damaged)?;
    let mut cells: u64 = 0;
    for batch in batches {
        let batch = batch.map_err(damaged)?;
        cells = cells.saturating_add((batch.num_rows() as u64).saturating_mul(batch.num_columns() as u64));
        expansion::check_cells(size, cells)?;
        parquet.write(&batch).map_err(damaged)?;
    }
    Ok(Input::of_file(parquet.into_inner().map_err(damaged)?)?)
}
