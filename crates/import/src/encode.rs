//! Turns a table's columns into the values that a model's trees read.

use std::collections::HashSet;
use std::error::Error;

use shadowsel_core::{Column, Ensemble, Labels, Link, ValueModel};

use crate::levels::{Levels, number_in, spells_missing};
use crate::places::Place;
use crate::{ColumnError, Encoded, Model, Origin, Source, cut_levels};

/// Some levels that a column might have, and the place among them of each of its labels.
struct Reading<'a> {
    levels: &'a [String],
    positions: Vec<Place>,
}

impl<'a> Reading<'a> {
    fn new(levels: &'a [String], labels: &Labels, origin: Origin) -> Self {
        let lookup = Levels::new(levels, origin);
        Self { levels, positions: labels.levels().iter().map(|label| lookup.find_label(label)).collect() }
    }

    /// The one that knows the most labels, unless another that knows as many disagrees.
    fn best(mut readings: Vec<Self>) -> Option<Self> {
        let known =
            |reading: &Self| reading.positions.iter().filter(|&&position| position != Place::Nowhere).count();
        let most = readings.iter().map(known).max();
        readings.retain(|reading| Some(known(reading)) == most);
        readings.dedup_by(|a, b| a.positions == b.positions);
        readings.pop().filter(|_| readings.is_empty())
    }

    fn matched_levels(&self) -> impl Iterator<Item = (usize, &'a String)> {
        let code = |position: &Place| if let Place::One(code) = *position { Some(code) } else { None };
        self.positions.iter().filter_map(code).map(|code| (code, &self.levels[code]))
    }

    /// Whether levels whose text is lost leave it open which label is which.
    fn is_blurred(&self) -> bool {
        let mut seen = HashSet::new();
        let has_loss = self.levels.iter().any(|level| cut_levels::has_loss(level));
        (has_loss && self.positions.contains(&Place::Several))
            || self.matched_levels().any(|(code, level)| cut_levels::has_loss(level) && !seen.insert(code))
    }
}

impl Model {
    /// Among levels, Python's `None`, which scikit-learn takes for a level like any other. A file's missing values match it.
    pub const NONE_LEVEL: &str = "\0None";

    /// Among levels, marks that training had NaN as well as `None`, which a file cannot tell apart.
    pub const NAN_LEVEL: &str = "\0NaN";

    /// The values that the trees read for this column of a feature, with NaN for a missing value.
    ///
    /// Labels become codes by the model's levels, and so do numbers if any level is a number; where the
    /// levels are all text, numbers are the codes themselves. An unseen level is a missing value, except in
    /// XGBoost, where it is a level that no split names.
    pub fn encode(&self, feature: usize, column: &Column) -> Result<Vec<f64>, ColumnError> {
        self.encode_from(Origin::Frame, feature, column).map(Encoded::into_values)
    }

    /// Like [`Self::encode`], for cells from anywhere. It also counts those that match no level.
    pub fn encode_from(
        &self,
        origin: Origin,
        feature: usize,
        column: &Column,
    ) -> Result<Encoded, ColumnError> {
        let loose = self.loose_levels.features.contains(&feature);
        match (column, self.levels(feature)) {
            (Column::Categories(labels), Some(levels)) => self.encode_labels(origin, feature, labels, levels),
            (Column::Categories(labels), None) => match self.numbers_in(origin, feature, labels) {
                // A file does not say whether its numbers were a category.
                Ok(values)
                    if !loose || (origin != Origin::Frame && !self.are_loose_words(origin, labels)) =>
                {
                    self.encode_from(origin, feature, &Column::Numbers(values))
                }
                Err(error) if !loose => Err(error),
                _ => {
                    let readings =
                        self.loose_levels.lists.iter().map(|list| Reading::new(list, labels, origin));
                    let ambiguous = || ColumnError::AmbiguousLevels { name: self.name_of(feature) };
                    self.spread(
                        origin,
                        feature,
                        labels,
                        &Reading::best(readings.collect()).ok_or_else(ambiguous)?,
                    )
                }
            },
            (Column::Numbers(values), Some(levels)) => self.encode_numbers(origin, feature, values, levels),
            (Column::Numbers(values), None) if loose && self.may_be_loose_labels(values) => {
                Err(ColumnError::AmbiguousLevels { name: self.name_of(feature) })
            }
            (Column::Numbers(values), None) => Ok(self.encode_without_levels(origin, feature, values)),
            _ => Err(ColumnError::Kind { name: self.name_of(feature) }),
        }
    }

