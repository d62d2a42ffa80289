//! One column of a batch in a Feather file, read without the bytes of the others.

use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_ipc::reader::read_record_batch;
use arrow_ipc::{Block, BodyCompression, BodyCompressionArgs, Buffer, CompressionType, FieldNode, Message};
use arrow_ipc::{MetadataVersion, RecordBatch, RecordBatchArgs};
use arrow_schema::{DataType, Schema, SchemaRef, UnionMode};

use crate::Problem;
use crate::source::Input;

pub(super) fn damaged(reason: impl ToString) -> Problem {
    Problem::Damaged {
        format: "Feather",
        reason: reason.to_string().lines().next().unwrap_or_default().into(),
    }
}

pub(super) fn bytes_at(input: &Input, start: i64, length: i64) -> Result<Vec<u8>, Problem> {
    if start < 0 || length < 0 || start as u64 + length as u64 > input.length()? {
        return Err(damaged("the file is cut off"));
    }
    let mut bytes = vec![0; length as usize];
    input.at(start as u64).read_exact(&mut bytes)?;
    Ok(bytes)
}

/// A message follows its length, which newer files put after a marker.
pub(super) fn message_of(header: &[u8]) -> Result<Message<'_>, Problem> {
    let length_first = header.strip_prefix(&[0xff; 4]).unwrap_or(header);
    arrow_ipc::root_as_message(length_first.get(4..).unwrap_or_default()).map_err(damaged)
}

pub(super) struct File {
    pub input: Input,
    pub schema: SchemaRef,
    pub dictionaries: HashMap<i64, ArrayRef>,
}

pub(super) struct StoredBatch {
    file: Arc<File>,
    pub rows: usize,
    body: i64,
    version: MetadataVersion,
    codec: Option<CompressionType>,
    nodes: Vec<FieldNode>,
    buffers: Vec<Buffer>,
    /// For each column, its first node and its buffers.
    spans: Vec<(usize, Range<usize>)>,
}

impl StoredBatch {
    pub fn new(file: &Arc<File>, block: &Block) -> Result<Self, Problem> {
        let header = bytes_at(&file.input, block.offset(), block.metaDataLength().into())?;
        let message = message_of(&header)?;
        let batch = message.header_as_record_batch().ok_or_else(|| damaged("a batch holds no rows"))?;
        let (mut views, mut next) = (batch.variadicBufferCounts().into_iter().flatten(), [0, 0]);
        let span = |field: &arrow_schema::FieldRef| {
            let [node, buffer] = next;
            pass(field.data_type(), &mut next, &mut views);
            (node, buffer..next[1])
        };
        Ok(Self {
            spans: file.schema.fields().iter().map(span).collect(),
            file: file.clone(),
            rows: usize::try_from(batch.length()).map_err(damaged)?,
            body: block.offset() + header.len() as i64,
            version: message.version(),
            codec: batch.compression().map(|compression| compression.codec()),
            nodes: batch.nodes().into_iter().flatten().copied().collect(),
            buffers: batch.buffers().into_iter().flatten().copied().collect(),
        })
    }

    /// Decodes a batch that holds this column alone.
    pub fn array(&self, column: usize) -> Result<ArrayRef, Problem> {
        let (field, (node, buffers)) = (&self.file.schema.fields()[column], self.spans[column].clone());
        if field.data_type().is_nested() || matches!(field.data_type(), DataType::RunEndEncoded(..)) {
            return Err(Problem::UnsupportedColumn("lists, maps, structs, unions and runs"));
        }
        let (node, buffers) = self
            .nodes
            .get(node)
            .zip(self.buffers.get(buffers))
            .ok_or_else(|| damaged("a column is missing"))?;
        let filled = || buffers.iter().filter(|it| it.length() > 0);
        let start = filled().map(Buffer::offset).min().unwrap_or(0);
        let end = filled().map(|it| it.offset().saturating_add(it.length())).max().unwrap_or(0);
        let body = bytes_at(&self.file.input, self.body.saturating_add(start), end.saturating_sub(start))?;
        let moved =
            |it: &Buffer| Buffer::new(if it.length() > 0 { it.offset() - start } else { 0 }, it.length());

        let mut builder = flatbuffers::FlatBufferBuilder::new();
        let compression = |codec| {
            BodyCompression::create(&mut builder, &BodyCompressionArgs { codec, ..Default::default() })
        };
        let arguments = RecordBatchArgs {
            length: self.rows as i64,
            compression: self.codec.map(compression),
            nodes: Some(builder.create_vector(&[*node])),
            buffers: Some(builder.create_vector(&Vec::from_iter(buffers.iter().map(moved)))),
            variadicBufferCounts: is_a_view(field.data_type())
                .then(|| builder.create_vector(&[buffers.len() as i64 - 2])),
        };
        let batch = RecordBatch::create(&mut builder, &arguments);
        builder.finish(batch, None);
        let batch = flatbuffers::root::<RecordBatch>(builder.finished_data()).map_err(damaged)?;
        let schema = Arc::new(Schema::new([field.clone()]));
        let decoded =
            read_record_batch(&body.into(), batch, schema, &self.file.dictionaries, None, &self.version);
        Ok(decoded.map_err(damaged)?.column(0).clone())
    }
}

fn is_a_view(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Utf8View | DataType::BinaryView)
}

/// Moves the numbers of the next node and buffer past a column. `views` says how many more buffers each view has.
fn pass(data_type: &DataType, next: &mut [usize; 2], views: &mut impl Iterator<Item = i64>) {
    use DataType::*;
    let (buffers, children) = match data_type {
        Null => (0, vec![]),
        Utf8 | LargeUtf8 | Binary | LargeBinary => (3, vec![]),
        _ if is_a_view(data_type) => (2 + views.next().unwrap_or(0) as u32 as usize, vec![]),
        List(child) | LargeList(child) | Map(child, _) => (2, vec![child]),
        ListView(child) | LargeListView(child) => (3, vec![child]),
        FixedSizeList(child, _) => (1, vec![child]),
        Struct(children) => (1, children.iter().collect()),
        Union(children, mode) => {
            (1 + usize::from(*mode == UnionMode::Dense), children.iter().map(|it| it.1).collect())
        }
        RunEndEncoded(ends, values) => (0, vec![ends, values]),
        _ => (2, vec![]),
    };
    *next = [next[0] + 1, next[1] + buffers];
    children.into_iter().for_each(|child| pass(child.data_type(), next, views));
}
