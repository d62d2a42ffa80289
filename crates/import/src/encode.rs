//! Turns a table's columns into the values that a model's trees read.

use std::collections::HashMap;
use std::error::Error;
use std::hash::Hash;

use shadowsel_core::{Column, Ensemble, Labels, Link, ValueModel};

use crate::{ColumnError, Model, Source};

impl Model {
    /// For each feature, the place of its column among `columns`.
    ///
    /// Columns match by name, and extra ones are left out. A model without names takes the columns in order.
    pub fn match_columns(&self, columns: &[impl AsRef<str>]) -> Result<Vec<usize>, ColumnError> {
        let spelled = |name: &str| match self.source() {
            Source::LightGbm => name.replace(' ', "_"),
            _ => name.to_owned(),
        };
        let places = Places::of(columns.iter().map(|name| Some(spelled(name.as_ref()))));
        let features = self.ensemble().features();
        let Some(names) = self.feature_names() else {
            if columns.len() != features {
                return Err(ColumnError::Count { features, columns: columns.len() });
            }
            return Ok((0..features).collect());
        };
        let find = |name: &String| match places.find(name) {
            Place::One(place) => Ok(place),
            Place::Several => Err(ColumnError::Repeated { name: name.clone() }),
            Place::Nowhere => {
                let missing = names.iter().filter(|name| places.find(name) == Place::Nowhere).count();
                Err(ColumnError::Missing { name: name.clone(), missing })
            }
        };
        names.iter().map(find).collect()
    }

    /// The values that the trees read for this column of a feature, with NaN for a gap.
    ///
    /// Labels become codes by the model's levels, and so do numbers if any level is a number; where the
    /// levels are all text, numbers are the codes themselves. An unseen level is a gap, except in
    /// XGBoost, where it is a level that no split names.
    pub fn encode(&self, feature: usize, column: &Column) -> Result<Vec<f64>, ColumnError> {
        let loose = self.loose_levels.features.contains(&feature);
        match (column, self.levels(feature)) {
            (Column::Categories(labels), Some(levels)) => {
                Ok(spread(labels, &self.codes_of_labels(feature, labels, &Levels::new(levels))?))
            }
            (Column::Categories(labels), None) if loose => self.encode_by_loose_levels(feature, labels),
            (Column::Categories(labels), None) => self.encode_as_numbers(feature, labels),
            (Column::Numbers(values), Some(levels)) => self.codes_of_numbers(feature, values, levels),
            (Column::Numbers(values), None) if loose && self.may_be_loose_labels(values) => {
                Err(ColumnError::AmbiguousLevels { name: self.name_of(feature) })
            }
            (Column::Numbers(values), None) => Ok(self.as_read(feature, values)),
            _ => Err(ColumnError::Kind { name: self.name_of(feature) }),
        }
    }

    /// Like [`Self::encode`], for a column of a bare numeric array. XGBoost and LightGBM take a category's
    /// numbers in such an array as its codes; the other libraries take them as its labels.
    pub fn encode_array(&self, feature: usize, values: &[f64]) -> Result<Vec<f64>, ColumnError> {
        match (self.source(), self.levels(feature)) {
            (Source::XgBoost | Source::LightGbm, _) | (_, None) => Ok(self.as_read(feature, values)),
            (_, Some(levels)) => self.codes_of_numbers(feature, values, levels),
        }
    }

    /// Whether the trees read this feature's numbers as they are, so that encoding them may be skipped.
    pub fn reads_plain_numbers(&self, feature: usize) -> bool {
        self.gap_marker.is_none()
            && !self.split_by_level.contains(&feature)
            && !self.levels.contains_key(&feature)
    }

    fn name_of(&self, feature: usize) -> String {
        let name = self.feature_names().and_then(|names| names.get(feature));
        name.cloned().unwrap_or_else(|| format!("#{feature}"))
    }

    /// Applies the gap marker, and each library's way of making a code from a number with a fraction.
    fn as_read(&self, feature: usize, values: &[f64]) -> Vec<f64> {
        let is_code = self.split_by_level.contains(&feature);
        let read = |&value: &f64| match self.source() {
            _ if self.gap_marker.is_some_and(|marker| marker as f32 == value as f32) => f64::NAN,
            Source::XgBoost if is_code => f64::from(value as f32),
            Source::LightGbm if is_code => value.trunc(),
            _ => value,
        };
        values.iter().map(read).collect()
    }

    fn code(&self, feature: usize, place: Place, label: &dyn ToString) -> Result<f64, ColumnError> {
        match place {
            Place::One(code) => Ok(code as f64),
            Place::Nowhere if self.source() == Source::XgBoost => {
                Ok(self.levels(feature).map_or(0, <[String]>::len) as f64)
            }
            Place::Nowhere => Ok(f64::NAN),
            Place::Several => {
                Err(ColumnError::AmbiguousLabel { name: self.name_of(feature), label: label.to_string() })
            }
        }
    }

    fn codes_of_labels(
        &self,
        feature: usize,
        labels: &Labels,
        levels: &Levels,
    ) -> Result<Vec<f64>, ColumnError> {
        labels.levels().iter().map(|label| self.code(feature, levels.find_label(label), label)).collect()
    }

