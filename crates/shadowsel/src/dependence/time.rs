//! Tests features against their own memory, along the file's order or a time.

use shadowsel_core::Codes;
use shadowsel_resample::Term;
use shadowsel_scan::dependence::{
    Contrast, Grouping, Memory, WhitenedTest, column_contrasts, dot, less_effects, standardised,
};

use super::file_order::nearly_sorted_target;
use super::keys::{Key, proven};
use super::labels::crossed_with;
use super::order::Order;
use super::rows::{Inflations, MEMORY_LEVEL, Retest, Rows, highest, retests};
use crate::Error;
use crate::dataset::{BinnedColumn, Table, numbered};
use crate::strata::centred;

/// With so many rows for each time, the table is a panel and no single series.
const PANEL_ROWS_A_TIME: f64 = 1.5;
/// Fewer periods say too little of a memory, and are as the levels of a category.
const FEWEST_PERIODS: usize = 20;
/// The level at which any one of many columns is taken to have memory.
const BEYOND_DOUBT: f64 = 1e-5;

/// `times` are ranks. Without them, the rows are in order as they stand. `own` is the column that they come from.
pub(super) fn test(
    rows: &Rows,
    times: Option<&[u32]>,
    own: &[&BinnedColumn],
) -> Result<Vec<Option<Retest>>, Error> {
    let periods =
        Grouping::new(times.map_or_else(|| (0..rows.table.rows() as u32).collect(), <[u32]>::to_vec));
    let (count, time_of) = (rows.table.rows(), |row: usize| periods.labels()[row]);
    let is_panel = PANEL_ROWS_A_TIME * periods.count() as f64 <= count as f64;
    let series = if is_panel && rows.subjects.is_none() { series_in(rows, &periods) } else { None };
    let by_time = Order::by(count, time_of);
    let by_series =
        series.as_ref().map(|(_, series)| Order::by(count, |row| (series.labels()[row], time_of(row))));
    let order = by_series.as_ref().unwrap_or(&by_time);
    let memories =
        Vec::from_iter([&by_time].into_iter().chain(&by_series).flat_map(|order| memories(rows, order)));
    if memories.is_empty() {
        return Ok(Vec::new());
    }

    // In a panel, whatever is constant within its periods follows a pattern.
    let mut keys = Key::all(rows.table, order);
    keys.retain(|key| !is_panel || own.iter().any(|own| own.name == key.column.name));
    let keys = proven(rows, order, keys);
    let sorted_target = times.is_none().then(|| nearly_sorted_target(rows)).flatten();
    let sorted_by =
        keys.iter().filter(|key| !is_panel && key.is_a_slow_measurement()).map(|key| &key.column.codes);
    let mut inflations = inflations(
        rows,
        &memories,
        is_panel.then_some(&periods),
        &Vec::from_iter(sorted_by.chain(&sorted_target)),
    );
    let categories =
        own.iter().copied().filter(|_| periods.count() < FEWEST_PERIODS).chain(series.and_then(|it| it.0));
    categories
        .chain(keys.iter().map(|key| key.column))
        .for_each(|column| rows.exempt(column, &mut inflations));

    let is_inflated = |feature: usize| inflations[feature].is_some();
    retests(&inflations, || match is_panel && by_series.is_none() {
        true => of_panel(rows, &periods, is_inflated),
        false => {
            let p_values =
                whitened(rows, |values| order.of(values), &order.of(periods.labels()), is_inflated);
            Ok(p_values.unwrap_or(vec![1.0; inflations.len()]))
        }
    })
}

/// Those of the targets that have any memory in this order.
fn memories<'a>(rows: &Rows, order: &'a Order) -> Vec<(&'a Order, Memory)> {
    const FAINT: f64 = 0.25;
    let matters = |memory: &Memory| match memory.p_value() {
        ..MEMORY_LEVEL => true,
        // A column that is nearly all trend shows a faint one in the target as well as any test can.
        ..FAINT => gives_a_column_memory(rows.table, order),
        _ => false,
    };
    let memories = rows.targets_and_errors().filter_map(|target| Memory::of(&order.of(target)));
    memories.filter(matters).map(|memory| (order, memory)).collect()
}

/// Whether any of the first columns has memory beyond doubt.
fn gives_a_column_memory(table: &Table, order: &Order) -> bool {
    const MOST_COLUMNS: usize = 64;
    const MOST_ROWS: usize = 1024;
    table.tested.iter().filter(|column| column.codes.sparse().is_none()).take(MOST_COLUMNS).any(|column| {
        let codes = order.spaced(MOST_ROWS, column.codes.cells()).into_iter().map(f64::from).collect();
        Memory::of(&standardised(codes)).is_some_and(|memory| memory.p_value() < BEYOND_DOUBT)
    })
}

/// A faint memory of the target's may be chance. It counts only against a column that has a clear one, and that it
/// could get accepted.
fn inflation(of_target: &Memory, values: &[f64]) -> Option<f64> {
    let has_a_clear_one =
        || Memory::of(values).is_some_and(|it| it.p_value() < BEYOND_DOUBT && it.goes_with(of_target));
    of_target.inflation(values).filter(|_| of_target.p_value() < MEMORY_LEVEL || has_a_clear_one())
}

