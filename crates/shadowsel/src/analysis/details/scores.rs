//! What a model loses without the columns that were not accepted.

use shadowsel_report::{Details, Results, Validation};

use crate::analysis::validation::ranked_accepted;
use crate::options::Options;
use crate::threads::Cancellation;
use crate::{CrossValidation, Data, Error};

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
    let folds = CrossValidation::new().score(score).seed(seed.unwrap_or(0)).folds(data)?;
    let all: Vec<&str> = results.features.iter().map(|feature| feature.name.as_str()).collect();
    let mut scores = Validation::default();
    (scores.score, scores.higher_is_better) = (folds.score.to_string(), folds.score.higher_is_better());
    scores.folds = folds.training_rows().len();
    scores.all = folds.evaluate(&table.kept_and(&all)?, cancellation)?;
    scores.selected = folds.evaluate(&table.kept_and(&ranked_accepted(results))?, cancellation)?;
    details.validation = Some(scores);
    Ok(())
}
