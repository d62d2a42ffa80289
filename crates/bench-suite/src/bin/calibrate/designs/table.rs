//! A table in which no column adds anything to the covariates and strata, though each follows those or the groups.

use std::collections::HashMap;

use anyhow::Result;
use shadowsel::forest::Random;
use shadowsel::{Column, Data, Labels, Role, Roles};
use shadowsel_bench_suite::{Dataset, normal};

use super::factors::Levels;
use super::rows::Rows;

/// `real` are the tables from which real columns come.
pub fn draw(levels: &Levels, real: &[Dataset], random: &mut Random) -> Result<Data> {
    let covariate_count = match levels.of("covariates") {
        "none" => 0,
        "five" => 5,
        _ => 1 + random.below(2),
    };
    let wanted_rows = levels.of("rows").parse()?;
    let (rows, mut covariates, mut columns) = if levels.of("columns") == "real" {
        let mut columns = real_columns(&real[random.below(real.len())], wanted_rows, random);
        let others = columns.split_off(covariate_count);
        (
            Rows::draw(others[0].len(), levels, random),
            columns,
            others.into_iter().map(Column::Numbers).collect(),
        )
    } else {
        let rows = Rows::draw(wanted_rows, levels, random);
        let covariates: Vec<Vec<f64>> =
            (0..covariate_count).map(|_| covariate(&rows, levels, random)).collect();
        let mut columns = followers(&rows, &covariates, random);
        if levels.of("columns") == "counted flags" {
            columns.retain(|column| numbers(column).iter().all(|value| [0.0, 1.0].contains(value)));
        }
        (rows, covariates, columns)
    };
    let mut roles = targets(&rows, &covariates, levels, random);
    covariates.iter_mut().for_each(|values| spoil(values, levels, random));

    let numbered = |labels: &[usize]| Column::Numbers(labels.iter().map(|&label| label as f64).collect());
    if levels.of("groups") != "none" {
        roles.give(Role::Groups, numbered(&rows.groups));
    }
    rows.strata.iter().for_each(|labels| roles.give(Role::Strata, numbered(labels)));
    if levels.of("weights") != "none" {
        let power = if levels.of("weights") == "heavy" { -0.55 } else { -0.2 };
        let weights = (0..rows.len()).map(|_| (1.0 - random.unit()).powf(power));
        roles.give(Role::Weights, Column::Numbers(weights.collect()));
    }
    let name = |index: usize| format!("x{index}");
    if levels.of("sets") == "some" {
        let set = |members: std::ops::Range<usize>| {
            (format!("from {}", members.start), members.map(name).collect())
        };
        roles.sets = [0..2, 1..6].map(set).into();
    }
    roles.adjust = (columns.len()..).take(covariates.len()).map(name).collect();
    for (index, values) in covariates.into_iter().enumerate() {
        let is_levels =
            levels.of("covariates") == "levels and flags" && levels.of("columns") != "real" && index == 0;
        columns.push(if is_levels { as_levels(values) } else { Column::Numbers(values) });
    }

    let mut order: Vec<u32> = (0..rows.len() as u32).collect();
    if levels.of("row order") == "shuffled" {
        random.shuffle(&mut order);
    }
    if levels.of("target") == "late entry" {
        enter_late(&mut roles, &columns, levels, &mut order);
    }
    if levels.of("columns") == "counted flags" {
        count_equal_rows(&mut roles, &columns, &mut order);
    }
    let mut names = (0..).map(|index| format!("role{index}"));
    let roles =
        roles.try_map(|_, column| anyhow::Ok((names.next().unwrap_or_default(), column.take(&order))))?;
    let builder = Data::with_roles(roles);
    let binner = builder.binner();
    let features =
        columns.iter().enumerate().map(|(index, it)| binner.feature(name(index), &it.take(&order)));
    Ok(builder.features(features).build()?)
}

fn numbers(column: &Column) -> Vec<f64> {
    match column {
        Column::Numbers(values) => values.clone(),
        Column::Categories(labels) => labels.codes().iter().map(|&code| code.into()).collect(),
        _ => unreachable!("designs have no other columns"),
    }
}

