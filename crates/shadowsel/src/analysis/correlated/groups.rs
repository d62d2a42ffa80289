//! Groups in which every two columns are related, and not merely linked through others.

use std::collections::HashSet;

use rayon::prelude::*;
use shadowsel_report::{CorrelatedGroup, Results};
use shadowsel_resample::Draw;

use super::association::Compared;
use crate::dataset::Table;
use crate::{BinnedColumn, Error};

/// Two columns are copies from this association on. A column and its negative may be binned a little differently.
const COPIES_FROM: f64 = 0.999;
/// Every pair may be compared, so more columns get fewer rows: this many over the square of their number.
const WORK: usize = 100_000_000;
const FEWEST_ROWS: usize = 1000;
const MOST_ROWS: usize = 20_000;
/// Only this many of the most important columns are grouped.
const MOST_COLUMNS: usize = 3000;

pub(crate) fn add_correlated(table: &Table, results: &mut Results) -> Result<(), Error> {
    let groups = correlated_groups(table, results)?;
    results.correlated = Some(groups.into_iter().map(|group| group.features).collect());
    if results.accepted_names().len() > MOST_COLUMNS {
        results
            .remarks
            .push(format!("Correlated groups were sought among the first {MOST_COLUMNS} accepted features."));
    }
    Ok(())
}

/// The groups of two or more accepted features. A set of several columns is in none.
pub(crate) fn correlated_groups(table: &Table, results: &Results) -> Result<Vec<CorrelatedGroup>, Error> {
    let accepted = results.accepted_names();
    let (names, columns) = single_columns(table, &accepted[..accepted.len().min(MOST_COLUMNS)])?;
    let compared = compared(table, &columns);
    let describe = |members: Vec<usize>| {
        let pairs =
            members.iter().enumerate().flat_map(|(last, &b)| members[..last].iter().map(move |&a| (a, b)));
        let strengths: Vec<f64> = pairs.map(|(a, b)| compared[a].association(&compared[b])).collect();
        let mut group = CorrelatedGroup::default();
        group.features = members.iter().map(|&member| names[member].to_owned()).collect();
        group.correlation = strengths.iter().sum::<f64>() / strengths.len() as f64;
        group
    };
    let (mut groups, alone): (Vec<_>, Vec<_>) = groups(&compared, Results::CORRELATED_FROM, |_, _| true)
        .into_iter()
        .partition(|members| members.len() > 1);
    // A column that is related to only some of a group has stand-ins all the same, so it gets a group with those.
    let grouped = groups.concat();
    groups.extend(
        alone
            .iter()
            .map(|it| group_around(&compared, (it[0], &grouped), Results::CORRELATED_FROM, |_, _| true)),
    );
    Ok(groups.into_par_iter().filter(|members| members.len() > 1).map(describe).collect())
}

/// These features, less any that is a copy of an earlier one or of a kept column.
pub(crate) fn without_copies<'a>(table: &'a Table, features: &[&'a str]) -> Result<Vec<&'a str>, Error> {
    let kept = table.kept.iter().map(|kept| kept.name.as_str());
    let (names, columns) = single_columns(table, &Vec::from_iter(kept.chain(features.iter().copied())))?;
    // The rows that are compared may hold no 1 of a rare flag, so exact copies are sought in all rows.
    let mut distinct = HashSet::new();
    let mut copies: HashSet<&str> = HashSet::new();
    copies.extend(
        names.iter().zip(&columns).filter(|(_, it)| !distinct.insert(it.codes.cells())).map(|it| it.0),
    );
    let groups = groups(
        &compared(table, &columns[..columns.len().min(MOST_COLUMNS)]),
        COPIES_FROM,
        Compared::is_missing_like,
    );
    copies.extend(groups.iter().flat_map(|members| &members[1..]).map(|&member| names[member]));
    Ok(features.iter().copied().filter(|name| !copies.contains(name)).collect())
}

/// Those of the features that have one column, and their columns.
fn single_columns<'a>(
    table: &'a Table,
    features: &[&'a str],
) -> Result<(Vec<&'a str>, Vec<&'a BinnedColumn>), Error> {
    let features = features.iter().zip(table.columns_of(features)?);
    Ok(features.filter(|(_, columns)| columns.len() == 1).map(|(name, columns)| (*name, &columns[0])).unzip())
}

fn compared(table: &Table, columns: &[&BinnedColumn]) -> Vec<Compared> {
    let rows = (WORK / columns.len().pow(2).max(1)).clamp(FEWEST_ROWS, MOST_ROWS);
    let drawn = table.design().clone().ungrouped().bag(Draw::without_replacement(rows), 0);
    columns.par_iter().map(|column| Compared::new(column.codes.take(drawn.rows()))).collect()
}

/// The first column that has no group starts one.
fn groups(columns: &[Compared], least: f64, may_join: fn(&Compared, &Compared) -> bool) -> Vec<Vec<usize>> {
    let (mut groups, mut unplaced) = (Vec::new(), Vec::from_iter(0..columns.len()));
    while let Some((&first, others)) = unplaced.split_first() {
        let members = group_around(columns, (first, others), least, may_join);
        unplaced.retain(|column| members.binary_search(column).is_err());
        groups.push(members);
    }
    groups
}

/// The others join the first, the closest first, if they are related to all who have joined. The group is ascending.
fn group_around(
    columns: &[Compared],
    (first, others): (usize, &[usize]),
    least: f64,
    may_join: fn(&Compared, &Compared) -> bool,
) -> Vec<usize> {
    let measured =
        others.par_iter().with_min_len(16).map(|&other| (columns[first].association(&columns[other]), other));
    let mut related: Vec<(f64, usize)> = measured.filter(|&(strength, _)| strength >= least).collect();
    related.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut members = vec![first];
    for (_, other) in related {
        let is_related = |&member: &usize| columns[member].association(&columns[other]) >= least;
        if may_join(&columns[first], &columns[other]) && members[1..].iter().all(is_related) {
            members.push(other);
        }
    }
    members.sort_unstable();
    members
}