/// A column that is white but for the effects of what the rows are `sorted_by` has no memory of its own.
fn inflations(
    rows: &Rows,
    memories: &[(&Order, Memory)],
    periods: Option<&Grouping>,
    sorted_by: &[&Codes],
) -> Inflations {
    const OWN_MEMORY: f64 = 1e-3;
    let classes =
        rows.table.target().labels().map(|labels| Vec::from_iter(labels.iter().map(|&it| it as usize)));
    rows.inflations(|values| {
        // Classes often stand in a pattern, such as a case and its two controls.
        let left = classes.as_ref().map(|classes| centred(values.to_vec(), None, classes));
        let left = left.as_deref().unwrap_or(values);
        let by_memory = highest(memories.iter().map(|(order, memory)| inflation(memory, &order.of(left))));
        let is_white = || {
            let own = less_effects(sorted_by, left.to_vec());
            // What is left of one more trend is the rounding of its ranks.
            dot(&own, &own) > 0.01 * own.len() as f64
                && Memory::of(&memories[0].0.of(&own)).is_some_and(|it| it.p_value() > OWN_MEMORY)
        };
        let by_memory = by_memory.filter(|_| sorted_by.is_empty() || !is_white());
        let by_time = highest([by_memory, periods.and_then(|periods| rows.inflation_by(periods, values))])?;
        // The first test allowed for neither the periods nor undeclared subjects.
        let subjects =
            rows.subjects.as_ref().filter(|_| periods.is_some() && !rows.table.design().has_clusters());
        Some(
            by_time
                + subjects
                    .and_then(|subjects| rows.inflation_by(subjects, values))
                    .map_or(0.0, |it| it - 1.0),
        )
    })
}

/// The series of a panel that has too few of them to be subjects, such as five shops' daily sales. They are the strata,
/// or the values of a column.
fn series_in<'a>(rows: &Rows<'a>, periods: &Grouping) -> Option<(Option<&'a BinnedColumn>, Grouping)> {
    if periods.count() < FEWEST_PERIODS {
        return None;
    }
    let strata = Grouping::new(numbered(rows.table.observations().strata()));
    if PANEL_ROWS_A_TIME * strata.cells_with(periods) as f64 > rows.table.rows() as f64 {
        return Some((None, strata));
    }
    crossed_with(rows.table, periods, |_| true).map(|(column, series)| (Some(column), series))
}

/// A feature may show within periods, where they are strata, or in the series of the periods' means.
fn of_panel(
    rows: &Rows,
    periods: &Grouping,
    wanted: impl Fn(usize) -> bool + Sync,
) -> Result<Vec<f64>, Error> {
    let strata = numbered(rows.table.observations().strata().into_iter().zip(periods.labels()));
    // Where the strata are the subjects, each meets a period once, and the periods' levels must be covariates.
    let are_single = PANEL_ROWS_A_TIME * Grouping::new(strata.clone()).count() as f64 > strata.len() as f64;
    let as_codes: Option<Vec<u8>> = periods.labels().iter().map(|&it| it.try_into().ok()).collect();
    let levels = as_codes.filter(|_| are_single).map(|codes| Term::levels(&Codes::categorical(codes)));
    let within = rows.scanned(|design| {
        let design = match &levels {
            Some(levels) => design.with_covariates([levels.clone()])?,
            None => design.with_strata(&strata)?,
        };
        rows.subjects.iter().try_fold(design, |design, subjects| design.with_groups(subjects.labels()))
    })?;
    let between =
        whitened(rows, |values| periods.means(values), &Vec::from_iter(0..periods.count() as u32), wanted);
    let Some(between) = between else { return Ok(within) };
    // Each test's share of the error rate follows the column's variance, which says nothing of the target.
    let of_periods =
        |contrasts: Vec<Contrast>| periods.explained_share(&contrasts[0].values).clamp(0.05, 0.95);
    let shares = rows.by_column(|_| true, of_periods).into_iter().map(|shares| shares[0]);
    let either = |((within, between), share): ((f64, f64), f64)| {
        (within / (1.0 - share)).min(between / share).min(1.0)
    };
    Ok(within.into_iter().zip(between).zip(shares).map(either).collect())
}

/// Each feature's p-value once the targets and the columns are made into series, if those are long enough.
fn whitened(
    rows: &Rows,
    as_series: impl Fn(&[f64]) -> Vec<f64> + Sync,
    periods: &[u32],
    wanted: impl Fn(usize) -> bool + Sync,
) -> Option<Vec<f64>> {
    /// A column that passes at this level is no chance likeness, and may be taken out of the target.
    const SURE: f64 = 1e-4;
    let test_against = |targets: &[Vec<f64>]| {
        WhitenedTest::new(
            &Vec::from_iter(targets.iter().map(|target| standardised(as_series(target)))),
            periods,
        )
    };
    let p_value = |test: &WhitenedTest, contrasts: Vec<Contrast>| {
        test.p_value(&Vec::from_iter(contrasts.iter().map(|contrast| contrast.map(&as_series))))
    };
    // A weak column shows better against what the strong ones leave.
    let plain = test_against(&rows.targets)?;
    let mut targets = rows.targets.clone();
    for (target, strong) in rows.targets.iter().zip(&rows.strong) {
        let is_sure = |codes: &&Codes| p_value(&plain, column_contrasts(codes)) < SURE;
        let sure: Vec<&Codes> = strong.iter().copied().filter(is_sure).collect();
        targets.extend((!sure.is_empty()).then(|| less_effects(&sure, target.clone())));
    }
    let test = test_against(&targets)?;
    Some(rows.by_column(wanted, |contrasts| p_value(&test, contrasts)).into_iter().map(bonferroni).collect())
}

fn bonferroni(p_values: Vec<f64>) -> f64 {
    p_values.iter().map(|p_value| p_value * p_values.len() as f64).fold(1.0, f64::min)
}
