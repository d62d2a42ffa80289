//! Hands the accepted columns, the targets and the rows' structure to the search for signals.

use rayon::prelude::*;
use shadowsel_report::{Decision, Results, Signal};
use shadowsel_resample::Draw;
use shadowsel_signals::{MOST_SIGNALS, Outcome, Rows, Study, Variable};

use crate::Error;
use crate::dataset::{Observations, Table};
use crate::dependence::Structure;
use crate::options::Plan;
use crate::strata::has_small_strata;
use crate::threads::Cancellation;

const MOST_COLUMNS: usize = 1000;
/// Rows give way when there are many columns and outcomes, down to the fewest.
const MOST_CELLS: usize = 2_000_000;
const FEWEST_ROWS: usize = 5000;
const MOST_ROWS: usize = 50_000;
/// The largest classes get a model each.
const MOST_CLASSES: usize = 20;

pub(crate) fn add_signals(
    (table, structure): (&Table, &Structure),
    plan: &Plan,
    results: &mut Results,
    cancellation: &Cancellation,
) -> Result<(), Error> {
    let table = structure.table.as_ref().unwrap_or(table);
    let kept = table.kept_and(&[] as &[&str])?.len();
    let mut names = results.accepted_names();
    let leading = table.kept_and(&names)?.len();
    if leading == kept {
        results.signals = Some(Vec::new());
        return Ok(());
    }
    // A tentative column cannot lead, but it may be the true cause all the same.
    names.extend(results.with_decision(Decision::Tentative).map(|feature| feature.name.as_str()));
    let mut columns = table.kept_and(&names)?;
    let is_cut = columns.drain((kept + MOST_COLUMNS).min(columns.len())..).count() > 0;
    let outputs =
        table.targets.iter().map(|it| it.response.columns().outputs().min(MOST_CLASSES)).sum::<usize>();
    let draw =
        Draw::without_replacement((MOST_CELLS / columns.len() / outputs).clamp(FEWEST_ROWS, MOST_ROWS));
    let draw = if table.targets.len() == 1 { draw.balanced() } else { draw };
    let rows = table.design().clone().ungrouped().bag(draw, plan.rule.seed()).rows().to_vec();

    let variable = |column: &&crate::BinnedColumn| {
        Variable::new(&column.codes.take(&rows), |code| column.bins.value(code))
    };
    let variables: Vec<Variable> = columns.par_iter().map(variable).collect();
    let targets = Vec::from_iter(table.targets.iter().map(|target| target.take(&rows)));
    // Directions name a class wherever the classes' order tells little.
    let follows_order = results.with_decision(Decision::Accepted).all(|feature| feature.marks.is_none());
    let outcomes =
        targets.iter().map(|target| outcomes(target, follows_order)).collect::<Result<Vec<_>, _>>()?;
    let study = Study::new(
        &variables,
        outcomes.into_iter().flatten().collect(),
        described((table, structure), &rows),
    )
    .expect("a table's parts agree");

    let level = plan.rule.error_rate() / table.shape().columns as f64;
    let found = study
        .signals((&Vec::from_iter(0..kept), &Vec::from_iter(leading..columns.len())), level, &|| {
            cancellation.check().is_err()
        })
        .ok_or(Error::Cancelled)?;
    let limits = [
        (rows.len() < table.rows())
            .then(|| format!("Signals were sought in a random {} of the rows.", rows.len())),
        is_cut.then(|| format!("Signals were sought among the first {MOST_COLUMNS} columns.")),
        (found.len() >= MOST_SIGNALS)
            .then(|| "There may be more signals, since the search has a limit.".to_owned()),
    ];
    results.remarks.extend(limits.into_iter().flatten());
    let name = |&column: &usize| columns[column].name.clone();
    let signals = found
        .iter()
        .map(|it| Signal::new(name(&it.lead), it.stand_ins.iter().map(name).collect(), it.p_value));
    results.signals = Some(signals.collect());
    Ok(())
}

fn outcomes(target: &Observations, follows_order: bool) -> Result<Vec<Outcome<'_>>, Error> {
    let Observations { response, weights, design } = target;
    if response.events().is_some() {
        let at = move |log_risks: &[f64]| {
            response.less(0, log_risks, weights.as_deref(), design).expect("any risks will do").event_counts()
        };
        return Ok(vec![Outcome::Events(Box::new(at))]);
    }
    let Some(labels) = response.columns().labels() else {
        let ranked = if response.has_heavy_tails() { response.ranked()? } else { None };
        return Ok(vec![Outcome::Numbers(ranked.as_ref().unwrap_or(response).plain(None).values(0))]);
    };
    let scores = target.class_scores();
    let trend = scores
        .as_ref()
        .map(|scores| Outcome::Numbers(labels.iter().map(|&it| scores[it as usize]).collect()));
    let sizes = target.class_sizes();
    let mut classes = Vec::from_iter((0..sizes.len()).filter(|_| trend.is_none() || !follows_order));
    classes.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    classes.truncate(if sizes.len() == 2 { 1 } else { MOST_CLASSES });
    // A logistic model with an intercept for each of many small strata is biased, and a linear one is not.
    let is_linear = has_small_strata(&target.strata());
    let of_class = |class: usize| {
        let members = labels.iter().map(|&label| label as usize == class);
        if is_linear {
            Outcome::Numbers(members.map(f64::from).collect())
        } else {
            Outcome::Class(members.collect())
        }
    };
    Ok(trend.into_iter().chain(classes.into_iter().map(of_class)).collect())
}

/// These rows' structure, both declared and found.
fn described((table, structure): (&Table, &Structure), rows: &[u32]) -> Rows {
    let Observations { weights, design, .. } = table.observations();
    let taken = |labels: &Vec<u32>| Vec::from_iter(rows.iter().map(|&row| labels[row as usize]));
    let strata = table.observations().strata();
    let mut described =
        Rows::new(rows.len()).with_strata(rows.iter().map(|&row| strata[row as usize] as u32).collect());
    if let Some(weights) = weights {
        described = described.with_weights(&Vec::from_iter(rows.iter().map(|&row| weights[row as usize])));
    }
    let units = design.has_clusters().then(|| rows.iter().map(|&row| design.unit_of(row) as u32).collect());
    let described = units.into_iter().fold(described, Rows::with_groups);
    let described = structure.groups.iter().map(taken).fold(described, Rows::with_possible_groups);
    structure.orders.iter().map(taken).fold(described, |rows, times| rows.with_times(&times))
}
