use std::collections::HashMap;

use rayon::prelude::*;
use shadowsel_core::Codes;
use shadowsel_report::{Decision, Direction, Evidence, Feature, Results, Through};
use shadowsel_resample::{Draw, Term};

use super::effect::Measure;
use super::series::{Series, Subject};
use super::trend::{CLEAR, Profile, Trend};
use crate::BinnedColumn;
use crate::analysis::anonymity::nameable_levels;
use crate::dataset::{Table, term_of_codes};

/// Rows give way when there are many columns and series, down to the fewest.
const MOST_CELLS: usize = 20_000_000;
const FEWEST_ROWS: usize = 10_000;
/// The second look is past a model of this many columns, for at most this many series. No more are held at once.
const MOST_MODELLED: usize = 10;
const MOST_SERIES: usize = 20;
const SEGMENTS: usize = 4;

/// An accepted column in the rows that are looked at.
struct Seen<'a> {
    column: &'a BinnedColumn,
    codes: Codes,
    nameable: [bool; 256],
    /// Whether only a pair, a triple or the spread speaks for it. The scan of residuals has then had the second look already.
    has_no_trend: bool,
}

/// A column's trend in the series that it tells most about.
#[derive(Clone, Copy)]
struct Finding {
    series: usize,
    trend: Trend,
    /// Whether its values, and its being missing, tell of any series.
    tells: [bool; 2],
}

/// Gives each accepted feature its direction and effect. A set has its strongest column's, unless another disagrees.
pub(crate) fn add_directions(table: &Table, results: &mut Results) {
    let is_accepted = |feature: &Feature| feature.decision == Decision::Accepted;
    let accepted = table.features.iter().zip(&results.features).filter(|(_, feature)| is_accepted(feature));
    let columns: Vec<_> = accepted
        .flat_map(|(set, it)| table.tested[set.columns.clone()].iter().map(move |column| (column, it)))
        .collect();
    if columns.is_empty() {
        return;
    }
    let draw =
        Draw::without_replacement((MOST_CELLS / columns.len() / Series::count(table)).max(FEWEST_ROWS));
    let draw =
        if table.classes().is_empty() || !table.roles.adjust.is_empty() { draw } else { draw.balanced() };
    let rows = table.design().clone().ungrouped().bag(draw, 0).rows().to_vec();
    let is_scan_alone = |kind: &Evidence| matches!(kind, Evidence::Alone | Evidence::Residual);
    let seen: Vec<Seen> = (columns.into_par_iter())
        .map(|(column, Feature { found_by, .. })| Seen {
            column,
            codes: column.codes.take(&rows),
            nameable: nameable_levels(table, &results.dependence, column),
            has_no_trend: found_by.iter().any(|kind| *kind != Evidence::Model)
                && !found_by.iter().any(is_scan_alone),
        })
        .collect();
    let (findings, subjects) = find(table, &rows, &seen);

    let (mut members, mut measures) = (findings.into_iter().zip(&seen), HashMap::new());
    for (set, feature) in table.features.iter().zip(&mut results.features).filter(|(_, it)| is_accepted(it)) {
        let mut members: Vec<_> = members.by_ref().take(set.columns.len()).collect();
        members.sort_by(|(a, _), (b, _)| b.trend.strength.total_cmp(&a.trend.strength));
        let (Finding { series: best, mut trend, tells }, &Seen { column, has_no_trend, .. }) = members[0];
        let disagrees = |(other, _): &(Finding, _)| {
            let is_directed =
                other.series == best && other.tells[0] && other.trend.direction != Direction::Neither;
            is_directed && (other.trend.direction != trend.direction || other.trend.level.is_some())
        };
        feature.through = through(&column.codes, tells);
        let is_by_chance = has_no_trend && !trend.is_clear();
        if is_by_chance
            || feature.through == Some(Through::Missing)
            || (members.len() > 1 && members.iter().any(disagrees))
        {
            (trend.direction, trend.level) = (Direction::Neither, None);
        }
        feature.direction = Some(trend.direction);
        feature.level = trend.level.and_then(|code| column.bins.level(code)).map(str::to_owned);

        let most_important = most_important(&feature.target_importance).filter(|_| !trend.is_clear());
        let Subject { target, class, .. } = *subjects
            .iter()
            .find(|it| Some(it.target) == most_important && it.target != subjects[best].target)
            .unwrap_or(&subjects[best]);
        let (class, classes) = (class.map(|it| it.0), table.targets[target].response.classes());
        feature.target = (table.targets.len() > 1).then(|| table.roles.target(target).clone());
        // Without a direction, it tells as much of the one of two classes as of the other.
        let is_marker = trend.direction != Direction::Neither || (classes.len() > 2 && trend.is_clear());
        feature.marks = class.filter(|_| is_marker).map(|class| classes[class].clone());
        // Classes may be many, and each measure is as long as the table.
        measures.retain(|&key, _| key == (target, class) || classes.len() < MOST_SERIES);
        let measure =
            measures.entry((target, class)).or_insert_with(|| Measure::new(&table.targets[target], class));
        feature.effect = measure.effect(&column.codes, &trend, feature.through).map(|mut effect| {
            effect.class = class.map(|class| classes[class].clone());
            let squares = feature.is_found_only_by_spread().then(|| measure.of_squares());
            let variances = squares.and_then(|it| it.effect(&column.codes, &trend, None));
            effect.spread = variances.map(|it| [it.low.sqrt(), it.high.sqrt()]);
            effect
        });
        // Two levels always have a direction, but one that is not clear must not overrule their plain figures.
        if let Some(effect) =
            feature.effect.as_ref().filter(|_| trend.direction != Direction::Neither && !trend.is_clear())
        {
            feature.direction =
                Some(if effect.high > effect.low { Direction::Higher } else { Direction::Lower });
        }
    }
}

