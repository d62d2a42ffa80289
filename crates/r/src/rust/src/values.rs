//! Plain values, to and from R.

use savvy::{ListSexp, NullSexp, OwnedListSexp, Result, Sexp, StringSexp, TypedSexp, savvy_err};
use serde_json::Value;

pub(crate) fn field<T: TryFrom<Sexp, Error = savvy::Error>>(list: &ListSexp, name: &str) -> Result<T> {
    list.get(name).ok_or_else(|| savvy_err!("the list has no {name}"))?.try_into()
}

pub(crate) fn optional<T: TryFrom<Sexp, Error = savvy::Error>>(
    list: &ListSexp,
    name: &str,
) -> Result<Option<T>> {
    list.get(name).filter(|value| !value.is_null()).map(T::try_from).transpose()
}

pub(crate) fn strings(list: &ListSexp, name: &str) -> Result<Vec<String>> {
    let strings: Option<StringSexp> = optional(list, name)?;
    Ok(strings.iter().flat_map(StringSexp::iter).map(str::to_owned).collect())
}

/// One number, word or switch. R writes counts as doubles, so a whole double becomes an integer.
pub(crate) fn scalar(value: Sexp) -> Result<Value> {
    Ok(match value.into_typed() {
        TypedSexp::Logical(switch) => switch.iter().next().into(),
        TypedSexp::String(word) => word.iter().next().into(),
        TypedSexp::Integer(count) => count.iter().next().copied().into(),
        TypedSexp::Real(number) => match number.iter().next().copied() {
            Some(whole) if whole as i64 as f64 == whole => (whole as i64).into(),
            other => other.into(),
        },
        _ => return Err(savvy_err!("an option must be a number, a word, TRUE or FALSE")),
    })
}

/// Objects become named lists, and arrays of numbers or of text become vectors.
pub(crate) fn to_r(value: &Value) -> Result<Sexp> {
    let is_numeric = |item: &Value| item.is_number() || item.is_null();
    match value {
        Value::Null => Ok(NullSexp.into()),
        Value::Bool(switch) => (*switch).try_into(),
        Value::Number(number) => number.as_f64().unwrap_or(f64::NAN).try_into(),
        Value::String(text) => text.as_str().try_into(),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            Vec::from_iter(items.iter().filter_map(Value::as_str)).try_into()
        }
        Value::Array(items) if items.iter().all(is_numeric) => {
            Vec::from_iter(items.iter().map(|item| item.as_f64().unwrap_or(f64::NAN))).try_into()
        }
        Value::Array(items) => {
            let mut list = OwnedListSexp::new(items.len(), false)?;
            items.iter().enumerate().try_for_each(|(index, item)| list.set_value(index, to_r(item)?))?;
            list.into()
        }
        Value::Object(fields) => {
            let mut list = OwnedListSexp::new(fields.len(), true)?;
            for (index, (name, item)) in fields.iter().enumerate() {
                // The name comes first, since making it may collect a value that the list does not hold yet.
                list.set_name(index, name)?;
                list.set_value(index, to_r(item)?)?;
            }
            list.into()
        }
    }
}
