//! How the values that JSON lacks, and the format's version, are stored.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

pub(crate) const FORMAT_VERSION: u64 = 1;

/// The `format_version` key, which has only one right value.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct CurrentVersion;

impl Serialize for CurrentVersion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(FORMAT_VERSION)
    }
}

impl<'de> Deserialize<'de> for CurrentVersion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u64::deserialize(deserializer)? {
            FORMAT_VERSION => Ok(Self),
            other => Err(serde::de::Error::custom(format!("unknown format_version {other}"))),
        }
    }
}

/// JSON has no NaN or infinity. They are written as `null`, and that must read back.
pub(crate) fn number_or_nan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::NAN))
}

pub(crate) fn numbers_or_nan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    let numbers = Vec::<Option<f64>>::deserialize(deserializer)?;
    Ok(numbers.into_iter().map(|number| number.unwrap_or(f64::NAN)).collect())
}

/// A map's entries by key. Its own order depends on a feature of `serde_json` that any crate may turn on.
pub(crate) fn by_key(map: &Map<String, Value>) -> std::collections::BTreeMap<&str, &Value> {
    map.iter().map(|(key, value)| (key.as_str(), value)).collect()
}

pub(crate) fn write_by_key<S: Serializer>(
    map: &Map<String, Value>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    by_key(map).serialize(serializer)
}