fn find(table: &Table, rows: &[u32], seen: &[Seen]) -> (Vec<Finding>, Vec<Subject>) {
    let as_ranks = table.has_heavy_tails();
    let orders = (0..table.targets.len()).filter_map(|target| Series::of_order(table, target, rows));
    let mut remaining =
        table.outcomes.iter().flat_map(|it| Series::of(table, it, rows, as_ranks)).chain(orders).peekable();
    let (mut series, mut subjects, mut trends) = (Vec::new(), Vec::new(), vec![Vec::new(); seen.len()]);
    while remaining.peek().is_some() {
        series = remaining.by_ref().take(MOST_SERIES).collect();
        subjects.extend(series.iter().map(|series| series.subject));
        trends.iter_mut().zip(trends_in(seen.par_iter(), &series)).for_each(|(all, more)| all.extend(more));
    }
    let orders = real_orders(table, &trends, &subjects);
    let mut findings: Vec<Finding> = trends.iter().map(|trends| choose(trends, &subjects, &orders)).collect();

    // A dominant column hides the trends of weak ones, so those get a second look past the strongest.
    let (mut clear, mut hidden): (Vec<usize>, Vec<usize>) =
        (0..seen.len()).partition(|&it| findings[it].trend.is_clear());
    hidden.retain(|&column| !seen[column].has_no_trend);
    if !clear.is_empty() && !hidden.is_empty() && subjects.len() <= MOST_SERIES {
        clear.sort_by(|&a, &b| findings[b].trend.strength.total_cmp(&findings[a].trend.strength));
        let term = |&column: &usize| term_of_codes(&seen[column].codes, SEGMENTS);
        let terms: Vec<Term> = clear.iter().take(MOST_MODELLED).map(term).collect();
        series.iter_mut().for_each(|series| series.subtract(&terms));
        let again = trends_in(hidden.par_iter().map(|&column| &seen[column]), &series);
        hidden
            .iter()
            .zip(again)
            .for_each(|(&column, trends)| findings[column] = choose(&trends, &subjects, &orders));
    }
    (findings, subjects)
}

