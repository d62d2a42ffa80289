//! One column's cells, held compactly until their meaning is known.

use std::borrow::Cow;

use indexmap::IndexMap;

use crate::block::Cell;
use crate::decimal::Decimal;
use crate::{Problem, limits};

/// A stored cell.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Value {
    Blank,
    Decimal(Decimal),
    Float(f64),
    /// A float that was typed with a decimal comma.
    CommaFloat(f64),
    Single(f32),
    /// A place in [`Store::texts`].
    Text(usize),
}

// Forms below these belong to a `Decimal`.
const BLANK: u8 = 64;
const FLOAT: u8 = 65;
const COMMA_FLOAT: u8 = 66;
const SINGLE: u8 = 67;
const TEXT: u8 = 68;

/// Five bytes a cell, and four more for a number that needs a whole `f64`.
#[derive(Debug, Default)]
pub(crate) struct Store {
    forms: Vec<u8>,
    words: Vec<u32>,
    /// The upper halves of the `f64`s, in order.
    upper_words: Vec<u32>,
    /// Each distinct text, and how many cells hold it.
    texts: Option<Box<IndexMap<Box<str>, usize>>>,
    /// Whether every cell must come back as it was typed.
    verbatim: bool,
}

/// Checks that so many columns can grow from `held` rows to `wanted`.
pub(crate) fn check_memory(columns: usize, held: usize, wanted: usize) -> Result<(), Problem> {
    /// A stored cell, and its code once it is binned.
    const BYTES_A_CELL: u64 = 6;
    /// Its line's number, and its values in the columns that are being binned.
    const BYTES_A_ROW: u64 = 32;
    let bytes = |rows: usize| (BYTES_A_CELL * columns as u64 + BYTES_A_ROW).saturating_mul(rows as u64);
    Ok(shadowsel_core::memory::check(bytes(held), bytes(wanted.saturating_sub(held)))?)
}

impl Store {
    pub fn new(verbatim: bool) -> Self {
        Self { verbatim, ..Self::default() }
    }

    /// Whether its cells may be left in a typed file: none has come yet, and none must come back as it was typed.
    #[cfg(feature = "parquet")]
    pub fn can_wait(&self) -> bool {
        self.forms.is_empty() && !self.verbatim
    }

    pub fn len(&self) -> usize {
        self.forms.len()
    }

    /// The cells that it has room for once it has made room for `more`.
    pub fn planned_capacity(&self, more: usize, expected: usize) -> usize {
        if self.forms.capacity() - self.len() >= more {
            return self.forms.capacity();
        }
        self.len() + more.max(expected.saturating_sub(self.len())).max(self.len() / 4)
    }

    /// Makes room for `more` cells, of about `expected` in all. Doubling would waste too much.
    pub fn reserve(&mut self, more: usize, expected: usize) {
        let more = self.planned_capacity(more, expected) - self.len();
        self.forms.reserve_exact(more);
        self.words.reserve_exact(more);
    }

    pub fn push(&mut self, value: Value) {
        let (form, word) = self.encode(value);
        self.forms.push(form);
        self.words.push(word);
    }

    pub fn push_text(&mut self, cell: &[u8]) -> Result<(), Problem> {
        self.parse(cell).map(|value| self.push(value))
    }

