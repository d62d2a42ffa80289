//! Feather, which is Arrow's own format.

use std::io::{BufReader, Read};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{FileDecoder, StreamReader, read_footer_length};
use arrow_schema::{DataType, Field, Schema};

use super::piece::{Outline, Piece, least_expansion};
use super::{arrays, cells, pandas};
use crate::declared::{Declared, Original};
use crate::source::Input;
use crate::store::Store;
use crate::{Problem, header, limits};

type Batches = Box<dyn Iterator<Item = Result<RecordBatch, Problem>>>;

fn damaged(reason: impl ToString) -> Problem {
    Problem::Damaged { format: "Feather", reason: reason.to_string() }
}

pub(super) fn batches(input: &Input) -> Result<Batches, Problem> {
    if bytes_at(input, 0, 1)? == b"A" {
        return of_file(input.clone());
    }
    let stream = StreamReader::try_new(BufReader::new(input.clone()), None).map_err(damaged)?;
    Ok(Box::new(stream.map(|batch| batch.map_err(damaged))))
}

/// Arrow's `FileReader` would refuse a whole file for one column of Polars' 128-bit integers.
fn of_file(input: Input) -> Result<Batches, Problem> {
    let end = input.length()? as i64 - 10;
    let length = read_footer_length(bytes_at(&input, end, 10)?.try_into().unwrap_or_default());
    let length = length.map_err(damaged)? as i64;
    let footer = bytes_at(&input, end - length, length)?;
    let footer = arrow_ipc::root_as_footer(&footer).map_err(damaged)?;
    let schema = schema_of(footer.schema().ok_or_else(|| damaged("it has no schema"))?)?;
    let mut decoder = FileDecoder::new(Arc::new(schema), footer.version());
    let bytes_of = move |block: &arrow_ipc::Block| {
        bytes_at(&input, block.offset(), block.bodyLength().saturating_add(block.metaDataLength().into()))
    };
    for block in footer.dictionaries().into_iter().flatten() {
        decoder.read_dictionary(block, &bytes_of(block)?.into()).map_err(damaged)?;
    }
    let decode = move |block| decoder.read_record_batch(&block, &bytes_of(&block)?.into()).map_err(damaged);
    let blocks: Vec<_> = footer.recordBatches().into_iter().flatten().copied().collect();
    Ok(Box::new(blocks.into_iter().map(decode).filter_map(Result::transpose)))
}

fn schema_of(stored: arrow_ipc::Schema) -> Result<Schema, Problem> {
    let is_long = |field: &arrow_ipc::Field| field.type_as_int().is_some_and(|it| it.bitWidth() == 128);
    let fields = || stored.fields().into_iter().flatten();
    if !stored.endianness().equals_to_target_endianness() {
        return Err(damaged("its bytes are in another machine's order"));
    }
    if !fields().any(|field| is_long(&field)) {
        return try_fb_to_schema(stored).map_err(damaged);
    }
    // Decimals without a fraction have the same bytes.
    let field = |field: arrow_ipc::Field| match is_long(&field) {
        true => Field::new(field.name().unwrap_or_default(), DataType::Decimal128(38, 0), true),
        false => field.into(),
    };
    Ok(Schema::new(Vec::from_iter(fields().map(field))))
}

fn bytes_at(input: &Input, start: i64, length: i64) -> Result<Vec<u8>, Problem> {
    if start < 0 || length < 0 || start as u64 + length as u64 > input.length()? {
        return Err(damaged("the file is cut off"));
    }
    shadowsel_core::memory::check(0, length as u64)?;
    let mut bytes = vec![0; length as usize];
    input.at(start as u64).read_exact(&mut bytes)?;
    Ok(bytes)
}

pub(super) struct Batch {
    batch: RecordBatch,
    /// Where each column of the outline is in the batch.
    positions: Vec<usize>,
    index: Vec<String>,
    outline: Outline,
    file_size: u64,
}

impl Batch {
    /// The first batch stands for all the bytes of the file.
    pub fn new(batch: RecordBatch, file_size: u64, is_first: bool) -> Result<Self, Problem> {
        let schema = batch.schema();
        if schema.fields().len() > limits::COLUMNS {
            return Err(Problem::TooManyColumns);
        }
        let named =
            schema.fields().iter().zip(0..).map(|(it, at)| Ok((header::name(it.name().as_bytes())?, at)));
        let mut columns: Vec<(String, usize)> = named.collect::<Result<_, Problem>>()?;
        let index = pandas::put_index_first(&mut columns, schema.metadata().get(pandas::KEY));
        let (rows, size) = (batch.num_rows(), if is_first { file_size } else { 0 });
        let expanded = least_expansion(rows as u64, columns.len());
        let (names, positions) = columns.into_iter().unzip();
        Ok(Self { batch, positions, index, outline: Outline { names, rows, size, expanded }, file_size })
    }

    fn field(&self, column: usize) -> &Arc<Field> {
        &self.batch.schema_ref().fields()[self.positions[column]]
    }
}

impl Piece for Batch {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn declared(&self, column: usize) -> Declared {
        let is_index = self.index.contains(&self.outline.names[column]);
        Declared {
            cell_type: arrays::cell_type(self.field(column).data_type()),
            is_index,
            ..Declared::default()
        }
    }

    fn original(&self, column: usize) -> Option<Original> {
        let parts = vec![self.batch.column(self.positions[column]).clone()];
        Some(Original { schema: self.batch.schema(), field: self.field(column).clone(), parts })
    }

    fn is_ordered(&self, column: usize) -> bool {
        self.field(column).dict_is_ordered() == Some(true)
    }

    fn read(&self, column: usize, store: &mut Store) -> Result<(), Problem> {
        store.reserve(self.outline.rows, 0);
        let push = arrays::reader(self.batch.column(self.positions[column]), self.field(column))?;
        let mut sink = cells::Sink::new(store, self.file_size);
        (0..self.outline.rows).try_for_each(|row| push(&mut sink, row))
    }
}
