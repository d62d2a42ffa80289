//! What a model loses without the columns that were not accepted.

use shadowsel_report::{Details, Results, Validation};

use crate::analysis::validation::{Folds, model_columns};
use crate::options::Options;
use crate::threads::Cancellation;
use crate::{Data, Error, ScoreChoice};

pub(super) fn add(
    details: &mut Details,
    data: &Data,
    results: &Results,
    cancellation: &Cancellation,
) -> Result<(), Error> {
    let table = &data.table;
    // One group cannot be divided into folds.
    if table.design().units() < 2 {
        return Ok(());
    }
    let Options { seed, score, .. } = Options::from_stored(&results.settings, &["seed", "score"])?;
    let mut folds = Folds::new(table, score, seed.unwrap_or(0))?;
    let selected = folds.choose_judge(&model_columns(table, &results.accepted_names())?, cancellation)?;
    let held_out = |features: &[&str]| {
        let columns = model_columns(table, features)?;
        folds.held_out(|_| &columns, cancellation)
    };
    let all = held_out(&Vec::from_iter(results.features.iter().map(|feature| feature.name.as_str())))?;
    let none = held_out(&[])?;
    let in_measure = |score: ScoreChoice, short_list: Option<f64>| {
        let mut scores = Validation::default();
        (scores.score, scores.higher_is_better) = (score.to_string(), score.higher_is_better());
        (scores.all, scores.selected) = (folds.score_of(score, &all), folds.score_of(score, &selected));
        (scores.folds, scores.short_list) = (folds.count(), short_list);
        scores.is_forward = folds.is_forward;
        scores.baseline = Some(folds.score_of(score, &none));
        Some(scores)
    };
    // The scores of a user's own judge, and those of stepwise selection, are of another model.
    let list = results.minimal.as_ref().filter(|list| list.judge.is_none() && list.baseline.is_some());
    details.validation =
        in_measure(folds.score, list.and_then(|list| list.steps.last()).map(|step| step.score));
    details.familiar_validation =
        in_measure(ScoreChoice::familiar(table), list.and_then(|list| list.familiar_score));
    Ok(())
}
