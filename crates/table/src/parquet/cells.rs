//! Parquet's typed values as cells. Numbers keep their bits; the rest is spelled as in a CSV file.

use arrow_schema::DataType as Arrow;
use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, date};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::schema::types::ColumnDescriptor;

use super::damage::damaged;
use crate::declared::Type;
use crate::store::{Store, Value};
use crate::{Problem, expansion};

const BATCH: usize = 4096;

/// What a stored integer or run of bytes stands for.
#[derive(Clone, Copy)]
pub(super) enum Logical {
    Plain,
    Unsigned,
    Decimal {
        places: usize,
    },
    /// Ticks of this many nanoseconds since 1970.
    Moment(i128),
    /// The same, on a clock that is known to be UTC.
    Instant(i128),
    /// The same, since midnight.
    Time(i128),
    Half,
    Uuid,
}

impl Logical {
    /// Arrow has some types that Parquet stores as plain integers.
    fn of(column: &ColumnDescriptor, arrow: Option<&Arrow>) -> Self {
        let tick = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1000,
            TimeUnit::NANOS => 1,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(about)), _) if about.is_adjusted_to_u_t_c => {
                Self::Instant(tick(&about.unit))
            }
            (Some(LogicalType::Timestamp(about)), _) => Self::Moment(tick(&about.unit)),
            (Some(LogicalType::Time(about)), _) => Self::Time(tick(&about.unit)),
            (Some(LogicalType::Float16), _) => Self::Half,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, ConvertedType::DATE) => Self::Moment(86_400 * 1_000_000_000),
            (_, ConvertedType::TIMESTAMP_MILLIS) => Self::Moment(1_000_000),
            (_, ConvertedType::TIMESTAMP_MICROS) => Self::Moment(1000),
            (_, ConvertedType::DECIMAL) => {
                Self::Decimal { places: column.type_scale().clamp(0, 100) as usize }
            }
            (_, ConvertedType::UINT_32 | ConvertedType::UINT_64) => Self::Unsigned,
            _ => arrow.map_or(Self::Plain, Self::of_arrow),
        }
    }

    pub fn of_arrow(data_type: &Arrow) -> Self {
        use arrow_schema::TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};

        let places = |unit: &_| match unit {
            Second => 0,
            Millisecond => 3,
            Microsecond => 6,
            Nanosecond => 9,
        };
        let tick = |unit: &_| 10i128.pow(9 - places(unit));
        match data_type {
            Arrow::Timestamp(unit, Some(_)) => Self::Instant(tick(unit)),
            Arrow::Timestamp(unit, None) => Self::Moment(tick(unit)),
            Arrow::Date32 => Self::Moment(86_400 * tick(&Second)),
            Arrow::Date64 => Self::Moment(tick(&Millisecond)),
            Arrow::Time32(unit) | Arrow::Time64(unit) => Self::Time(tick(unit)),
            // As seconds.
            Arrow::Duration(unit) => Self::Decimal { places: places(unit) as usize },
            Arrow::Decimal32(_, scale)
            | Arrow::Decimal64(_, scale)
            | Arrow::Decimal128(_, scale)
            | Arrow::Decimal256(_, scale) => Self::Decimal { places: (*scale).max(0) as usize },
            _ => Self::Plain,
        }
    }
}

pub(super) fn cell_type(column: &ColumnDescriptor, arrow: Option<&Arrow>) -> Type {
    let is_bytes = matches!(column.physical_type(), Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY);
    match (arrow, Logical::of(column, arrow)) {
        // As labels, one moment would have as many spellings as there are time zones.
        (_, Logical::Moment(_) | Logical::Instant(_)) => Type::Values,
        (Some(Arrow::Dictionary(..)), _) => Type::Category,
        (_, Logical::Plain) if is_bytes => Type::Text,
        _ => Type::Values,
    }
}

