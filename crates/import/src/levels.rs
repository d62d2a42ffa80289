//! Finds a cell's level as the library that trained the model would, had it been given the same table.

use shadowsel_core::spelling;

use crate::cut_levels;
use crate::places::{Place, Places};

/// What `pandas.read_csv` takes for a missing value, beyond the spellings that any table may use.
const MISSING_TO_PANDAS: [&str; 8] =
    ["None", "#N/A N/A", "-NaN", "-nan", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"];

/// Where a column's cells come from, which decides how much their spelling says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A data frame, whose cells are just what a library would be given.
    Frame,
    /// A file with types and nulls, such as Parquet.
    TypedFile,
    /// A file of text, in which a label may have gained spaces and `NA` may be a missing value.
    TextFile,
}

/// A number, by which `1` and `1.0` are one level. Whole ones are exact, since long IDs differ in their last digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Whole(i128),
    Bits(u64),
}

impl Key {
    fn of_number(value: f64) -> Self {
        if value as i128 as f64 == value { Self::Whole(value as i128) } else { Self::Bits(value.to_bits()) }
    }

    fn of_label(label: &str) -> Option<Self> {
        label.trim().parse().map(Self::Whole).ok().or_else(|| number_in(label).map(Self::of_number))
    }

    /// A file spells an `f32` with only the digits that identify it.
    fn of_short_spelling(level: &str) -> Option<Self> {
        let value = number_in(level).filter(|&value| f64::from(value as f32) == value)?;
        Self::of_label(&(value as f32).to_string())
    }
}

/// The number that a label spells. True and false are 1 and 0, as in a table's numeric column.
pub(crate) fn number_in(label: &str) -> Option<f64> {
    match label.trim() {
        "true" | "True" | "TRUE" => Some(1.0),
        "false" | "False" | "FALSE" => Some(0.0),
        digits => digits.parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

/// Whether a label that is no level stands for a missing value.
pub(crate) fn spells_missing(label: &str, origin: Origin) -> bool {
    let label = spelling::trim(label);
    label.is_empty()
        || (origin == Origin::TextFile && (spelling::is_missing(label) || MISSING_TO_PANDAS.contains(&label)))
}

/// A feature's levels. A cell is looked up by its very text first, and then more loosely.
pub(crate) struct Levels<'a> {
    origin: Origin,
    by_text: Places<&'a str>,
    by_tidy_text: Places<String>,
    by_value: Places<Key>,
    by_short_value: Places<Key>,
    /// Those that are stored as floats. scikit-learn rounds long whole numbers so, if a column has missing values.
    by_rounded_value: Places<Key>,
    with_loss: Vec<(usize, &'a String)>,
}

impl<'a> Levels<'a> {
    pub fn new(levels: &'a [String], origin: Origin) -> Self {
        let (in_text, in_file) = (origin == Origin::TextFile, origin != Origin::Frame);
        Self {
            origin,
            by_text: Places::of(levels.iter().map(|level| Some(level.as_str()))),
            by_tidy_text: Places::of(levels.iter().map(|level| in_text.then(|| spelling::tidy(level)))),
            by_value: Places::of(levels.iter().map(|level| Key::of_label(level))),
            by_short_value: Places::of(
                levels.iter().map(|level| Key::of_short_spelling(level).filter(|_| in_file)),
            ),
            by_rounded_value: Places::of(
                levels.iter().map(|level| Key::of_label(level).filter(|_| level.parse::<i128>().is_err())),
            ),
            with_loss: levels.iter().enumerate().filter(|(_, level)| cut_levels::has_loss(level)).collect(),
        }
    }

    pub fn has_numbers(&self) -> bool {
        !self.by_value.is_empty()
    }

    pub fn find_number(&self, value: f64) -> Place {
        self.find_key(Key::of_number(value))
    }

    pub fn find_label(&self, label: &str) -> Place {
        // `None` is a missing value to pandas, so it is not the level ` None` or scikit-learn's level for nulls.
        let is_missing = spells_missing(label, self.origin) && spelling::trim(label) == label;
        (self.by_text.find(&label))
            // `007` is more likely the level `00…` whose end was lost than a spelling of the level `7`.
            .or_else(|| self.find_among_losses(label))
            .or_else(
                || if is_missing { Place::Nowhere } else { self.by_tidy_text.find(&spelling::tidy(label)) },
            )
            .or_else(|| Key::of_label(label).map_or(Place::Nowhere, |key| self.find_key(key)))
            .or_else(|| {
                number_in(label).map_or(Place::Nowhere, |it| self.by_rounded_value.find(&Key::of_number(it)))
            })
    }

    fn find_key(&self, key: Key) -> Place {
        self.by_value.find(&key).or_else(|| self.by_short_value.find(&key))
    }

    fn find_among_losses(&self, label: &str) -> Place {
        let mut fitting = self.with_loss.iter().filter(|(_, level)| cut_levels::fits(label, level));
        match (fitting.next(), fitting.next()) {
            (None, _) => Place::Nowhere,
            (Some(&(code, _)), None) => Place::One(code),
            (Some(_), Some(_)) => Place::Several,
        }
    }
}