    fn codes_of_numbers(
        &self,
        feature: usize,
        values: &[f64],
        levels: &[String],
    ) -> Result<Vec<f64>, ColumnError> {
        let levels = Levels::new(levels);
        if levels.by_value.0.is_empty() {
            return Ok(self.as_read(feature, values));
        }
        let code = |value: &f64| match value.is_nan() {
            true => Ok(f64::NAN),
            false => self.code(feature, levels.find_number(*value), value),
        };
        values.iter().map(code).collect()
    }

    fn encode_as_numbers(&self, feature: usize, labels: &Labels) -> Result<Vec<f64>, ColumnError> {
        let number = |label: &String| {
            number_in(label)
                .ok_or_else(|| ColumnError::Text { name: self.name_of(feature), label: label.clone() })
        };
        let numbers: Vec<f64> = labels.levels().iter().map(number).collect::<Result<_, _>>()?;
        Ok(spread(labels, &self.as_read(feature, &numbers)))
    }

    /// Uses the list that holds the most of these labels, unless another that holds as many disagrees.
    fn encode_by_loose_levels(&self, feature: usize, labels: &Labels) -> Result<Vec<f64>, ColumnError> {
        let readings = self.loose_levels.lists.iter();
        let readings = readings.map(|list| self.codes_of_labels(feature, labels, &Levels::new(list)));
        let mut readings: Vec<Vec<f64>> = readings.collect::<Result<_, _>>()?;
        let known = |codes: &Vec<f64>| codes.iter().filter(|code| !code.is_nan()).count();
        let most = readings.iter().map(known).max();
        readings.retain(|codes| Some(known(codes)) == most);
        readings.dedup_by(|a, b| a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits()));
        match readings.as_slice() {
            [codes] => Ok(spread(labels, codes)),
            _ => Err(ColumnError::AmbiguousLevels { name: self.name_of(feature) }),
        }
    }

    /// Whether these numbers could all be labels from one list, whose codes are other numbers.
    fn may_be_loose_labels(&self, values: &[f64]) -> bool {
        let present = || values.iter().copied().filter(|value| !value.is_nan());
        self.loose_levels.lists.iter().map(|list| Levels::new(list)).any(|levels| {
            present().all(|value| levels.find_number(value) != Place::Nowhere)
                && present().any(|value| levels.find_number(value) != Place::One(value as usize))
        })
    }
}

impl ValueModel for Model {
    fn ensemble(&self) -> &Ensemble {
        self.ensemble()
    }

    fn read_column(
        &self,
        feature: usize,
        values: Vec<f64>,
    ) -> Result<Vec<f64>, Box<dyn Error + Send + Sync>> {
        Ok(self.encode_array(feature, &values)?)
    }

    /// Unknown, since a model's objective is not kept.
    fn link(&self) -> Option<Link> {
        None
    }
}

/// Each row's value, from each level's.
fn spread(labels: &Labels, values: &[f64]) -> Vec<f64> {
    labels.codes().iter().map(|&code| values.get(code as usize).copied().unwrap_or(f64::NAN)).collect()
}

/// The number that a label spells. True and false are 1 and 0, as in a table's numeric column.
fn number_in(label: &str) -> Option<f64> {
    match label.trim() {
        "true" | "True" | "TRUE" => Some(1.0),
        "false" | "False" | "FALSE" => Some(0.0),
        digits => digits.parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Nowhere,
    One(usize),
    Several,
}

/// Where each key stands in a list.
struct Places<K>(HashMap<K, Place>);

impl<K: Eq + Hash> Places<K> {
    fn of(keys: impl Iterator<Item = Option<K>>) -> Self {
        let mut places = HashMap::new();
        for (place, key) in keys.enumerate().filter_map(|(place, key)| Some((place, key?))) {
            places.entry(key).and_modify(|known| *known = Place::Several).or_insert(Place::One(place));
        }
        Self(places)
    }

    fn find(&self, key: &K) -> Place {
        self.0.get(key).copied().unwrap_or(Place::Nowhere)
    }
}

/// A feature's levels, found by their text, or else by value, since `1` and `1.0` are one level.
struct Levels<'a> {
    by_text: Places<&'a str>,
    by_value: Places<u64>,
}

impl<'a> Levels<'a> {
    fn new(levels: &'a [String]) -> Self {
        Self {
            by_text: Places::of(levels.iter().map(|level| Some(level.as_str()))),
            by_value: Places::of(levels.iter().map(|level| number_in(level).map(Self::key))),
        }
    }

    /// Adding zero makes -0 and 0 one key.
    fn key(value: f64) -> u64 {
        (value + 0.0).to_bits()
    }

    fn find_number(&self, value: f64) -> Place {
        self.by_value.find(&Self::key(value))
    }

    fn find_label(&self, label: &str) -> Place {
        match (self.by_text.0.get(label), number_in(label)) {
            (Some(&place), _) => place,
            (None, Some(value)) => self.find_number(value),
            (None, None) => Place::Nowhere,
        }
    }
}