/// One column moves the entry, and the rows that ended before theirs are never seen.
fn enter_late(roles: &mut Roles<Column>, columns: &[Column], levels: &Levels, order: &mut Vec<u32>) {
    let location: f64 = levels.of("location").parse().unwrap_or_default();
    let entry = |value: f64| location + 0.4 * (1.0 + value.tanh());
    let entries = Vec::from_iter(standardised(numbers(&columns[2])).into_iter().map(entry));
    let times = numbers(roles.get(Role::Target).expect("there is a target"));
    order.retain(|&row| times[row as usize] > entries[row as usize]);
    roles.give(Role::Entry, Column::Numbers(entries));
}

/// Keeps the first of each set of equal rows, with their number.
fn count_equal_rows(roles: &mut Roles<Column>, columns: &[Column], order: &mut Vec<u32>) {
    let mut all = Vec::from_iter(columns.iter().map(numbers));
    all.extend(roles.columns.iter().map(|(_, column)| numbers(column)));
    let (mut firsts, mut counts) = (HashMap::new(), vec![0.0; all[0].len()]);
    order.retain(|&row| {
        let cells = Vec::from_iter(all.iter().map(|values| values[row as usize].to_bits()));
        let first = *firsts.entry(cells).or_insert(row);
        counts[first as usize] += 1.0;
        first == row
    });
    roles.give(Role::Counts, Column::Numbers(counts));
}

/// Complete rows of a real table, with its columns in a random order. The rows are sorted by the last, so that
/// whatever goes with that one clusters in the groups.
fn real_columns(table: &Dataset, most_rows: usize, random: &mut Random) -> Vec<Vec<f64>> {
    let mut columns: Vec<&Vec<f32>> = table.columns.iter().collect();
    random.shuffle(&mut columns);
    let mut rows: Vec<usize> =
        (0..table.rows()).filter(|&row| columns.iter().all(|it| !it[row].is_nan())).collect();
    let rows = random.choose(&mut rows, most_rows);
    rows.sort_by(|&a, &b| columns[columns.len() - 1][a].total_cmp(&columns[columns.len() - 1][b]));
    columns.iter().map(|column| rows.iter().map(|&row| f64::from(column[row])).collect()).collect()
}

fn covariate(rows: &Rows, levels: &Levels, random: &mut Random) -> Vec<f64> {
    let values = if random.unit() < 0.4 { Rows::by_label(&rows.groups, random) } else { rows.noise(random) };
    let steps = [1.0, 2.5][random.below(2)];
    let shaped = |(value, shift): (f64, f64)| match (levels.of("covariates"), value + 0.5 * shift) {
        ("skewed", value) => value.exp(),
        ("levels and flags", value) => (value.tanh() * steps).floor(),
        (_, value) => value,
    };
    values.into_iter().zip(rows.stratum_effects(random)).map(shaped).collect()
}

/// Spoils a covariate as it is recorded, after it has had its effects.
fn spoil(values: &mut [f64], levels: &Levels, random: &mut Random) {
    match levels.of("covariates") {
        "outlier" => values[random.below(values.len())] = 9999.0,
        "missing cells" => values.iter_mut().filter(|_| random.unit() < 0.1).for_each(|it| *it = f64::NAN),
        _ => {}
    }
}

fn followers(rows: &Rows, covariates: &[Vec<f64>], random: &mut Random) -> Vec<Column> {
    let mut columns =
        vec![Column::Numbers(rows.alternating()), Column::Numbers(rows.stratum_effects(random))];
    if let Some(first) = covariates.first() {
        columns.push(Column::Numbers(first.iter().map(|value| value.asinh()).collect()));
    }
    for index in 0..18 {
        let own = if index % 3 == 0 { Rows::by_label(&rows.groups, random) } else { rows.noise(random) };
        let known = effect(covariates, rows.len(), ["line", "curve", "product"][random.below(3)]);
        let [follows, shifts] = [(); 2].map(|()| [0.0, 0.7, 2.0][random.below(3)]);
        let strata = rows.stratum_effects(random);
        let values = standardised(
            (0..rows.len()).map(|it| own[it] + follows * known[it] + shifts * strata[it]).collect(),
        );
        let each = |shape: &dyn Fn(f64) -> f64| Vec::from_iter(values.iter().copied().map(shape));
        columns.push(match index / 3 {
            0 => Column::Numbers(each(&|value| f64::from(value > 0.0))),
            1 => Column::Numbers(each(&|value| f64::from(value > 2.0))),
            2 => as_levels(each(&|value| (2.0 * value).floor())),
            3 => Column::Numbers(each(&|value| if value < -1.0 { f64::NAN } else { value.exp() })),
            _ => Column::Numbers(values),
        });
    }
    columns
}

