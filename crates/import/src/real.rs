//! Numbers in JSON, which has no spelling for infinity or NaN.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Any `f64`. One that is not finite is stored as text.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Real(pub f64);

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() { serializer.serialize_f64(self.0) } else { serializer.collect_str(&self.0) }
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RealVisitor).map(Real)
    }
}

struct RealVisitor;

impl de::Visitor<'_> for RealVisitor {
    type Value = f64;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number")
    }

    // Early versions of XGBoost store flags as booleans, and later ones as numbers.
    fn visit_bool<E>(self, value: bool) -> Result<f64, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<f64, E> {
        Ok(value)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

/// Puts quotes around the bare `NaN` and `Infinity` that XGBoost and Python write, making valid JSON.
pub(crate) fn quote_non_finite(json: &[u8]) -> Cow<'_, [u8]> {
    const WORDS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];
    let mut quoted = Vec::new();
    let (mut copied, mut position, mut in_text) = (0, 0, false);
    while position < json.len() {
        match json[position] {
            b'\\' => position += 1,
            b'"' => in_text = !in_text,
            b'N' | b'I' | b'-' if !in_text => {
                if let Some(word) = WORDS.iter().find(|word| json[position..].starts_with(word)) {
                    quoted.extend([&json[copied..position], b"\"", word, b"\""].concat());
                    copied = position + word.len();
                    position = copied - 1;
                }
            }
            _ => {}
        }
        position += 1;
    }
    if copied == 0 {
        return Cow::Borrowed(json);
    }
    quoted.extend(&json[copied..]);
    Cow::Owned(quoted)
}
