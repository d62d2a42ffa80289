use shadowsel_core::Codes;
use shadowsel_report::{Decision, Direction, Results};
use shadowsel_resample::Draw;

use super::series::Series;
use super::trend::{Profile, Trend};
use crate::dataset::Table;
use crate::models::Term;

/// Rows give way when there are many columns and series, down to the fewest.
const MOST_CELLS: usize = 20_000_000;
const FEWEST_ROWS: usize = 10_000;
/// The second look is past a model of this many columns, for at most this many series.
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
    let features = table.features.iter().zip(&mut results.features);
    let accepted: Vec<_> = features.filter(|(_, feature)| feature.decision == Decision::Accepted).collect();
    let columns: Vec<_> = accepted.iter().flat_map(|(set, _)| &table.tested[set.columns.clone()]).collect();
    if columns.is_empty() {
        return;
    }
    let draw =
        Draw::without_replacement((MOST_CELLS / columns.len() / Series::count(table)).max(FEWEST_ROWS));
    let draw =
        if table.classes().is_empty() || !table.roles.covariates.is_empty() { draw } else { draw.balanced() };
    let rows = table.design().clone().ungrouped().bag(draw, 0).rows().to_vec();
    let codes: Vec<Codes> = columns.iter().map(|column| column.codes.take(&rows)).collect();
    let as_ranks = table.has_heavy_tails();
    let mut series: Vec<Series> =
        table.outcomes.iter().flat_map(|it| Series::of(table, it, &rows, as_ranks)).collect();
    let mut findings = find(&codes.iter().collect::<Vec<_>>(), &series);

    // A dominant column hides the trends of weak ones, so those get a second look past the strongest.
    let (mut clear, hidden): (Vec<usize>, Vec<usize>) =
        (0..codes.len()).partition(|&it| findings[it].trend.is_clear());
    if !clear.is_empty() && !hidden.is_empty() && series.len() <= MOST_SERIES {
        clear.sort_by(|&a, &b| findings[b].trend.strength.total_cmp(&findings[a].trend.strength));
        let term = |&column: &usize| Term::new(&codes[column], &columns[column].bins, SEGMENTS);
        let terms: Vec<Term> = clear.iter().take(MOST_MODELLED).map(term).collect();
        series.iter_mut().for_each(|series| series.subtract(&terms));
        let again = find(&hidden.iter().map(|&column| &codes[column]).collect::<Vec<_>>(), &series);
        hidden.into_iter().zip(again).for_each(|(column, finding)| findings[column] = finding);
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
        let level = trend.level.and_then(|code| column.bins.level(code));
        let is_unnamed = trend.level.is_some() && level.is_none();
        feature.direction = Some(if is_mixed || is_unnamed { Direction::Neither } else { trend.direction });
        feature.level = level.filter(|_| !is_mixed).map(str::to_owned);
        if trend.is_clear() {
            let Series { target, class, .. } = series[best];
            let classes = table.targets[target].response.classes();
            // Without a direction, it tells as much of the one of two classes as of the other.
            let class = class.filter(|_| classes.len() > 2 || feature.direction != Some(Direction::Neither));
            feature.marks = class.map(|(class, _)| classes[class].clone());
            feature.target = (table.targets.len() > 1).then(|| table.roles.targets[target].clone());
        } else if table.targets.len() > 1 {
            feature.target = Some(table.roles.targets[most_important(&feature.target_importance)].clone());
        }
    }
}

fn most_important(scores: &[f64]) -> usize {
    (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0)
}

fn find(columns: &[&Codes], series: &[Series]) -> Vec<Finding> {
    let values: Vec<Vec<f64>> = series.iter().map(Series::weighted).collect();
    let of_column = |codes: &&Codes| {
        let mut findings = Vec::new();
        for alike in series.chunk_by(|a, b| a.strata == b.strata) {
            let profile = Profile::new(codes, &alike[0].strata);
            let indices = findings.len()..findings.len() + alike.len();
            findings.extend(indices.map(|series| Finding { series, trend: profile.trend(&values[series]) }));
        }
        choose(&findings, series)
    };
    columns.iter().map(of_column).collect()
}

/// A marker of a small class tells nearly as much of a large one, which it is absent from. So among the classes
/// that come close to the strongest, the one that differs most from all others gets the credit.
fn choose(findings: &[Finding], series: &[Series]) -> Finding {
    const CLOSE: f64 = 0.8;
    let strongest = findings.iter().max_by(|a, b| a.trend.strength.total_cmp(&b.trend.strength));
    let strongest = *strongest.expect("there is a series");
    let is_close = |it: &&Finding| {
        series[it.series].target == series[strongest.series].target
            && it.trend.strength >= CLOSE * strongest.trend.strength
    };
    // The size of the shift, whatever the number of rows that show it.
    let shift = |it: &&Finding| {
        it.trend.strength / series[it.series].class.map_or(1.0, |(_, share)| (share * (1.0 - share)).sqrt())
    };
    *findings.iter().filter(is_close).max_by(|a, b| shift(a).total_cmp(&shift(b))).unwrap_or(&strongest)
}
