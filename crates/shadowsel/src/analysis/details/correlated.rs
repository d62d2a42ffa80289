//! Groups of features that are linked, directly or through others, by a high rank correlation.

use rayon::prelude::*;
use shadowsel_core::Codes;
use shadowsel_report::{CorrelatedGroup, Details, Results};
use shadowsel_resample::Draw;

use super::limits::{FEWEST_ROWS, MOST_FEATURES, MOST_ROWS};
use crate::analysis::validation::ranked_accepted;
use crate::dataset::Table;
use crate::{Error, Feature};

const LINKED: f64 = 0.7;

pub(super) fn add(details: &mut Details, table: &Table, results: &Results) -> Result<(), Error> {
    let mut columns = table.named(&ranked_accepted(results))?;
    details.correlation_rule = rule(columns.len() > MOST_FEATURES);
    columns.truncate(MOST_FEATURES);
    let rows = table.design().clone().ungrouped().bag(Draw::without_replacement(MOST_ROWS), 0);
    details.correlated = Some(groups(&columns, rows.rows()));
    Ok(())
}

fn rule(is_cut_short: bool) -> String {
    let among =
        if is_cut_short { format!(", among the {MOST_FEATURES} most important") } else { String::new() };
    format!("a rank correlation of {LINKED} or more{among}")
}

fn groups(features: &[&Feature], rows: &[u32]) -> Vec<CorrelatedGroup> {
    let ranked = |feature: &&Feature| Some((feature.name.clone(), ranks(&feature.codes.take(rows))?));
    let (names, ranks): (Vec<String>, Vec<Vec<f64>>) = features.iter().filter_map(ranked).unzip();
    let with_earlier =
        |last: usize| (0..last).map(|first| correlation(&ranks[first], &ranks[last])).collect();
    let triangle: Vec<Vec<f64>> = (0..ranks.len()).into_par_iter().map(with_earlier).collect();
    let strength = |a: usize, b: usize| triangle[a.max(b)][a.min(b)];

    let mut groups = Vec::new();
    let mut unplaced: Vec<usize> = (0..names.len()).collect();
    while !unplaced.is_empty() {
        let (mut members, mut visited) = (vec![unplaced.remove(0)], 0);
        while let Some(&member) = members.get(visited) {
            members.extend(unplaced.extract_if(.., |other| strength(member, *other) >= LINKED));
            visited += 1;
        }
        members.sort_unstable();
        let pairs = (0..members.len()).flat_map(|last| (0..last).map(move |first| (first, last)));
        let strengths: Vec<f64> =
            pairs.map(|(first, last)| strength(members[first], members[last])).collect();
        if !strengths.is_empty() {
            let mut group = CorrelatedGroup::default();
            group.features = members.iter().map(|&member| names[member].clone()).collect();
            group.correlation = strengths.iter().sum::<f64>() / strengths.len() as f64;
            groups.push(group);
        }
    }
    groups
}

/// Each row's mid-rank, or NaN for a gap. More than two levels have no order, and so no ranks.
fn ranks(codes: &Codes) -> Option<Vec<f64>> {
    let mut counts = [0.0; 256];
    codes.cells().iter().for_each(|&code| counts[usize::from(code)] += 1.0);
    if codes.is_categorical() && counts[1..].iter().filter(|&&count| count > 0.0).count() > 2 {
        return None;
    }
    let (mut rank_of, mut below) = ([f64::NAN; 256], 0.0);
    for (rank, count) in rank_of.iter_mut().zip(counts).skip(1) {
        *rank = below + count / 2.0;
        below += count;
    }
    Some(codes.cells().iter().map(|&code| rank_of[usize::from(code)]).collect())
}

/// The size of Pearson's correlation, over the rows where both have a value. The sums of ranks are exact.
fn correlation(first: &[f64], second: &[f64]) -> f64 {
    let [mut n, mut x, mut y, mut xx, mut yy, mut xy] = [0.0; 6];
    for (a, b) in first.iter().zip(second).filter(|(a, b)| !a.is_nan() && !b.is_nan()) {
        (n, x, y, xx, yy, xy) = (n + 1.0, x + a, y + b, xx + a * a, yy + b * b, xy + a * b);
    }
    let spread = ((n * xx - x * x) * (n * yy - y * y)).sqrt();
    if n >= FEWEST_ROWS as f64 && spread > 0.0 { ((n * xy - x * y) / spread).abs().min(1.0) } else { 0.0 }
}
