//! Gathers the tested columns into the features that get one decision each.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::binned_column::BinnedColumn;
use super::table::TestedFeature;
use crate::Error;

pub(super) struct Gathered {
    pub features: Vec<TestedFeature>,
    /// A column comes once for each set that holds it.
    pub columns: Vec<BinnedColumn>,
    pub warning: Option<String>,
}

/// A set takes the place of its first column. A column in no set stands alone.
pub(super) fn gather(columns: Vec<BinnedColumn>, given: &[(String, Vec<String>)]) -> Result<Gathered, Error> {
    if given.is_empty() {
        let alone = |(index, it): (usize, &BinnedColumn)| TestedFeature {
            name: it.name.clone(),
            columns: index..index + 1,
        };
        return Ok(Gathered {
            features: columns.iter().enumerate().map(alone).collect(),
            columns,
            warning: None,
        });
    }
    let index_of: HashMap<&str, usize> = columns.iter().map(|it| it.name.as_str()).zip(0..).collect();
    let (mut sets, mut absent) = (HashMap::<&str, BTreeSet<usize>>::new(), BTreeSet::new());
    for (set, member) in given.iter().flat_map(|(set, members)| members.iter().map(move |it| (set, it))) {
        match index_of.get(member.as_str()) {
            Some(&index) => sets.entry(set).or_default().insert(index),
            None => absent.insert(member.as_str()),
        };
    }
    let absent = Vec::from_iter(absent);
    if sets.is_empty() {
        return Err(Error::NoSetMembers { example: absent.first().copied().unwrap_or_default().to_owned() });
    }
    let members: HashSet<usize> = sets.values().flatten().copied().collect();
    for (index, column) in columns.iter().enumerate().filter(|(index, _)| !members.contains(index)) {
        if sets.insert(&column.name, BTreeSet::from([index])).is_some() {
            return Err(Error::SetName { name: column.name.clone() });
        }
    }
    let mut sets = Vec::from_iter(sets);
    sets.sort_by_key(|(name, members)| (members.first().copied(), *name));

    let warning = (!absent.is_empty()).then(|| {
        format!(
            "The sets name {} column(s) that are not tested, and leave them out: {}.",
            absent.len(),
            shadowsel_report::quoted_list(&absent)
        )
    });
    let mut gathered = Gathered { features: Vec::new(), columns: Vec::new(), warning };
    for (name, members) in sets {
        let first = gathered.columns.len();
        gathered.columns.extend(members.into_iter().map(|index| columns[index].clone()));
        gathered
            .features
            .push(TestedFeature { name: name.to_owned(), columns: first..gathered.columns.len() });
    }
    Ok(gathered)
}
