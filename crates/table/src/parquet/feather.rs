//! Feather, which is Arrow's own format.

use std::collections::HashMap;
use std::io::BufReader;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{StreamReader, read_dictionary, read_footer_length};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::message::{File, StoredBatch, bytes_at, damaged, message_of};
use super::piece::{Outline, Piece, is_plain_number, least_expansion};
use super::{arrays, cells, pandas};
use crate::declared::{Declared, Original};
use crate::source::Input;
use crate::store::Store;
use crate::{Problem, header, limits};

type Batches = Box<dyn Iterator<Item = Result<Batch, Problem>>>;

pub(super) fn batches(input: &Input) -> Result<Batches, Problem> {
    let (schema, cells): (_, Box<dyn Iterator<Item = _>>) = if bytes_at(input, 0, 1)? == b"A" {
        let (file, blocks) = open(input.clone())?;
        (
            file.schema.clone(),
            Box::new(blocks.into_iter().map(move |it| StoredBatch::new(&file, &it).map(Cells::Stored))),
        )
    } else {
        let stream = StreamReader::try_new(BufReader::new(input.clone()), None).map_err(damaged)?;
        (stream.schema(), Box::new(stream.map(|batch| batch.map(Cells::Decoded).map_err(damaged))))
    };
    let columns = Arc::new(Columns::new(schema, input.length()?)?);
    Ok(Box::new(cells.enumerate().map(move |(index, cells)| Ok(Batch::new(&columns, cells?, index == 0)))))
}

/// Arrow's `FileReader` would decode all columns at once, and refuse a file for one of Polars' 128-bit integers.
fn open(input: Input) -> Result<(Arc<File>, Vec<arrow_ipc::Block>), Problem> {
    let end = input.length()? as i64 - 10;
    let length = read_footer_length(bytes_at(&input, end, 10)?.try_into().unwrap_or_default());
    let length = length.map_err(damaged)? as i64;
    let footer = bytes_at(&input, end - length, length)?;
    let footer = arrow_ipc::root_as_footer(&footer).map_err(damaged)?;
    let schema = Arc::new(schema_of(footer.schema().ok_or_else(|| damaged("it has no schema"))?)?);
    let mut dictionaries = HashMap::new();
    for block in footer.dictionaries().into_iter().flatten() {
        let header = bytes_at(&input, block.offset(), block.metaDataLength().into())?;
        let message = message_of(&header)?;
        let levels =
            message.header_as_dictionary_batch().ok_or_else(|| damaged("a category has no levels"))?;
        let body = bytes_at(&input, block.offset() + header.len() as i64, block.bodyLength())?;
        read_dictionary(&body.into(), levels, &schema, &mut dictionaries, &message.version())
            .map_err(damaged)?;
    }
    let blocks = footer.recordBatches().into_iter().flatten().copied().collect();
    Ok((Arc::new(File { input, schema, dictionaries }), blocks))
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

/// What all batches of a file share.
struct Columns {
    schema: SchemaRef,
    names: Arc<[String]>,
    /// Where each of those is in the schema.
    positions: Vec<usize>,
    index: Vec<String>,
    file_size: u64,
}

impl Columns {
    fn new(schema: SchemaRef, file_size: u64) -> Result<Self, Problem> {
        if schema.fields().len() > limits::COLUMNS {
            return Err(Problem::TooManyColumns);
        }
        let named =
            schema.fields().iter().zip(0..).map(|(it, at)| Ok((header::name(it.name().as_bytes())?, at)));
        let mut columns: Vec<(String, usize)> = named.collect::<Result<_, Problem>>()?;
        let index = pandas::put_index_first(&mut columns, schema.metadata().get(pandas::KEY));
        let (names, positions): (Vec<_>, _) = columns.into_iter().unzip();
        Ok(Self { schema, names: names.into(), positions, index, file_size })
    }
}

enum Cells {
    Stored(StoredBatch),
    /// A stream is read from its start to its end.
    Decoded(RecordBatch),
}

pub(super) struct Batch {
    columns: Arc<Columns>,
    cells: Cells,
    outline: Outline,
}

impl Batch {
    /// The first batch stands for all the bytes of the file.
    fn new(columns: &Arc<Columns>, cells: Cells, is_first: bool) -> Self {
        let rows = match &cells {
            Cells::Stored(batch) => batch.rows,
            Cells::Decoded(batch) => batch.num_rows(),
        };
        let (names, size) = (columns.names.clone(), if is_first { columns.file_size } else { 0 });
        let outline = Outline { expanded: least_expansion(rows as u64, names.len()), names, rows, size };
        Self { columns: columns.clone(), cells, outline }
    }

    fn field(&self, column: usize) -> &Arc<Field> {
        &self.columns.schema.fields()[self.columns.positions[column]]
    }

    fn array(&self, column: usize) -> Result<ArrayRef, Problem> {
        match &self.cells {
            Cells::Stored(batch) => batch.array(self.columns.positions[column]),
            Cells::Decoded(batch) => Ok(batch.column(self.columns.positions[column]).clone()),
        }
    }
}

impl Piece for Batch {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn declared(&self, column: usize) -> Declared {
        let is_index = self.columns.index.contains(&self.outline.names[column]);
        Declared {
            cell_type: arrays::cell_type(self.field(column).data_type()),
            is_index,
            ..Declared::default()
        }
    }

    fn original(&self, column: usize) -> Option<Original> {
        let parts = vec![self.array(column).ok()?];
        Some(Original { schema: self.columns.schema.clone(), field: self.field(column).clone(), parts })
    }

    fn is_ordered(&self, column: usize) -> bool {
        self.field(column).dict_is_ordered() == Some(true)
    }

    fn read(&self, column: usize, store: &mut Store) -> Result<(), Problem> {
        let array = self.array(column)?;
        store.reserve(self.outline.rows, 0);
        let push = arrays::reader(&array, self.field(column))?;
        let mut sink = cells::Sink::new(store, self.columns.file_size);
        (0..self.outline.rows).try_for_each(|row| push(&mut sink, row))
    }

    fn number_type(&self, column: usize) -> Option<&DataType> {
        matches!(self.cells, Cells::Stored(_)).then(|| self.field(column).data_type()).filter(is_plain_number)
    }

    fn read_numbers(&self, column: usize, numbers: &mut Vec<f64>) -> Result<(), Problem> {
        self.array(column).map(|array| arrays::read_numbers(&array, numbers))
    }
}
