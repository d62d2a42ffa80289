//! SHAP values of a forest on the accepted features, binned by each feature's value.

use std::collections::{BTreeSet, HashSet};

use shadowsel_core::{Codes, derive_seed};
use shadowsel_report::{Bin, BinValues, Effect, OutputEffect, Results};
use shadowsel_resample::Draw;
use shadowsel_treeshap::Explainer;

use crate::analysis::anonymity::{FEWEST_ROWS, nameable_levels};
use crate::analysis::validation::{self, RowSample};
use crate::dataset::{Reading, Table};
use crate::{BinnedColumn, Error};

const MOST_BINS: usize = 20;
/// As many as a chart has room for.
const MOST_LEVELS: usize = 16;
const POOLED: &str = "other levels";
const HISTOGRAM_PARTS: usize = 24;
/// The most SHAP values held at once.
const MOST_VALUES: usize = 1 << 24;

/// A bin's values, and the indices of its rows.
type Members = (BinValues, Vec<usize>);

pub(super) fn affordable_rows(table: &Table, columns: usize) -> usize {
    let outputs = table.targets.iter().map(|target| target.response.columns().outputs()).max().unwrap_or(1);
    (MOST_VALUES / (columns * outputs).max(1)).max(FEWEST_ROWS)
}

/// The rows, and more for each column that is nearly constant in them, so that a rare flag gets both of its bins.
pub(super) fn with_rare_values(rows: &[u32], columns: &[&BinnedColumn]) -> Vec<u32> {
    let mut all = BTreeSet::from_iter(rows.iter().copied());
    for column in columns {
        let counts = column.codes.take(rows).counts();
        let usual = (0..=u8::MAX).max_by_key(|&code| counts[usize::from(code)]).unwrap_or(0);
        if rows.len() - counts[usize::from(usual)] < 2 * FEWEST_ROWS && all.len() < 2 * rows.len() {
            let cells = column.codes.to_dense();
            all.extend(
                (0..)
                    .zip(cells.iter())
                    .filter(|(_, code)| **code != usual)
                    .map(|it| it.0)
                    .take(2 * FEWEST_ROWS),
            );
        }
    }
    all.into_iter().collect()
}

/// The effects on one target of the `described` columns in a model of all, at these rows.
pub(super) fn measure(
    (table, results): (&Table, &Results),
    target: usize,
    columns: &[&BinnedColumn],
    described: &HashSet<&String>,
    rows: &[u32],
    seed: u64,
) -> Result<Vec<Effect>, Error> {
    let is_described = |(_, column): &(usize, &&BinnedColumn)| described.contains(&column.name);
    let described: Vec<_> = columns.iter().enumerate().filter(is_described).collect();
    if described.is_empty() || rows.len() < FEWEST_ROWS {
        return Ok(Vec::new());
    }
    let (trees, most) = (validation::TREES, validation::MOST_ROWS);
    let fitted = RowSample::draw(
        &table.targets[target],
        Draw::without_replacement(most),
        derive_seed(seed, 4),
    )
    .fit(columns, trees, derive_seed(seed, 5))?;
    let row_cells = |&row: &u32| columns.iter().map(move |column| column.codes.value(row as usize));
    let cells: Vec<f64> = rows.iter().flat_map(row_cells).collect();
    let values = Explainer::<f64>::new(fitted.ensemble()).shap_values(&cells);
    let values = values.expect("there is a cell for each row and column");

    let outputs = fitted.ensemble().outputs();
    // Of two classes, a chart speaks of the one that directions do.
    let lone_class = table.targets[target].rarer_of_two();
    let sign = if lone_class == Some(0) { -1.0 } else { 1.0 };
    let effect = |(index, column): (usize, &&BinnedColumn)| {
        let codes = column.codes.take(rows);
        let bins = bins(column, &codes, || nameable_levels(table, &results.dependence, column));
        let output_effect = |output: usize| {
            let shap = values[index * outputs + output..].iter().step_by(columns.len() * outputs);
            let mut effect = summarise(shap.map(|value| sign * value).collect(), &bins);
            effect.class = output_name(table, target, lone_class.unwrap_or(output));
            effect
        };
        let mut effect = Effect::default();
        (effect.feature, effect.outputs) = (column.name.clone(), (0..outputs).map(output_effect).collect());
        if let Reading::Levels(levels) = column.reading {
            effect.levels = Some(levels);
        }
        for (values, indices) in bins {
            let mut bin = Bin::default();
            bin.is_pooled = matches!(&values, BinValues::Level(name) if name == POOLED);
            (bin.values, bin.rows) = (values, indices.len());
            effect.bins.push(bin);
        }
        effect
    };
    let effects = described.into_iter().map(effect);
    Ok(effects.filter(|effect| effect.bins.len() > 1).collect())
}

