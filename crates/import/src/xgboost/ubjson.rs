//! A reader of Universal Binary JSON (draft 12), the format of XGBoost's `.ubj` files.

use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Visitor};

const MAX_DEPTH: usize = 32;

pub(super) fn from_slice<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let mut reader = Reader { rest: bytes, depth: 0, implied_marker: None };
    let value = T::deserialize(&mut reader)?;
    if reader.rest.is_empty() { Ok(value) } else { Err(Error::custom("bytes follow the end of the model")) }
}

struct Reader<'de> {
    rest: &'de [u8],
    depth: usize,
    /// The type of the next value, where its container gave it in advance.
    implied_marker: Option<u8>,
}

fn ends_early() -> Error {
    Error::custom("the file ends early")
}

impl<'de> Reader<'de> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(ends_early)?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn marker(&mut self) -> Result<u8, Error> {
        self.take().map(u8::from_be_bytes)
    }

    fn skip(&mut self, marker: u8) -> bool {
        self.rest.strip_prefix(&[marker]).map(|rest| self.rest = rest).is_some()
    }

    fn integer(&mut self, marker: u8) -> Result<i64, Error> {
        Ok(match marker {
            b'i' => i8::from_be_bytes(self.take()?).into(),
            b'U' | b'C' => u8::from_be_bytes(self.take()?).into(),
            b'I' => i16::from_be_bytes(self.take()?).into(),
            b'l' => i32::from_be_bytes(self.take()?).into(),
            b'L' => i64::from_be_bytes(self.take()?),
            _ => return Err(Error::custom(format!("byte {marker:#04x} is not a UBJSON type"))),
        })
    }

    /// A count of things that each take at least a byte, so that it cannot exceed the bytes left.
    fn count(&mut self) -> Result<usize, Error> {
        let marker = self.marker()?;
        let count = usize::try_from(self.integer(marker)?).ok();
        count.filter(|&count| count <= self.rest.len()).ok_or_else(ends_early)
    }

    fn container(&mut self, closer: u8) -> Result<Container<'_, 'de>, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom("lists are nested too deeply"));
        }
        let item_marker = if self.skip(b'$') { Some(self.marker()?) } else { None };
        if let Some(b'Z' | b'T' | b'F') = item_marker {
            return Err(Error::custom("a list's items have no content"));
        }
        let items_left = if self.skip(b'#') { Some(self.count()?) } else { None };
        self.depth += 1;
        Ok(Container { reader: self, closer, item_marker, items_left })
    }
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.implied_marker.take().map_or_else(|| self.marker(), Ok)? {
            b'Z' => visitor.visit_unit(),
            b'T' => visitor.visit_bool(true),
            b'F' => visitor.visit_bool(false),
            b'd' => visitor.visit_f32(f32::from_be_bytes(self.take()?)),
            b'D' => visitor.visit_f64(f64::from_be_bytes(self.take()?)),
            b'S' => {
                let length = self.count()?;
                let text;
                (text, self.rest) = self.rest.split_at(length);
                visitor.visit_borrowed_str(str::from_utf8(text).map_err(Error::custom)?)
            }
            b'[' => visitor.visit_seq(self.container(b']')?),
            b'{' => visitor.visit_map(self.container(b'}')?),
            marker => visitor.visit_i64(self.integer(marker)?),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.implied_marker.is_none() && self.skip(b'Z') {
            return visitor.visit_none();
        }
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// A list or an object that is being read.
struct Container<'a, 'de> {
    reader: &'a mut Reader<'de>,
    closer: u8,
    item_marker: Option<u8>,
    items_left: Option<usize>,
}

impl<'de> Container<'_, 'de> {
    fn read<S: DeserializeSeed<'de>>(&mut self, marker: Option<u8>, seed: S) -> Result<S::Value, Error> {
        self.reader.implied_marker = marker;
        seed.deserialize(&mut *self.reader)
    }

    fn next<S: DeserializeSeed<'de>>(
        &mut self,
        marker: Option<u8>,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.items_left = match self.items_left {
            Some(0) => return Ok(None),
            Some(left) => Some(left - 1),
            None if self.reader.skip(self.closer) => return Ok(None),
            None => None,
        };
        self.read(marker, seed).map(Some)
    }
}

impl Drop for Container<'_, '_> {
    fn drop(&mut self) {
        self.reader.depth -= 1;
    }
}

impl<'de> de::SeqAccess<'de> for Container<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.next(self.item_marker, seed)
    }
}

impl<'de> de::MapAccess<'de> for Container<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.next(Some(b'S'), seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.read(self.item_marker, seed)
    }
}
