//! Tells the model formats apart by their content.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::real::quote_non_finite;
use crate::{ImportError, Model, catboost, lightgbm, stored, xgboost};

/// The top-level keys that mark each JSON format.
#[derive(Deserialize)]
struct Marks {
    format: Option<String>,
    format_version: Option<u64>,
    learner: Option<IgnoredAny>,
    tree_info: Option<IgnoredAny>,
    features_info: Option<IgnoredAny>,
}

impl Model {
    /// Reads a model saved by XGBoost (JSON or UBJSON), LightGBM (text), CatBoost (JSON) or [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ImportError> {
        match bytes.trim_ascii_start() {
            ubjson @ [b'{', b'L' | b'l' | b'I' | b'U' | b'i' | b'#', ..] => xgboost::from_ubjson(ubjson),
            json @ [b'{', ..] => from_json(&quote_non_finite(json)),
            text @ [b't', b'r', b'e', b'e', b'\n' | b'\r', ..] => lightgbm::from_text(text),
            [0x80, 2..=5, ..] => Err(ImportError::unsupported(
                "a Python pickle",
                "load it in Python and write it with shadowsel.save_model",
            )),
            [b'b', b'i', b'n', b'f', ..] => Err(ImportError::unsupported(
                "XGBoost's old binary format",
                "save the model under a name that ends in .json or .ubj",
            )),
            [b'C', b'B', b'M', b'1', ..] => Err(ImportError::unsupported(
                "CatBoost's binary format",
                "save the model with format=\"json\"",
            )),
            _ => Err(ImportError::UnknownFormat),
        }
    }
}

fn from_json(json: &[u8]) -> Result<Model, ImportError> {
    match serde_json::from_slice(json).map_err(ImportError::malformed)? {
        Marks { format: Some(name), format_version, .. } if name == stored::FORMAT => {
            stored::from_json(json, format_version)
        }
        Marks { learner: Some(_), .. } => xgboost::from_json(json),
        Marks { tree_info: Some(_), .. } => {
            Err(ImportError::unsupported("LightGBM's JSON dump", "write the model with Booster.save_model"))
        }
        Marks { features_info: Some(_), .. } => catboost::from_json(json),
        _ => Err(ImportError::UnknownFormat),
    }
}