/// What an output moves towards. A lone number needs no name.
fn output_name(table: &Table, target: usize, output: usize) -> String {
    let (response, name) = (&table.targets[target].response, table.roles.target(target));
    let class = response.classes().get(output);
    match (class, table.targets.len()) {
        _ if response.events().is_some() => "the event".to_owned(),
        (Some(class), 1) => class.clone(),
        (Some(class), _) => format!("{name}: {class}"),
        (None, 1) => String::new(),
        (None, _) => format!("higher {name}"),
    }
}

fn bins(column: &BinnedColumn, codes: &Codes, nameable: impl FnOnce() -> [bool; 256]) -> Vec<Members> {
    let mut by_code = vec![Vec::new(); 256];
    codes.cells().iter().enumerate().for_each(|(index, &code)| by_code[usize::from(code)].push(index));
    let missing_values = std::mem::take(&mut by_code[usize::from(Codes::MISSING)]);
    let mut bins = if codes.is_categorical() {
        levels(column, by_code, nameable())
    } else {
        ranges(by_code).into_iter().map(|indices| (typical(column, codes, &indices), indices)).collect()
    };
    bins.push((BinValues::Missing, missing_values));
    bins.retain(|(_, indices)| indices.len() >= FEWEST_ROWS);
    bins
}

/// What stands for the numbers of these rows: the one that they share, or else their mean.
fn typical(column: &BinnedColumn, codes: &Codes, indices: &[usize]) -> BinValues {
    let code = |index: usize| codes.cells()[index];
    let centre = mean(indices, |index| column.bins.value(code(index)));
    match &column.reading {
        Reading::Dates => BinValues::Time(centre),
        Reading::YesNo if centre == 0.0 => BinValues::Level("no".into()),
        Reading::YesNo if centre == 1.0 => BinValues::Level("yes".into()),
        Reading::YesNo => BinValues::Level("yes or no".into()),
        Reading::Discrete { exact, is_whole } => {
            let value = |index: usize| {
                let shared = exact.get(usize::from(code(index))).filter(|value| !value.is_nan());
                shared.copied().unwrap_or_else(|| column.bins.value(code(index)))
            };
            BinValues::Number(match mean(indices, value) {
                centre if *is_whole => centre.round(),
                _ if indices.iter().all(|&index| code(index) == code(indices[0])) => value(indices[0]),
                centre => centre,
            })
        }
        _ => BinValues::Number(centre),
    }
}

/// The commonest levels, then all others as one.
fn levels(column: &BinnedColumn, by_code: Vec<Vec<usize>>, nameable: [bool; 256]) -> Vec<Members> {
    let mut counts: Vec<usize> = by_code.iter().map(Vec::len).collect();
    counts.sort_unstable_by(|a, b| b.cmp(a));
    let needed = FEWEST_ROWS.max(counts[MOST_LEVELS] + 1);
    let (mut bins, mut others) = (Vec::new(), Vec::new());
    for (code, indices) in (0..=u8::MAX).zip(by_code) {
        match column.bins.level(code).filter(|_| nameable[usize::from(code)] && indices.len() >= needed) {
            Some(level) => bins.push((BinValues::Level(level.to_owned()), indices)),
            None => others.extend(indices),
        }
    }
    bins.push((BinValues::Level(POOLED.to_owned()), others));
    bins
}

/// Joins neighbouring codes into ranges of about equal size. Where there are few codes, only rare ones are joined.
fn ranges(mut by_code: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    by_code.retain(|indices| !indices.is_empty());
    let even =
        if by_code.len() > MOST_BINS { by_code.iter().map(Vec::len).sum::<usize>() / MOST_BINS } else { 0 };
    let mut ranges: Vec<Vec<usize>> = Vec::new();
    for indices in by_code {
        match ranges.last_mut() {
            Some(open) if open.len() < even.max(FEWEST_ROWS) => open.extend(indices),
            _ => ranges.push(indices),
        }
    }
    if let [.., before, last] = &mut ranges[..]
        && last.len() < FEWEST_ROWS
    {
        before.append(last);
        ranges.pop();
    }
    ranges
}

fn summarise(mut shap: Vec<f64>, bins: &[Members]) -> OutputEffect {
    let mut effect = OutputEffect::default();
    for (_, indices) in bins {
        let centre = mean(indices, |index| shap[index]);
        effect.means.push(centre);
        effect.deviations.push(mean(indices, |index| (shap[index] - centre).powi(2)).sqrt());
    }
    // Each end is a mean of several rows, and those beyond it count in the outermost part.
    shap.sort_by(f64::total_cmp);
    let tail = FEWEST_ROWS.min(shap.len() / 2);
    let [low, high] = [&shap[..tail], &shap[shap.len() - tail..]].map(|end| mean(end, |value| value));
    effect.range = [low, high];
    effect.histogram = vec![0; HISTOGRAM_PARTS];
    for value in shap {
        let part = ((value - low) / (high - low) * HISTOGRAM_PARTS as f64) as usize;
        effect.histogram[part.min(HISTOGRAM_PARTS - 1)] += 1;
    }
    effect
}

fn mean<T: Copy>(items: &[T], value: impl Fn(T) -> f64) -> f64 {
    items.iter().map(|&item| value(item)).sum::<f64>() / items.len() as f64
}