    /// Like [`Self::encode`], for a column of a bare numeric array. XGBoost and LightGBM take a category's
    /// numbers in such an array as its codes; the other libraries take them as its labels.
    pub fn encode_array(&self, feature: usize, values: &[f64]) -> Result<Vec<f64>, ColumnError> {
        match (self.source(), self.levels(feature)) {
            (Source::XgBoost | Source::LightGbm, _) | (_, None) => Ok(self.as_read(feature, values)),
            (_, Some(levels)) => Ok(self.encode_numbers(Origin::Frame, feature, values, levels)?.values),
        }
    }

    /// Whether the trees read this feature's numbers as they are, so that encoding them may be skipped.
    pub fn reads_plain_numbers(&self, feature: usize) -> bool {
        self.missing_marker.is_none()
            && !self.split_by_level.contains(&feature)
            && !self.levels.contains_key(&feature)
    }

    /// Whether the model has levels for this feature, or may have. Its cells are then best given untouched, as text.
    pub fn takes_labels(&self, feature: usize) -> bool {
        self.levels.contains_key(&feature) || self.loose_levels.features.contains(&feature)
    }

    /// Whether the library would read a frame's own codes for a category with these levels, in this order.
    /// XGBoost does if it stores no levels, or only what is left of these.
    pub fn reads_frame_codes(&self, feature: usize, declared: &[String]) -> bool {
        let fit = |levels: &[String]| {
            levels.len() == declared.len()
                && declared.iter().zip(levels).all(|(it, level)| cut_levels::fits(it, level))
        };
        let are_stored =
            |levels: &[String]| fit(levels) || cut_levels::if_cut(levels).is_some_and(|it| fit(&it));
        self.source() == Source::XgBoost && self.levels(feature).is_none_or(are_stored)
    }

    /// Whether labels such as `?` and `N/A`, which would pass for missing values among numbers, are a loose list's levels.
    fn are_loose_words(&self, origin: Origin, labels: &Labels) -> bool {
        let knows_all =
            |list: &Vec<String>| !Reading::new(list, labels, origin).positions.contains(&Place::Nowhere);
        labels.levels().iter().any(|label| number_in(label).is_none())
            && self.loose_levels.lists.iter().any(knows_all)
    }

    fn name_of(&self, feature: usize) -> String {
        let name = self.feature_names().and_then(|names| names.get(feature));
        name.cloned().unwrap_or_else(|| format!("#{feature}"))
    }

    fn is_missing_marker(&self, value: f64) -> bool {
        self.missing_marker.is_some_and(|marker| marker as f32 == value as f32)
    }

    /// Applies the gap marker, and each library's way of making a code from a number with a fraction.
    fn as_read(&self, feature: usize, values: &[f64]) -> Vec<f64> {
        let is_code = self.split_by_level.contains(&feature);
        let read = |&value: &f64| match self.source() {
            _ if self.is_missing_marker(value) => f64::NAN,
            Source::XgBoost if is_code => f64::from(value as f32),
            Source::LightGbm if is_code => value.trunc(),
            _ => value,
        };
        values.iter().map(read).collect()
    }

    fn encode_without_levels(&self, origin: Origin, feature: usize, values: &[f64]) -> Encoded {
        // A frame's category has codes of its own, but a file holds only the labels.
        let may_be_labels = self.source() == Source::XgBoost
            && origin != Origin::Frame
            && self.split_by_level.contains(&feature);
        let warning = may_be_labels.then(|| {
            let name = self.name_of(feature);
            format!("the model stores no levels for the category {name:?}, so its numbers are read as codes from 0")
        });
        Encoded { warning, ..Encoded::all_matched(self.as_read(feature, values)) }
    }

    fn encode_labels(
        &self,
        origin: Origin,
        feature: usize,
        labels: &Labels,
        levels: &[String],
    ) -> Result<Encoded, ColumnError> {
        let recounted = cut_levels::if_cut(levels).filter(|_| self.source() == Source::XgBoost);
        let if_cut = recounted.as_ref().map(|levels| Reading::new(levels, labels, origin));
        // A length that happens to fit is no sign that the levels were cut.
        let if_cut =
            if_cut.filter(|it| it.matched_levels().any(|(_, level)| !cut_levels::is_all_lost(level)));
        let readings = [Reading::new(levels, labels, origin)].into_iter().chain(if_cut).collect();
        match Reading::best(readings).filter(|reading| !reading.is_blurred()) {
            Some(reading) => self.spread(origin, feature, labels, &reading),
            None => Err(ColumnError::CutLevels { name: self.name_of(feature) }),
        }
    }

