use shadowsel_core::derive_seed;
use shadowsel_report::{Details, Task, Validation};
use shadowsel_resample::Draw;

use super::limits::{MOST_FEATURES, MOST_ROWS};
use super::{correlated, effects};
use crate::analysis::validation::ranked_accepted;
use crate::options::Options;
use crate::threads::cancellable;
use crate::{CrossValidation, Data, Error, Observer, Results};

impl Data {
    /// What the HTML report adds to a result, given the table: groups of correlated accepted features,
    /// cross-validated scores, and the binned SHAP values of the 100 most important.
    ///
    /// The result's own seed and score are used. No row can be recovered: a bin holds at least ten,
    /// and rare gaps and levels are left out. A cancelled call returns [`Error::Cancelled`].
    pub fn details(
        &self,
        results: &Results,
        threads: Option<usize>,
        observer: &dyn Observer,
    ) -> Result<Details, Error> {
        let table = &*self.table;
        self.check_target(results)?;
        let with_kept = |names: Vec<&str>| {
            let mut columns =
                table.named(&[names, results.kept.iter().map(String::as_str).collect()].concat())?;
            columns.retain(|column| !column.codes.is_constant());
            Ok::<_, Error>(columns)
        };
        let all = with_kept(results.features.iter().map(|feature| feature.name.as_str()).collect())?;
        let accepted = ranked_accepted(results);
        let selected = with_kept(accepted.clone())?;
        let leading = &accepted[..accepted.len().min(MOST_FEATURES)];
        let (modelled, leading) = (with_kept(leading.to_vec())?, table.named(leading)?);
        let described = leading.iter().filter(|column| !column.codes.is_constant()).count();

        let Options { seed, score, .. } = Options::from_stored(&results.settings, &["seed", "score"])?;
        let seed = seed.unwrap_or(0);
        let validation = CrossValidation::new().score(score).seed(seed);
        // One group cannot be divided into folds.
        let folds = (table.design().units() > 1).then(|| validation.folds(self)).transpose()?;
        let draw = |rows| {
            table.design().clone().ungrouped().bag(Draw::without_replacement(rows), derive_seed(seed, 3))
        };

        cancellable(threads, observer, |cancellation| {
            let mut details = Details::default();
            details.correlated = Some(correlated::groups(&leading, draw(MOST_ROWS).rows()));
            details.correlation_rule = correlated::rule(accepted.len() > leading.len());
            if let Some(folds) = &folds {
                let mut scores = Validation::default();
                (scores.score, scores.higher_is_better) =
                    (folds.score.to_string(), folds.score.higher_is_better());
                scores.folds = folds.parts.len();
                scores.all = folds.evaluate(&all, cancellation)?;
                scores.selected = folds.evaluate(&selected, cancellation)?;
                details.validation = Some(scores);
            }
            cancellation.check()?;
            let rows = draw(effects::affordable_rows(table, modelled.len()).min(MOST_ROWS));
            details.effects = effects::measure(table, &modelled, described, rows.rows(), seed)?;
            Ok(details)
        })
    }

    fn check_target(&self, results: &Results) -> Result<(), Error> {
        let describe = |name: &str, has_classes| {
            format!("{name:?} as {}", if has_classes { "classes" } else { "a number" })
        };
        let given = describe(&self.table.roles.target, !self.classes().is_empty());
        let wanted = describe(&results.target, results.task == Task::Classification);
        if given == wanted {
            return Ok(());
        }
        Err(Error::Parameter { name: "the target", given, allowed: format!("the result's, {wanted}") })
    }
}
