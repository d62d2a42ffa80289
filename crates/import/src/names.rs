//! Matches a table's columns to a model's features.

use std::collections::HashSet;

use shadowsel_core::spelling::{tidy, unnamed_column};

use crate::places::{Place, Places};
use crate::{ColumnError, Model, Source};

impl Model {
    /// For each feature, the place of its column among `columns`.
    ///
    /// Columns match by name, and extra ones are left out. A model without names takes the columns in order.
    pub fn match_columns(&self, columns: &[impl AsRef<str>]) -> Result<Vec<usize>, ColumnError> {
        let features = self.ensemble().features();
        let Some(names) = self.feature_names() else {
            if columns.len() != features {
                return Err(ColumnError::Count { features, columns: columns.len() });
            }
            return Ok((0..features).collect());
        };
        let stored: Vec<String> = columns.iter().map(|name| self.as_stored(name.as_ref())).collect();
        let exact = Places::of(stored.iter().map(Some));
        let mut positions: Vec<Place> = names.iter().map(|name| exact.find(&name)).collect();
        if positions.contains(&Place::Nowhere) {
            // A column that has one feature's very name is never another's.
            let taken: HashSet<&String> = names.iter().collect();
            let spare =
                stored.iter().zip(columns).map(|(stored, name)| (!taken.contains(stored)).then_some(name));
            let spare = Places::of(spare.map(|name| Some(self.gist(name?.as_ref()))));
            let gists = Places::of(names.iter().map(|name| Some(self.gist(name))));
            for (position, name) in positions.iter_mut().zip(names) {
                let gist = self.gist(name);
                if gists.find(&gist) != Place::Several {
                    *position = position.or_else(|| spare.find(&gist));
                }
            }
        }
        let missing = positions.iter().filter(|&&position| position == Place::Nowhere).count();
        let index = |(position, name): (Place, &String)| match position {
            Place::One(index) => Ok(index),
            Place::Several => Err(ColumnError::Repeated { name: name.clone() }),
            Place::Nowhere => Err(ColumnError::Missing { name: name.clone(), missing }),
        };
        positions.into_iter().zip(names).map(index).collect()
    }

    fn as_stored(&self, name: &str) -> String {
        match self.source() {
            Source::LightGbm => name.replace(' ', "_"),
            _ => name.to_owned(),
        }
    }

    /// What is left of a name on its way from a file through pandas to a library.
    fn gist(&self, name: &str) -> String {
        if let Some(index) = name.strip_prefix("Unnamed: ").and_then(|index| index.parse::<u32>().ok()) {
            return unnamed_column(index as usize);
        }
        match (self.source(), name.strip_prefix('(').and_then(|name| name.strip_suffix(')'))) {
            // XGBoost joins the levels of a MultiIndex, whose names are elsewhere spelled as tuples.
            (Source::XgBoost, Some(levels)) if levels.contains(", ") => tidy(
                &levels
                    .split(", ")
                    .map(|level| level.trim_matches(['\'', '"']))
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
            (Source::LightGbm, _) => tidy(&name.replace('_', " ")),
            _ => tidy(name),
        }
    }
}
