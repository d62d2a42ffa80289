//! What a model loses without the columns that were not accepted.

use shadowsel_report::{Details, Results, Validation};

use crate::analysis::correlated::without_copies;
use crate::analysis::validation::{Folds, HeldOut, Reselect, model_columns};
use crate::dataset::Table;
use crate::options::Options;
use crate::threads::{Cancellation, cancellable};
use crate::{BinnedColumn, Data, Error, ScoreChoice};

/// Folds, and the columns that a selection chose in each.
pub(super) struct Reselected<'a> {
    folds: Folds,
    columns: Vec<Vec<&'a BinnedColumn>>,
}

/// `None` for one group, which cannot be divided into folds.
pub(super) fn reselect<'a>(
    data: &'a Data,
    results: &Results,
    select: Reselect,
    threads: Option<usize>,
) -> Result<Option<Reselected<'a>>, Error> {
    let table = &*data.table;
    if table.design().units() < 2 {
        return Ok(None);
    }
    let Options { seed, score, .. } = Options::from_stored(&results.settings, &["seed", "score"])?;
    let folds = Folds::new(data, score, seed.unwrap_or(0))?;
    let count = cancellable(threads, &(), |_| without_copies(table, &results.accepted_names()))?.len();
    let lists = folds.select_in_each(table, (select, count), threads)?;
    let columns = lists.iter().map(|list| model_columns(table, list)).collect::<Result<_, _>>()?;
    Ok(Some(Reselected { folds, columns }))
}

pub(super) fn add(
    details: &mut Details,
    (table, results): (&Table, &Results),
    Reselected { mut folds, columns }: Reselected,
    cancellation: &Cancellation,
) -> Result<(), Error> {
    let selected = folds.choose_judge(&columns, cancellation)?;
    let held_out = |features: &[&str]| {
        let columns = model_columns(table, features)?;
        folds.held_out(|_| &columns, cancellation)
    };
    let all = held_out(&Vec::from_iter(results.features.iter().map(|feature| feature.name.as_str())))?;
    let none = held_out(&[])?;
    let has_accepted = !results.accepted_names().is_empty();
    let is_guessing = ![&all, &selected].iter().any(|it| beats(table, &folds, [it, &none], has_accepted));
    let in_measure = |score: ScoreChoice, short_list: Option<f64>| {
        let mut scores = Validation::default();
        (scores.score, scores.higher_is_better) = (score.to_string(), score.higher_is_better());
        (scores.all, scores.selected) = (folds.score_of(score, &all), folds.score_of(score, &selected));
        (scores.folds, scores.short_list) = (folds.count(), short_list);
        (scores.standard_error, scores.is_guessing) =
            (folds.advantage(score, [&selected, &all]).1, is_guessing);
        scores.is_forward = folds.is_forward;
        scores.baseline = Some(folds.score_of(score, &none));
        Some(scores)
    };
    // The scores of a user's own judge, and those of stepwise selection, are of another model.
    let list = results.minimal.as_ref().filter(|list| list.judge.is_none() && list.baseline.is_some());
    let list = list.filter(|list| list.score == folds.score.to_string());
    details.validation =
        in_measure(folds.score, list.and_then(|list| list.steps.last()).map(|step| step.score));
    details.familiar_validation =
        in_measure(ScoreChoice::familiar(table), list.and_then(|list| list.familiar_score));
    Ok(())
}

/// Whether a model does better than the baseline. Where the selection found nothing, that takes more proof: five folds
/// agree by chance too often.
fn beats(table: &Table, folds: &Folds, pair: [&[HeldOut]; 2], has_accepted: bool) -> bool {
    const STANDARD_ERRORS: f64 = 3.0;
    // By chance, a C-index strays from a half by about a third of this.
    let least_gap = table.event.as_ref().map_or(0.0, |event| (event.count as f64).sqrt().recip());
    let is_ahead = |score, is_sure: bool| match folds.advantage(score, pair) {
        (gap, Some(error)) if is_sure => gap > least_gap.max(STANDARD_ERRORS * error),
        (gap, error) => !is_sure && gap > error.unwrap_or(0.0),
    };
    let (strictest, familiar) = (table.scores()[0], ScoreChoice::familiar(table));
    match has_accepted {
        true => is_ahead(strictest, false) || is_ahead(familiar, false),
        false => is_ahead(strictest, true) && is_ahead(familiar, true),
    }
}
