use std::collections::HashMap;
use std::str::FromStr;

use crate::ImportError;
use crate::error::expect_length;

/// Lines of `key=value`, where a value may be a list with spaces between its entries.
pub(super) struct Block<'a>(HashMap<&'a str, &'a str>);

impl<'a> Block<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let entry = |line: &'a str| line.split_once('=').unwrap_or((line, ""));
        Self(text.split(['\r', '\n']).map(entry).collect())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(super) fn value<T: FromStr>(&self, key: &str) -> Result<T, ImportError> {
        Ok(self.list(key, 1)?.remove(0))
    }

    pub(super) fn list<T: FromStr>(&self, key: &str, length: usize) -> Result<Vec<T>, ImportError> {
        let entries = self.entries(key)?;
        expect_length(key, entries.len(), length)?;
        Ok(entries)
    }

    /// A list of any length; an absent one is empty.
    pub(super) fn entries<T: FromStr>(&self, key: &str) -> Result<Vec<T>, ImportError> {
        let words = self.0.get(key).unwrap_or(&"").split(' ').filter(|word| !word.is_empty());
        let unreadable = |word| ImportError::malformed(format!("{key} cannot hold {word:?}"));
        words.map(|word| word.parse().map_err(|_| unreadable(word))).collect()
    }
}
