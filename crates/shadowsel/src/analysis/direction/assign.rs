use shadowsel_core::Codes;
use shadowsel_report::{Decision, Direction, Evidence, Results};
use shadowsel_resample::{Draw, Term};

use super::series::{Series, Subject};
use super::trend::{Profile, Trend};
use crate::analysis::anonymity::nameable_levels;
use crate::dataset::{Table, term_of_codes};

/// Rows give way when there are many columns and series, down to the fewest.
const MOST_CELLS: usize = 20_000_000;
const FEWEST_ROWS: usize = 10_000;
/// The second look is past a model of this many columns, for at most this many series. No more are held at once.
const MOST_MODELLED: usize = 10;
const MOST_SERIES: usize = 20;
const SEGMENTS: usize = 4;

/// A column's trend in the series that it tells most about.
#[derive(Clone, Copy)]
struct Finding {
    series: usize,
    trend: Trend,
}

/// Gives each accepted feature its direction. That of a set is its strongest column's, unless another disagrees.
pub(crate) fn add_directions(table: &Table, results: &mut Results) {
    let dependence = results.dependence.clone();
    let features = table.features.iter().zip(&mut results.features);
    let accepted: Vec<_> = features.filter(|(_, feature)| feature.decision == Decision::Accepted).collect();
    let columns: Vec<_> = accepted.iter().flat_map(|(set, _)| &table.tested[set.columns.clone()]).collect();
    if columns.is_empty() {
        return;
    }
    let draw =
        Draw::without_replacement((MOST_CELLS / columns.len() / Series::count(table)).max(FEWEST_ROWS));
    let draw =
        if table.classes().is_empty() || !table.roles.adjust.is_empty() { draw } else { draw.balanced() };
    let rows = table.design().clone().ungrouped().bag(draw, 0).rows().to_vec();
    let codes: Vec<Codes> = columns.iter().map(|column| column.codes.take(&rows)).collect();
    let as_ranks = table.has_heavy_tails();
    let mut remaining =
        table.outcomes.iter().flat_map(|it| Series::of(table, it, &rows, as_ranks)).peekable();
    let (mut series, mut subjects, mut trends) = (Vec::new(), Vec::new(), vec![Vec::new(); codes.len()]);
    while remaining.peek().is_some() {
        series = remaining.by_ref().take(MOST_SERIES).collect();
        subjects.extend(series.iter().map(|series| series.subject));
        trends.iter_mut().zip(trends_in(&codes, &series)).for_each(|(all, more)| all.extend(more));
    }
    let mut findings: Vec<Finding> = trends.iter().map(|trends| choose(trends, &subjects)).collect();

    // A dominant column hides the trends of weak ones, so those get a second look past the strongest.
    let (mut clear, mut hidden): (Vec<usize>, Vec<usize>) =
        (0..codes.len()).partition(|&it| findings[it].trend.is_clear());
    // Of a column that only a pair speaks for, the scan of residuals has had that look already.
    let of_columns =
        accepted.iter().flat_map(|(set, feature)| set.columns.clone().map(|_| &feature.found_by));
    let only_pairs: Vec<bool> =
        of_columns.map(|kinds| kinds.contains(&Evidence::Pair) && !kinds.iter().any(is_scan_alone)).collect();
    hidden.retain(|&column| !only_pairs[column]);
    if !clear.is_empty() && !hidden.is_empty() && subjects.len() <= MOST_SERIES {
        clear.sort_by(|&a, &b| findings[b].trend.strength.total_cmp(&findings[a].trend.strength));
        let term = |&column: &usize| term_of_codes(&codes[column], SEGMENTS);
        let terms: Vec<Term> = clear.iter().take(MOST_MODELLED).map(term).collect();
        series.iter_mut().for_each(|series| series.subtract(&terms));
        let again = trends_in(hidden.iter().map(|&column| &codes[column]), &series);
        hidden.iter().zip(again).for_each(|(&column, trends)| findings[column] = choose(&trends, &subjects));
    }

    let mut findings = findings.into_iter().zip(columns);
    for (set, feature) in accepted {
        let mut members: Vec<_> = findings.by_ref().take(set.columns.len()).collect();
        members.sort_by(|(a, _), (b, _)| b.trend.strength.total_cmp(&a.trend.strength));
        let (Finding { series: best, trend }, column) = members[0];
        let disagrees = |other: &Finding| {
            let is_directed = other.series == best && other.trend.direction != Direction::Neither;
            is_directed && (other.trend.direction != trend.direction || other.trend.level.is_some())
        };
        let is_mixed = members.iter().any(|(other, _)| members.len() > 1 && disagrees(other));
        let level =
            trend.level.filter(|&code| nameable_levels(table, &dependence, column)[usize::from(code)]);
        let level = level.and_then(|code| column.bins.level(code));
        let is_unnamed = trend.level.is_some() && level.is_none();
        feature.direction = Some(if is_mixed || is_unnamed { Direction::Neither } else { trend.direction });
        feature.level = level.filter(|_| !is_mixed).map(str::to_owned);
        if trend.is_clear() {
            let Subject { target, class } = subjects[best];
            let classes = table.targets[target].response.classes();
            // Without a direction, it tells as much of the one of two classes as of the other.
            let class = class.filter(|_| classes.len() > 2 || feature.direction != Some(Direction::Neither));
            feature.marks = class.map(|(class, _)| classes[class].clone());
            feature.target = (table.targets.len() > 1).then(|| table.roles.target(target).clone());
        } else if table.targets.len() > 1 {
            feature.target = Some(table.roles.target(most_important(&feature.target_importance)).clone());
        }
    }
}

fn is_scan_alone(kind: &Evidence) -> bool {
    matches!(kind, Evidence::Alone | Evidence::Residual)
}

fn most_important(scores: &[f64]) -> usize {
    (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0)
}

/// Each column's trend in each series.
fn trends_in<'a>(columns: impl IntoIterator<Item = &'a Codes>, series: &[Series]) -> Vec<Vec<Trend>> {
    let values: Vec<Vec<f64>> = series.iter().map(Series::weighted).collect();
    let of_column = |codes: &Codes| {
        let mut trends = Vec::new();
        for alike in series.chunk_by(|a, b| a.strata == b.strata) {
            let profile = Profile::new(codes, &alike[0].strata);
            trends.extend(values[trends.len()..][..alike.len()].iter().map(|values| profile.trend(values)));
        }
        trends
    };
    columns.into_iter().map(of_column).collect()
}

/// A marker of a small class tells nearly as much of a large one, which it is absent from. So among the classes
/// that come close to the strongest, the one that differs most from all others gets the credit.
fn choose(trends: &[Trend], subjects: &[Subject]) -> Finding {
    const CLOSE: f64 = 0.8;
    let findings: Vec<Finding> =
        trends.iter().zip(0..).map(|(&trend, series)| Finding { series, trend }).collect();
    let strongest = findings.iter().max_by(|a, b| a.trend.strength.total_cmp(&b.trend.strength));
    let strongest = *strongest.expect("there is a series");
    let is_close = |it: &&Finding| {
        subjects[it.series].target == subjects[strongest.series].target
            && it.trend.strength >= CLOSE * strongest.trend.strength
    };
    // The size of the shift, whatever the number of rows that show it.
    let shift = |it: &&Finding| {
        it.trend.strength / subjects[it.series].class.map_or(1.0, |(_, share)| (share * (1.0 - share)).sqrt())
    };
    *findings.iter().filter(is_close).max_by(|a, b| shift(a).total_cmp(&shift(b))).unwrap_or(&strongest)
}
