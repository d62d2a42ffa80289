//! Columns that tell so much by themselves that they may have been made from the target.

use rayon::prelude::*;
use shadowsel_core::Codes;
use shadowsel_report::{Decision, Leak, LeakKind, Results};
use shadowsel_resample::Draw;

use super::correlated::Compared;
use crate::BinnedColumn;
use crate::dataset::{Observations, Table};

const MOST_ROWS: usize = 4000;
const MOST_COLUMNS: usize = 2000;
const MOST_NAMED: usize = 5;
/// With more classes, each class's share of the work would be large, and of the rows small.
const MOST_CLASSES: usize = 50;
/// The share that a column must explain to give classes or a quantity away, and to tower over the others. Of 142 public
/// tables, few had a sound column above these.
const COPY_OF_CLASSES: f64 = 0.9;
const COPY_OF_A_QUANTITY: f64 = 0.95;
const TOWER_OF_CLASSES: f64 = 0.6;
const TOWER_OF_A_QUANTITY: f64 = 0.8;
/// To tower, it explains so many times as much as any unlike it, and there are at least so many of those.
const TOWERING: f64 = 4.0;
const FEWEST_UNLIKE: usize = 6;

pub(crate) fn possible_leaks(table: &Table, results: &Results) -> Vec<Leak> {
    let open = results.ranked().into_iter().filter(|feature| feature.decision != Decision::Rejected);
    let mut columns = table.named(&Vec::from_iter(open.map(|feature| &feature.name))).unwrap_or_default();
    columns.truncate(MOST_COLUMNS);
    let aspects = table.targets.iter().filter(|_| !columns.is_empty()).flat_map(Aspect::all_of);
    let mut leaks: Vec<Leak> =
        aspects.flat_map(|aspect| aspect.leaks(&columns, table.shape().columns)).collect();
    leaks.extend(table.targets.iter().flat_map(|target| thresholds(target, &columns)));
    leaks.sort_by(|a, b| b.explains.total_cmp(&a.explains));
    let mut seen = std::collections::HashSet::new();
    leaks.retain(|leak| seen.len() < MOST_NAMED && seen.insert(leak.column.clone()));
    leaks
}

/// Flags that only say whether a number or a grade is above some value, as "preterm" does of the weeks at birth.
fn thresholds(target: &Observations, columns: &[&BinnedColumn]) -> Vec<Leak> {
    const FEWEST_ROWS_A_SIDE: usize = 20;
    let response = &target.response;
    let value = |row: u32| match (response.columns().labels(), response.grades()) {
        (Some(labels), grades) => grades.map(|grades| grades[labels[row as usize] as usize]),
        (None, _) => response.events().is_none().then(|| response.columns().value(row as usize, 0)),
    };
    let rows = (0..target.rows() as u32).step_by(target.rows().div_ceil(MOST_ROWS));
    let mut rows = Vec::from_iter(rows.filter_map(|row| Some((value(row)?, row))));
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let as_leak = |column: &&BinnedColumn| {
        let cells = rows.iter().map(|&(value, row)| (value, column.codes.code(row as usize)));
        let (mut cells, mut other) = (cells.filter(|it| it.1 != Codes::MISSING).peekable(), None);
        let first = cells.peek()?.1;
        let flag = |(value, code)| {
            (code == first || *other.get_or_insert(code) == code).then_some((value, code == first))
        };
        let flags: Vec<(f64, bool)> = cells.map(flag).collect::<Option<_>>()?;
        let (mut errors, set) =
            (flags.iter().filter(|it| it.1).count(), flags.iter().filter(|it| it.1).count());
        let (rarer, mut fewest) = (set.min(flags.len() - set), usize::MAX);
        for tied in flags.chunk_by(|a, b| a.0 == b.0) {
            errors = errors + tied.len() - 2 * tied.iter().filter(|it| it.1).count();
            fewest = fewest.min(errors).min(flags.len() - errors);
        }
        (rarer >= FEWEST_ROWS_A_SIDE && 100 * fewest <= flags.len().min(10 * rarer))
            .then(|| Leak::new(column.name.clone(), LeakKind::Threshold, 0.0))
    };
    columns.par_iter().filter_map(as_leak).collect()
}

/// Something that a column could give away, in a sample of the rows.
struct Aspect {
    rows: Vec<u32>,
    /// Each row's class, or else its rank as a share.
    values: Vec<f64>,
    /// The rows of each class; none for a quantity.
    sizes: Vec<f64>,
}