/// Fills one column from one file.
pub(super) struct Sink<'a> {
    store: &'a mut Store,
    file_size: u64,
    /// A dictionary can repeat a long text at no cost in the file.
    long_text: u64,
}

impl<'a> Sink<'a> {
    pub fn new(store: &'a mut Store, file_size: u64) -> Self {
        Self { store, file_size, long_text: 0 }
    }

    pub fn read(
        &mut self,
        reader: ColumnReader,
        column: &ColumnDescriptor,
        arrow: Option<&Arrow>,
        rows: usize,
    ) -> Result<(), Problem> {
        let logical = Logical::of(column, arrow);
        let is_unsigned = matches!(logical, Logical::Unsigned);
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.each(reader, rows, |sink, &truth| sink.truth(truth))
            }
            ColumnReader::Int32ColumnReader(reader) => self.each(reader, rows, |sink, &number| {
                sink.integer(if is_unsigned { (number as u32).into() } else { number.into() }, logical)
            }),
            ColumnReader::Int64ColumnReader(reader) => self.each(reader, rows, |sink, &number| {
                sink.integer(if is_unsigned { (number as u64).into() } else { number.into() }, logical)
            }),
            ColumnReader::Int96ColumnReader(reader) => self.each(reader, rows, |sink, moment| {
                sink.integer(moment.to_micros().into(), Logical::Moment(1000))
            }),
            ColumnReader::FloatColumnReader(reader) => {
                self.each(reader, rows, |sink, &float| sink.single(float))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                self.each(reader, rows, |sink, &float| sink.double(float))
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                self.each(reader, rows, |sink, bytes| sink.bytes(bytes.data(), logical))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.each(reader, rows, |sink, bytes| sink.bytes(bytes.data(), logical))
            }
        }
    }

    fn each<T: DataType>(
        &mut self,
        reader: ColumnReaderImpl<T>,
        rows: usize,
        push: impl Fn(&mut Self, &T::T) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        for_each_batch(reader, rows, |count, levels, values| {
            with_nulls(count, levels, values).try_for_each(|cell| match cell {
                Some(value) => push(self, value),
                None => self.value(Value::Blank),
            })
        })
    }

    pub fn value(&mut self, value: Value) -> Result<(), Problem> {
        self.store.push(value);
        Ok(())
    }

    pub fn truth(&mut self, truth: bool) -> Result<(), Problem> {
        self.store.push_text(if truth { b"true" } else { b"false" })
    }

    pub fn single(&mut self, float: f32) -> Result<(), Problem> {
        self.value(if float.is_nan() { Value::Blank } else { Value::Single(float) })
    }

    pub fn double(&mut self, float: f64) -> Result<(), Problem> {
        self.store.push_float(float);
        Ok(())
    }

    pub fn integer(&mut self, number: i128, logical: Logical) -> Result<(), Problem> {
        let text = match logical {
            Logical::Decimal { places: places @ 1.. } => {
                let digits = format!("{:0width$}", number.unsigned_abs(), width = places + 1);
                let (whole, decimals) = digits.split_at(digits.len() - places);
                format!("{}{whole}.{decimals}", if number < 0 { "-" } else { "" })
            }
            Logical::Moment(tick) => match after_1970(number * tick)? {
                moment if moment.time() == Time::midnight() => moment.date().to_string(),
                moment => format!("{} {}", moment.date(), moment.time()),
            },
            Logical::Instant(tick) => format!("{}Z", after_1970(number * tick)?),
            Logical::Time(tick) => after_1970(number * tick)?.time().to_string(),
            _ if number.unsigned_abs() <= i32::MAX as u128 => {
                self.store.push_float(f64::from(number as i32));
                return Ok(());
            }
            _ => number.to_string(),
        };
        self.store.push_text(text.as_bytes())
    }

    pub fn bytes(&mut self, bytes: &[u8], logical: Logical) -> Result<(), Problem> {
        match (logical, bytes) {
            (Logical::Half, &[low, high]) => self.single(half::f16::from_le_bytes([low, high]).to_f32()),
            (Logical::Uuid, _) => {
                let digits =
                    |(at, byte)| format!("{}{byte:02x}", if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" });
                self.store.push_text(bytes.iter().enumerate().map(digits).collect::<String>().as_bytes())
            }
            (Logical::Decimal { .. }, [first, rest @ ..]) => {
                let append = |number: i128, &byte: &u8| {
                    number.checked_mul(256).map(|number| number + i128::from(byte))
                };
                let number = rest.iter().try_fold(i128::from(*first as i8), append);
                self.integer(number.ok_or(Problem::UnsupportedColumn("decimals of over 38 digits"))?, logical)
            }
            // Small numbers of many bytes would pass for text.
            (_, [0, _, ..] | [1..=8, 0, ..]) => Err(Problem::UnsupportedColumn("bytes that are not text")),
            _ => {
                self.long_text += (bytes.len() as u64).saturating_sub(256);
                expansion::check(self.file_size, self.long_text)?;
                self.store.push_string(bytes).map_err(|problem| match problem {
                    Problem::NotUtf8 => Problem::UnsupportedColumn("bytes that are not text"),
                    other => other,
                })
            }
        }
    }
}