    fn encode_numbers(
        &self,
        origin: Origin,
        feature: usize,
        values: &[f64],
        levels: &[String],
    ) -> Result<Encoded, ColumnError> {
        let lookup = Levels::new(levels, origin);
        if !lookup.has_numbers() {
            let strays =
                || values.iter().filter(|it| !it.is_nan() && !(0.0..levels.len() as f64).contains(it));
            let example = strays().next().map(f64::to_string);
            return Ok(self.reported(
                feature,
                self.as_read(feature, values),
                strays().count(),
                example.as_deref(),
            ));
        }
        let labels = Column::Numbers(values.to_vec()).into_labels();
        let position =
            |label: &String| label.parse().map_or(Place::Nowhere, |value| lookup.find_number(value));
        self.spread(
            origin,
            feature,
            &labels,
            &Reading { levels, positions: labels.levels().iter().map(position).collect() },
        )
    }

    /// Each row's code, from each label's place.
    fn spread(
        &self,
        origin: Origin,
        feature: usize,
        labels: &Labels,
        reading: &Reading,
    ) -> Result<Encoded, ColumnError> {
        let unseen = if self.source() == Source::XgBoost { reading.levels.len() as f64 } else { f64::NAN };
        let (mut codes, mut unmatched, mut example) = (Vec::new(), 0, None);
        for ((label, position), count) in labels.levels().iter().zip(&reading.positions).zip(labels.counts())
        {
            codes.push(match *position {
                // XGBoost looks for its marker among the codes too.
                Place::One(code) if self.is_missing_marker(code as f64) => f64::NAN,
                Place::One(code) => code as f64,
                Place::Nowhere if spells_missing(label, origin) => f64::NAN,
                Place::Nowhere => {
                    unmatched += count;
                    example.get_or_insert(label.as_str());
                    unseen
                }
                Place::Several => {
                    return Err(ColumnError::AmbiguousLabel {
                        name: self.name_of(feature),
                        label: label.clone(),
                    });
                }
            });
        }
        let has_missing = labels.codes().contains(&Labels::MISSING);
        let gap = if has_missing { self.code_of_missing(origin, feature, reading.levels)? } else { f64::NAN };
        let values =
            labels.codes().iter().map(|&code| codes.get(code as usize).copied().unwrap_or(gap)).collect();
        Ok(self.reported(feature, values, unmatched, example))
    }

    /// A file has one way to write several things that a frame keeps apart.
    fn code_of_missing(&self, origin: Origin, feature: usize, levels: &[String]) -> Result<f64, ColumnError> {
        let code_of = |wanted: &str| levels.iter().position(|level| level == wanted);
        let ambiguous = |meanings, advice| {
            Err(ColumnError::AmbiguousMissing { name: self.name_of(feature), meanings, advice })
        };
        match origin {
            Origin::Frame => Ok(f64::NAN),
            Origin::TextFile if code_of("").is_some() => {
                ambiguous("a missing value or the level \"\"", "save the table as Parquet")
            }
            _ if code_of(Self::NAN_LEVEL).is_some() => {
                ambiguous("None or NaN", "explain the data frame in Python")
            }
            _ => Ok(code_of(Self::NONE_LEVEL).map_or(f64::NAN, |code| code as f64)),
        }
    }

    fn reported(&self, feature: usize, values: Vec<f64>, unmatched: usize, example: Option<&str>) -> Encoded {
        let warning = example.map(|example| {
            let (name, rows) = (self.name_of(feature), values.len());
            let example: String = example.chars().take(60).collect();
            let reading = if self.source() == Source::XgBoost { "a level that no split names" } else { "missing values" };
            format!(
                "column {name:?}: {unmatched} of {rows} cell(s), such as {example:?}, match none of the model's \
                 levels, and are read as {reading}"
            )
        });
        Encoded { values, unmatched, warning }
    }

    fn numbers_in(&self, origin: Origin, feature: usize, labels: &Labels) -> Result<Vec<f64>, ColumnError> {
        let number = |label: &String| {
            let number = number_in(label).or_else(|| spells_missing(label, origin).then_some(f64::NAN));
            number.ok_or_else(|| ColumnError::Text { name: self.name_of(feature), label: label.clone() })
        };
        let numbers: Vec<f64> = labels.levels().iter().map(number).collect::<Result<_, _>>()?;
        Ok(labels
            .codes()
            .iter()
            .map(|&code| numbers.get(code as usize).copied().unwrap_or(f64::NAN))
            .collect())
    }

    /// Whether these numbers could all be labels from one list, whose codes are other numbers.
    fn may_be_loose_labels(&self, values: &[f64]) -> bool {
        let present = || values.iter().copied().filter(|value| !value.is_nan());
        self.loose_levels.lists.iter().map(|list| Levels::new(list, Origin::TypedFile)).any(|levels| {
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