impl Aspect {
    /// A survival time has two: the event, and the time.
    fn all_of(target: &Observations) -> Vec<Self> {
        let response = &target.response;
        let events =
            response.events().map(|events| Vec::from_iter(events.iter().map(|&event| u32::from(event))));
        let sample = |labels: Option<&[u32]>| {
            let (design, draw) = (target.design.clone().ungrouped(), Draw::without_replacement(MOST_ROWS));
            // The design has the target's own classes already.
            let events = labels.filter(|_| response.classes().is_empty());
            let design = events.and_then(|events| design.clone().with_classes(events).ok()).unwrap_or(design);
            design.bag(if labels.is_some() { draw.balanced() } else { draw }, 0).rows().to_vec()
        };
        let of_classes = |labels: &[u32]| {
            let rows = sample(Some(labels));
            let mut sizes = vec![0.0; labels.iter().max().map_or(0, |&last| last as usize + 1)];
            rows.iter().for_each(|&row| sizes[labels[row as usize] as usize] += 1.0);
            Self { values: rows.iter().map(|&row| labels[row as usize].into()).collect(), rows, sizes }
        };
        let of_quantity = || {
            let rows = sample(None);
            let values = Vec::from_iter(rows.iter().map(|&row| response.columns().value(row as usize, 0)));
            Self { values: shadowsel_scan::dependence::rank_scores(&values), rows, sizes: Vec::new() }
        };
        let classes = response.columns().labels().or(events.as_deref()).map(of_classes);
        let is_quantity = response.classes().is_empty() && response.entries().is_none();
        classes
            .into_iter()
            .filter(|it| it.sizes.len() <= MOST_CLASSES)
            .chain(is_quantity.then(of_quantity))
            .collect()
    }