/// Appends a column of plain numbers, with NaN for a null.
pub(super) fn read_numbers(reader: ColumnReader, rows: usize, numbers: &mut Vec<f64>) -> Result<(), Problem> {
    fn append<T: DataType>(
        reader: ColumnReaderImpl<T>,
        rows: usize,
        numbers: &mut Vec<f64>,
        number: impl Fn(&T::T) -> f64,
    ) -> Result<(), Problem> {
        for_each_batch(reader, rows, |count, levels, values| {
            match values.len() == count {
                true => numbers.extend(values.iter().map(&number)),
                false => numbers
                    .extend(with_nulls(count, levels, values).map(|cell| cell.map_or(f64::NAN, &number))),
            }
            Ok(())
        })
    }
    match reader {
        ColumnReader::Int32ColumnReader(reader) => append(reader, rows, numbers, |&it| it.into()),
        ColumnReader::Int64ColumnReader(reader) => append(reader, rows, numbers, |&it| it as f64),
        ColumnReader::FloatColumnReader(reader) => append(reader, rows, numbers, |&it| it.into()),
        ColumnReader::DoubleColumnReader(reader) => append(reader, rows, numbers, |&it| it),
        _ => Err(damaged("a column of numbers holds something else")),
    }
}

/// Visits the number of rows in each batch, whether each has a value, and the values.
fn for_each_batch<T: DataType>(
    mut reader: ColumnReaderImpl<T>,
    mut rows: usize,
    mut visit: impl FnMut(usize, &[i16], &[T::T]) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    while rows > 0 {
        levels.clear();
        values.clear();
        let (count, ..) =
            reader.read_records(rows.min(BATCH), Some(&mut levels), None, &mut values).map_err(damaged)?;
        rows = rows.checked_sub(count).filter(|_| count > 0).ok_or_else(|| damaged("rows are missing"))?;
        if values.len() < count && values.len() + levels.iter().filter(|&&level| level == 0).count() < count {
            return Err(damaged("values are missing"));
        }
        visit(count, &levels, &values)?;
    }
    Ok(())
}

/// A column that cannot have nulls has no levels.
fn with_nulls<'a, T>(count: usize, levels: &[i16], values: &'a [T]) -> impl Iterator<Item = Option<&'a T>> {
    let mut values = values.iter();
    (0..count).map(move |row| if levels.get(row) == Some(&0) { None } else { values.next() })
}

fn after_1970(nanoseconds: i128) -> Result<DateTime, Problem> {
    let since = SignedDuration::try_from_nanos_i128(nanoseconds);
    let moment = since.and_then(|since| DateTime::from(date(1970, 1, 1)).checked_add(since).ok());
    moment.ok_or(Problem::UnsupportedColumn("dates past the year 9999"))
}