    /// Adds cells, each with the text of its block. A problem comes with its place among them.
    #[inline]
    pub fn extend<'a>(
        &mut self,
        cells: impl Iterator<Item = (Cell, &'a [u8])> + Clone,
    ) -> Result<(), (usize, Problem)> {
        // All are copied as numbers in tight loops, and the few that are text are then mended.
        let (start, mut has_text) = (self.len(), false);
        self.words.extend(cells.clone().map(|(cell, _)| cell.as_decimal().digits as u32));
        self.forms.extend(cells.clone().map(|(cell, _)| {
            has_text |= cell.is_text();
            cell.as_decimal().form
        }));
        if has_text {
            for (at, (cell, text)) in cells.enumerate().filter(|(_, (cell, _))| cell.is_text()) {
                let value = self.parse(&text[cell.range()]).map_err(|problem| (at, problem))?;
                (self.forms[start + at], self.words[start + at]) = self.encode(value);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn encode(&mut self, value: Value) -> (u8, u32) {
        let mut split = |float: f64| {
            self.upper_words.push((float.to_bits() >> 32) as u32);
            float.to_bits() as u32
        };
        match value {
            Value::Blank => (BLANK, 0),
            Value::Decimal(number) => (number.form, number.digits as u32),
            Value::Float(float) => (FLOAT, split(float)),
            Value::CommaFloat(float) => (COMMA_FLOAT, split(float)),
            Value::Single(float) => (SINGLE, float.to_bits()),
            Value::Text(index) => (TEXT, index as u32),
        }
    }

    #[inline(always)]
    fn parse(&mut self, cell: &[u8]) -> Result<Value, Problem> {
        if cell.len() > limits::CELL_BYTES {
            return Err(Problem::CellTooLong);
        }
        let cell = if self.verbatim { cell } else { cell.trim_ascii() };
        Ok(if cell.is_empty() {
            Value::Blank
        } else if let Some(number) = Decimal::parse(cell) {
            Value::Decimal(number)
        } else {
            let text = str::from_utf8(cell).map_err(|_| Problem::NotUtf8)?;
            let float = if self.verbatim { None } else { long_number(text) };
            float.unwrap_or_else(|| Value::Text(self.intern(text)))
        })
    }

    /// Adds a number from a typed file, in as few bytes as keep it.
    #[cfg(feature = "parquet")]
    pub fn push_float(&mut self, float: f64) {
        self.push(if float.is_nan() {
            Value::Blank
        } else if f64::from(float as i32).to_bits() == float.to_bits() && float as i32 != i32::MIN {
            Value::Decimal(Decimal { digits: float as i32, form: 0 })
        } else if f64::from(float as f32) == float && !self.verbatim {
            Value::Single(float as f32)
        } else {
            Value::Float(float)
        });
    }

    /// Adds a string from a typed file, which stays text even if it is empty or spells a number.
    #[cfg(feature = "parquet")]
    pub fn push_string(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        if bytes.len() > limits::CELL_BYTES {
            return Err(Problem::CellTooLong);
        }
        let index = self.intern(str::from_utf8(bytes).map_err(|_| Problem::NotUtf8)?);
        self.push(Value::Text(index));
        Ok(())
    }

    fn intern(&mut self, text: &str) -> usize {
        let texts = self.texts.get_or_insert_default();
        // Comparing with a few texts is quicker than hashing.
        let known = match texts.len() {
            ..=4 => texts.keys().position(|known| **known == *text),
            _ => texts.get_index_of(text),
        };
        let index = known.unwrap_or_else(|| texts.insert_full(text.into(), 0).0);
        texts[index] += 1;
        index
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        let mut upper_words = self.upper_words.iter();
        self.forms.iter().zip(&self.words).map(move |(&form, &word)| {
            let mut float = || {
                f64::from_bits(
                    upper_words.next().map_or(0, |&upper| u64::from(upper) << 32) | u64::from(word),
                )
            };
            match form {
                ..BLANK => Value::Decimal(Decimal { digits: word as i32, form }),
                BLANK => Value::Blank,
                FLOAT => Value::Float(float()),
                COMMA_FLOAT => Value::CommaFloat(float()),
                SINGLE => Value::Single(f32::from_bits(word)),
                _ => Value::Text(word as usize),
            }
        })
    }

    /// Each distinct text, and how many cells hold it, in order of appearance.
    pub fn texts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.texts.iter().flat_map(|texts| texts.iter()).map(|(text, &count)| (&**text, count))
    }

    /// A cell as text.
    pub fn spell(&self, value: Value) -> Cow<'_, str> {
        match value {
            Value::Blank => "".into(),
            Value::Decimal(number) => number.to_string().into(),
            Value::Float(float) => spell_float(float).into(),
            Value::CommaFloat(float) => spell_float(float).replace('.', ",").into(),
            Value::Single(float) => spell_float(float).into(),
            Value::Text(index) => self
                .texts
                .as_ref()
                .and_then(|texts| texts.get_index(index))
                .map_or("", |(text, _)| text)
                .into(),
        }
    }

    pub fn spellings(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.values().map(|value| self.spell(value))
    }

    /// How many cells are held as numbers.
    pub fn number_count(&self) -> usize {
        self.forms.iter().filter(|&&form| form != BLANK && form != TEXT).count()
    }

    /// Whether a cell that is held as a number has a comma.
    pub fn has_commas(&self) -> bool {
        let has_comma = |form| (Decimal::COMMA..BLANK).contains(&form) | (form == COMMA_FLOAT);
        self.forms.iter().fold(false, |found, &form| found | has_comma(form))
    }

    pub fn is_blank(&self) -> bool {
        self.spellings().all(|cell| cell.trim().is_empty())
    }

    /// Keeps these rows, in this order. Texts that no cell holds any longer are forgotten.
    pub fn take_rows(&mut self, rows: &[usize]) {
        let old = std::mem::replace(self, Self::new(self.verbatim));
        let values: Vec<Value> = old.values().collect();
        self.reserve(rows.len(), 0);
        for &row in rows {
            let value = match values[row] {
                text @ Value::Text(_) => Value::Text(self.intern(&old.spell(text))),
                other => other,
            };
            self.push(value);
        }
    }
}

/// A number with many digits or an exponent. Codes such as `007` stay text until their column is understood.
#[inline(always)]
fn long_number(text: &str) -> Option<Value> {
    match text.strip_prefix('-').unwrap_or(text).as_bytes() {
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9' | b'.', ..] => match text.parse() {
            Ok(float) => Some(Value::Float(float)),
            Err(_) if text.contains(',') => text.replace(',', ".").parse().ok().map(Value::CommaFloat),
            Err(_) => None,
        },
        _ => None,
    }
}

/// The shortest text that reads back as this float; whole numbers have no point.
pub(crate) fn spell_float(float: impl std::fmt::Debug) -> String {
    let mut text = format!("{float:?}");
    text.truncate(text.strip_suffix(".0").unwrap_or(&text).len());
    text
}
