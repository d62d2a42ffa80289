//! Arrow's arrays as cells, which come out as they would from Parquet.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal256Type, Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, PrimitiveArray, types};
use arrow_schema::{DataType, Field, TimeUnit};

use super::cells::{Logical, Sink};
use crate::Problem;
use crate::declared::Type;
use crate::store::Value;

/// Pushes the cell of a row.
type Push<'a> = Box<dyn Fn(&mut Sink, usize) -> Result<(), Problem> + 'a>;

pub(super) fn cell_type(data_type: &DataType) -> Type {
    use DataType::{Binary, BinaryView, FixedSizeBinary, LargeBinary};
    match data_type {
        DataType::Dictionary(_, values) if !values.is_temporal() => Type::Category,
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => Type::Text,
        _ if data_type.is_string() => Type::Text,
        _ => Type::Values,
    }
}

pub(super) fn reader<'a>(array: &'a ArrayRef, field: &Field) -> Result<Push<'a>, Problem> {
    let (push, nulls) = (of_values(array, field)?, array.logical_nulls());
    Ok(Box::new(move |sink, row| match nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) {
        true => sink.value(Value::Blank),
        false => push(sink, row),
    }))
}

/// Appends an array of [plain numbers](super::piece::is_plain_number), with NaN for a null.
pub(super) fn read_numbers(array: &ArrayRef, numbers: &mut Vec<f64>) {
    let start = numbers.len();
    macro_rules! append {
        ($($kind:ident),*) => {$(
            if let Some(array) = array.as_primitive_opt::<types::$kind>() {
                numbers.extend(array.values().iter().map(|&value| value as f64));
            }
        )*};
    }
    append!(Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type);
    for (number, _) in numbers[start..].iter_mut().zip(array.nulls().into_iter().flatten()).filter(|it| !it.1)
    {
        *number = f64::NAN;
    }
}

fn of_values<'a>(array: &'a ArrayRef, field: &Field) -> Result<Push<'a>, Problem> {
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};

    let is_uuid = field.extension_type_name() == Some("arrow.uuid");
    let logical = if is_uuid { Logical::Uuid } else { Logical::of_arrow(array.data_type()) };
    let bytes = |cell: Box<dyn Fn(usize) -> &'a [u8] + 'a>| -> Push<'a> {
        Box::new(move |sink, row| sink.bytes(cell(row), logical))
    };
    macro_rules! whole {
        ($kind:ident) => {
            integers(array.as_primitive::<types::$kind>(), logical)
        };
    }
    Ok(match array.data_type() {
        DataType::Null => Box::new(|sink, _| sink.value(Value::Blank)),
        DataType::Boolean => Box::new(|sink, row| sink.truth(array.as_boolean().value(row))),
        DataType::Float16 => each(array.as_primitive::<Float16Type>(), |sink, it| sink.single(it.to_f32())),
        DataType::Float32 => each(array.as_primitive::<Float32Type>(), |sink, it| sink.single(it)),
        DataType::Float64 => each(array.as_primitive::<Float64Type>(), |sink, it| sink.double(it)),
        DataType::Int8 => whole!(Int8Type),
        DataType::Int16 => whole!(Int16Type),
        DataType::Int32 => whole!(Int32Type),
        DataType::Int64 => whole!(Int64Type),
        DataType::UInt8 => whole!(UInt8Type),
        DataType::UInt16 => whole!(UInt16Type),
        DataType::UInt32 => whole!(UInt32Type),
        DataType::UInt64 => whole!(UInt64Type),
        DataType::Decimal32(..) => whole!(Decimal32Type),
        DataType::Decimal64(..) => whole!(Decimal64Type),
        DataType::Decimal128(..) => whole!(Decimal128Type),
        DataType::Decimal256(..) => each(array.as_primitive::<Decimal256Type>(), move |sink, it| {
            sink.bytes(&it.to_be_bytes(), logical)
        }),
        DataType::Date32 => whole!(Date32Type),
        DataType::Date64 => whole!(Date64Type),
        DataType::Time32(Second) => whole!(Time32SecondType),
        DataType::Time32(_) => whole!(Time32MillisecondType),
        DataType::Time64(Microsecond) => whole!(Time64MicrosecondType),
        DataType::Time64(_) => whole!(Time64NanosecondType),
        DataType::Timestamp(Second, _) => whole!(TimestampSecondType),
        DataType::Timestamp(Millisecond, _) => whole!(TimestampMillisecondType),
        DataType::Timestamp(Microsecond, _) => whole!(TimestampMicrosecondType),
        DataType::Timestamp(Nanosecond, _) => whole!(TimestampNanosecondType),
        DataType::Duration(Second) => whole!(DurationSecondType),
        DataType::Duration(Millisecond) => whole!(DurationMillisecondType),
        DataType::Duration(Microsecond) => whole!(DurationMicrosecondType),
        DataType::Duration(Nanosecond) => whole!(DurationNanosecondType),
        DataType::Utf8 => bytes(Box::new(|row| array.as_string::<i32>().value(row).as_bytes())),
        DataType::LargeUtf8 => bytes(Box::new(|row| array.as_string::<i64>().value(row).as_bytes())),
        DataType::Utf8View => bytes(Box::new(|row| array.as_string_view().value(row).as_bytes())),
        DataType::Binary => bytes(Box::new(|row| array.as_binary::<i32>().value(row))),
        DataType::LargeBinary => bytes(Box::new(|row| array.as_binary::<i64>().value(row))),
        DataType::BinaryView => bytes(Box::new(|row| array.as_binary_view().value(row))),
        DataType::FixedSizeBinary(_) => bytes(Box::new(|row| array.as_fixed_size_binary().value(row))),
        DataType::Dictionary(..) if array.as_any_dictionary().values().is_empty() => {
            Box::new(|sink, _| sink.value(Value::Blank))
        }
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let (keys, push) = (dictionary.normalized_keys(), of_values(dictionary.values(), field)?);
            Box::new(move |sink, row| push(sink, keys[row]))
        }
        DataType::Interval(_) => return Err(Problem::UnsupportedColumn("intervals of months and days")),
        _ => return Err(Problem::UnsupportedColumn("lists, maps, structs, unions and runs")),
    })
}

fn each<'a, T: ArrowPrimitiveType>(
    array: &'a PrimitiveArray<T>,
    push: impl Fn(&mut Sink, T::Native) -> Result<(), Problem> + 'a,
) -> Push<'a> {
    Box::new(move |sink, row| push(sink, array.value(row)))
}

fn integers<T: ArrowPrimitiveType<Native: Into<i128>>>(
    array: &PrimitiveArray<T>,
    logical: Logical,
) -> Push<'_> {
    each(array, move |sink, number| sink.integer(number.into(), logical))
}
