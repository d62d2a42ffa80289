//! Parts of a table. They keep its bins, so nothing is encoded again.

use std::collections::HashMap;
use std::sync::Arc;

use shadowsel_core::Training;

use crate::data::{MIN_ROWS, Table};
use crate::{Data, Error, Feature};

impl Data {
    /// The table of these rows, which must be ascending. Each keeps its weight, group, stratum and block.
    pub fn subset_rows(&self, rows: &[u32]) -> Result<Self, Error> {
        let is_misplaced = |&place: &usize| {
            rows[place] as usize >= self.rows() || (place > 0 && rows[place] <= rows[place - 1])
        };
        if let Some(place) = (0..rows.len()).find(is_misplaced) {
            let allowed = format!("above the row before it and below {}", self.rows());
            return Err(Error::Parameter { name: "a row", given: rows[place].to_string(), allowed });
        }
        if rows.len() < MIN_ROWS {
            return Err(Error::TooFewRows { rows: rows.len(), needed: MIN_ROWS });
        }
        let table = &*self.0;
        let weights = table.weights_of(rows);
        if let Some(weights) = &weights {
            Training::check_weights(weights, rows.len())?;
        }
        let take = |features: &[Feature]| features.iter().map(|feature| feature.take(rows)).collect();
        Ok(Self(Arc::new(Table {
            features: take(&table.features),
            kept: take(&table.kept),
            target: table.target.take(rows),
            weights,
            design: table.design.subset(rows),
            set_aside: table.set_aside.clone(),
            classes: table.classes.clone(),
            roles: table.roles.clone(),
        })))
    }
}

impl Table {
    /// The tested or kept columns of these names, each once.
    pub fn columns(&self, names: &[impl AsRef<str>]) -> Result<Vec<&Feature>, Error> {
        let all = self.features.iter().chain(&self.kept);
        let mut unused: HashMap<&str, _> = all.map(|column| (column.name.as_str(), Some(column))).collect();
        let find = |name: &str| match unused.get_mut(name) {
            Some(column) => column.take().map(Ok),
            None => Some(Err(Error::NoSuchColumn { name: name.to_owned() })),
        };
        names.iter().map(AsRef::as_ref).filter_map(find).collect()
    }

    /// The kept columns, then the others of these names.
    pub fn kept_and(&self, names: &[impl AsRef<str>]) -> Result<Vec<&Feature>, Error> {
        let kept = self.kept.iter().map(|kept| kept.name.as_str());
        self.columns(&kept.chain(names.iter().map(AsRef::as_ref)).collect::<Vec<_>>())
    }

    pub fn weights_of(&self, rows: &[u32]) -> Option<Vec<f64>> {
        self.weights.as_ref().map(|all| rows.iter().map(|&row| all[row as usize]).collect())
    }
}