/// A function of the covariates, with a variance of 1. Without covariates it is 0.
fn effect(covariates: &[Vec<f64>], rows: usize, shape: &str) -> Vec<f64> {
    let scaled: Vec<Vec<f64>> = covariates.iter().cloned().map(standardised).collect();
    let of_row = |row: usize| {
        let values = || scaled.iter().map(|values| values[row]);
        match shape {
            "curve" => values().map(|value| value.tanh() + 0.5 * (2.0 * value).cos()).sum(),
            "step" => values().map(|value| f64::from(value > 0.3)).sum(),
            "product" => values().sum::<f64>() + values().take(2).map(f64::tanh).product::<f64>(),
            _ => values().sum::<f64>(),
        }
    };
    standardised((0..rows).map(of_row).collect())
}

fn targets(rows: &Rows, covariates: &[Vec<f64>], levels: &Levels, random: &mut Random) -> Roles<Column> {
    let slope = if levels.of("their effect") == "steep line" { 5.0 } else { 1.2 };
    let known = effect(covariates, rows.len(), levels.of("their effect"));
    let location: f64 = levels.of("location").parse().unwrap_or_default();
    // A target that is constant within groups would be constant within the strata that lie in them.
    let is_by_group =
        levels.of("within groups") == "constant target" && levels.of("strata") != "within groups";
    let latent = |random: &mut Random| {
        let noise = if is_by_group { Rows::by_label(&rows.groups, random) } else { rows.noise(random) };
        let strata = rows.stratum_effects(random);
        let error = |row: usize| match levels.of("errors") {
            "skewed" => 0.5 * noise[row].exp(),
            "growing" => noise[row] * (0.6 * known[row].tanh()).exp(),
            _ => noise[row],
        };
        standardised((0..rows.len()).map(|row| slope * known[row] + strata[row] + error(row)).collect())
    };
    let number = |values: Vec<f64>| {
        let is_logged = levels.of("errors") == "on a log scale";
        Column::Numbers(
            values.into_iter().map(|it| location + if is_logged { it.exp() } else { it }).collect(),
        )
    };
    let classes = |values: Vec<f64>, shares: &[f64]| {
        let mut sorted = values.clone();
        sorted.sort_by(f64::total_cmp);
        let class = |value: &f64| {
            shares.iter().filter(|&&it| *value >= sorted[(it * sorted.len() as f64) as usize]).count()
        };
        as_levels(values.iter().map(|value| location + class(value) as f64).collect())
    };
    let mut roles = Roles::default();
    let first = latent(random);
    let target = match levels.of("target") {
        "two classes" => classes(first, &[0.5]),
        "rare class" => classes(first, &[0.92]),
        "three classes" => classes(first, &[0.5, 0.85]),
        "seven grades" => {
            Column::Numbers(first.iter().map(|it| location + (1.5 * it).round().clamp(-3.0, 3.0)).collect())
        }
        "survival" | "late entry" => {
            let times = first.iter().map(|risk| [(-risk).exp(), (0.5 + normal(random)).exp()]);
            let (times, events) =
                times.map(|[end, exit]| (location + end.min(exit), f64::from(end <= exit))).unzip();
            roles.give(Role::Event, Column::Numbers(events));
            Column::Numbers(times)
        }
        _ => number(first),
    };
    roles.give(Role::Target, target);
    if levels.of("target") == "two targets" {
        roles.give(Role::Target, classes(latent(random), &[0.6]));
    }
    roles
}

fn as_levels(values: Vec<f64>) -> Column {
    Column::Categories(Labels::new(values.iter().map(|value| Some(format!("level {value}")))))
}

fn standardised(values: Vec<f64>) -> Vec<f64> {
    let rows = values.len() as f64;
    let mean = values.iter().sum::<f64>() / rows;
    let spread = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / rows).sqrt();
    values.into_iter().map(|value| if spread > 1e-9 { (value - mean) / spread } else { 0.0 }).collect()
}