fn through(codes: &Codes, tells: [bool; 2]) -> Option<Through> {
    let counts = codes.counts();
    let has_one_value = counts[1..].iter().filter(|&&rows| rows > 0).count() < 2;
    (counts[usize::from(Codes::MISSING)] > 0).then_some(match tells {
        _ if has_one_value => Through::Missing,
        [true, true] => Through::Both,
        [false, true] => Through::Missing,
        [_, false] => Through::Values,
    })
}

fn most_important(scores: &[f64]) -> Option<usize> {
    (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
}

/// Each column's trend in each series.
fn trends_in<'a>(
    columns: impl IndexedParallelIterator<Item = &'a Seen<'a>>,
    series: &[Series],
) -> Vec<Vec<Trend>> {
    let values: Vec<Vec<f64>> = series.iter().map(Series::weighted).collect();
    let of_column = |Seen { codes, nameable, .. }: &Seen| {
        let mut trends = Vec::new();
        for alike in series.chunk_by(|a, b| a.strata == b.strata) {
            let profile = Profile::new(codes, nameable, &alike[0].strata);
            trends.extend(values[trends.len()..][..alike.len()].iter().map(|values| profile.trend(values)));
        }
        trends
    };
    columns.map(of_column).collect()
}

/// The series of the orders that directions should follow. Classes may be numbered for no reason, so an order that
/// nobody declared must tell more, over all columns, than each column's best class does.
fn real_orders(table: &Table, trends: &[Vec<Trend>], subjects: &[Subject]) -> Vec<usize> {
    const SHARE_OF_THE_BEST_CLASS: f64 = 0.85;
    let is_real = |&order: &usize| {
        let target = subjects[order].target;
        let lead = |trends: &Vec<Trend>| {
            let classes = trends.iter().zip(subjects).filter(|(_, it)| it.target == target && !it.is_order);
            let best = classes.map(|(trend, _)| trend.strength).fold(0.0, f64::max);
            trends[order].strength.powi(2) - SHARE_OF_THE_BEST_CLASS * best.powi(2)
        };
        table.roles.orders.iter().any(|(name, _)| name == table.roles.target(target))
            || trends.iter().map(lead).sum::<f64>() >= 0.0
    };
    (0..subjects.len()).filter(|&series| subjects[series].is_order).filter(is_real).collect()
}

/// A marker of a small class tells nearly as much of a large one, which it is absent from. So among the classes
/// that come close to the strongest, the one that differs most from all others gets the credit.
fn choose(trends: &[Trend], subjects: &[Subject], orders: &[usize]) -> Finding {
    const CLOSE: f64 = 0.8;
    let needed = (CLEAR * CLEAR + 2.0 * (trends.len() as f64).ln()).sqrt();
    let tells = |series: usize| {
        let evidence: [fn(&Trend) -> f64; 2] = [|it| it.of_values, |it| it.of_missing];
        evidence.map(|of| of(&trends[series]) >= CLEAR || trends.iter().any(|it| of(it) >= needed))
    };
    let strength = |&series: &usize| trends[series].strength;
    let plain = || (0..trends.len()).filter(|&series| !subjects[series].is_order);
    let strongest = plain().max_by(|a, b| strength(a).total_cmp(&strength(b))).expect("there is a series");
    let is_sibling = |series: &usize| subjects[*series].target == subjects[strongest].target;
    // The size of the shift, whatever the number of rows that show it.
    let shift = |it: &usize| {
        strength(it) / subjects[*it].class.map_or(1.0, |(_, share)| (share * (1.0 - share)).sqrt())
    };
    let close = plain().filter(is_sibling).filter(|it| strength(it) >= CLOSE * strength(&strongest));
    let marked = close.max_by(|a, b| shift(a).total_cmp(&shift(b))).unwrap_or(strongest);
    let follows_order = |&order: &usize| {
        trends[order].is_clear() || trends[marked].of_values.max(trends[marked].of_missing) < needed
    };
    let series = orders.iter().copied().filter(is_sibling).find(follows_order).unwrap_or(marked);
    Finding { series, trend: trends[series], tells: tells(series) }
}