    /// `tested` counts the rejected columns too.
    fn leaks(&self, columns: &[&BinnedColumn], tested: usize) -> Vec<Leak> {
        let codes: Vec<Codes> = columns.par_iter().map(|column| column.codes.take(&self.rows)).collect();
        let shares: Vec<f64> = codes.par_iter().map(|codes| self.explained(codes)).collect();
        // Among many columns and few rows, one may do that well by chance.
        let telling_rows = self.sizes.iter().copied().filter(|&rows| rows > 1.0).reduce(f64::min);
        let telling_rows =
            telling_rows.map_or(self.rows.len() as f64, |rows| (4.0 * rows).min(self.rows.len() as f64));
        let is_sure = |share: f64| telling_rows * share >= 12.0 + 2.0 * (tested as f64).ln();
        let [copy, tower] = match self.sizes.len() {
            0 => [COPY_OF_A_QUANTITY, TOWER_OF_A_QUANTITY],
            2 => [COPY_OF_CLASSES, TOWER_OF_CLASSES],
            _ => [COPY_OF_CLASSES, 1.0],
        };
        let leak = |index: usize, kind| Leak::new(columns[index].name.clone(), kind, shares[index].min(1.0));
        let is_copy = |codes: &Codes, share: f64| {
            is_sure(share) && (share >= copy || (share >= TOWER_OF_CLASSES && self.seldom_errs(codes)))
        };
        let copies = (0..columns.len()).filter(|&index| is_copy(&codes[index], shares[index])).map(|index| {
            let gaps = Codes::ordered(codes[index].to_dense().iter().map(|&code| code.min(1) + 1).collect());
            leak(
                index,
                if is_copy(&gaps, self.explained(&gaps)) { LeakKind::Missing } else { LeakKind::Values },
            )
        });
        let copies: Vec<Leak> = copies.collect();
        let best = (0..columns.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        let Some(best) = best.filter(|&it| copies.is_empty() && shares[it] >= tower && is_sure(shares[it]))
        else {
            return copies;
        };
        let own = Compared::new(codes[best].clone());
        let is_like = |&other: &usize| {
            own.association(&Compared::new(codes[other].clone())) >= Results::CORRELATED_FROM
        };
        let (like, unlike): (Vec<usize>, Vec<usize>) =
            (0..columns.len()).filter(|&it| it != best).partition(is_like);
        let towers = tested > like.len() + FEWEST_UNLIKE
            && unlike.iter().all(|&it| TOWERING * shares[it] <= shares[best]);
        Vec::from_iter(towers.then(|| leak(best, LeakKind::Towering)))
    }

    /// The share of the variation that a few ranges of the column, or its levels, explain beyond chance. Classes count
    /// equally, however rare.
    fn explained(&self, codes: &Codes) -> f64 {
        let weight = |value: f64| self.sizes.get(value as usize).map_or(1.0, |rows| rows.recip());
        let parts = self.parts(codes, weight);
        let rows = self.rows.len() as f64;
        let coefficients = parts.len() as f64 * if codes.is_categorical() { 1.0 } else { 2.0 };
        let squares = match self.sizes.is_empty() {
            true => self.values.iter().map(|value| value * value).sum(),
            false => self.values.iter().map(|&value| weight(value)).sum::<f64>(),
        };
        let left =
            (squares - parts.iter().map(|part| fit(part)).sum::<f64>()) / (squares - fit(&total(&parts)));
        let share = 1.0 - left * (rows - 1.0) / (rows - coefficients);
        if 2.0 * coefficients <= rows && share.is_finite() { share } else { 0.0 }
    }

    /// Whether it tells two classes apart in all but a few rows. A few wrong labels cost a rare class much of its share.
    fn seldom_errs(&self, codes: &Codes) -> bool {
        const FEW: f64 = 0.02;
        let errors = || self.parts(codes, |_| 1.0).iter().map(|part| part[1].min(part[2])).sum::<f64>();
        self.sizes.len() == 2
            && errors() <= (FEW * self.rows.len() as f64).min(self.sizes[0].min(self.sizes[1]) / 3.0)
    }

    /// For each part of the rows, its weight and then the sum of each class or of the quantity.
    fn parts(&self, codes: &Codes, weight: impl Fn(f64) -> f64) -> Vec<Vec<f64>> {
        const MOST_RANGES: usize = 16;
        let mut by_code = vec![vec![0.0; 1 + self.sizes.len().max(1)]; 256];
        for (&code, &value) in codes.to_dense().iter().zip(&self.values) {
            let (sums, weight) =
                (&mut by_code[usize::from(code)], if self.sizes.is_empty() { 1.0 } else { weight(value) });
            sums[0] += weight;
            if self.sizes.is_empty() { sums[1] += value } else { sums[1 + value as usize] += weight }
        }
        let missing = Some(by_code.remove(usize::from(Codes::MISSING))).filter(|sums| sums[0] > 0.0);
        by_code.retain(|sums| sums[0] > 0.0);
        let ranges =
            if self.sizes.is_empty() { MOST_RANGES.min(self.rows.len() / 5) } else { self.sizes.len() };
        let parts = if codes.is_categorical() { by_code } else { best_ranges(&by_code, ranges) };
        parts.into_iter().chain(missing).collect()
    }
}

/// The part of a sum of squares that a part's means account for.
fn fit(part: &[f64]) -> f64 {
    part[1..].iter().map(|sum| sum * sum).sum::<f64>() / part[0].max(f64::MIN_POSITIVE)
}

fn total(parts: &[Vec<f64>]) -> Vec<f64> {
    (0..parts.first().map_or(1, Vec::len)).map(|index| parts.iter().map(|part| part[index]).sum()).collect()
}

/// Joins neighbouring parts into at most so many ranges, by the best cut at each step, as a tree does.
fn best_ranges(parts: &[Vec<f64>], most: usize) -> Vec<Vec<f64>> {
    let best_cut = |range: &[Vec<f64>]| {
        let mut right = total(range);
        let (whole, mut left) = (fit(&right), vec![0.0; right.len()]);
        let gains = (1..range.len()).map(|cut| {
            for ((left, right), sum) in left.iter_mut().zip(&mut right).zip(&range[cut - 1]) {
                (*left, *right) = (*left + sum, *right - sum);
            }
            (fit(&left) + fit(&right) - whole, cut)
        });
        gains.max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut ranges = Vec::from_iter((!parts.is_empty()).then(|| (parts, best_cut(parts))));
    while ranges.len() < most {
        let cuts = ranges.iter().enumerate().filter_map(|(index, (_, cut))| Some((index, (*cut)?)));
        let Some((index, (_, cut))) = cuts.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) else { break };
        let (left, right) = ranges.swap_remove(index).0.split_at(cut);
        ranges.extend([left, right].map(|range| (range, best_cut(range))));
    }
    ranges.into_iter().map(|(range, _)| total(range)).collect()
}
