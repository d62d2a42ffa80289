//! The figures of the HTML report that need the data.

mod correlated;
mod effects;

use shadowsel_core::derive_seed;
use shadowsel_report::{Details, Task, Validation};
use shadowsel_resample::Draw;

use crate::cancel::cancellable;
use crate::finish::ranked_accepted;
use crate::{CrossValidation, Data, Error, Observer, Results};

/// Correlations and SHAP values are measured on this many rows at most.
const MOST_ROWS: usize = 2000;
/// Only this many of the most important features are compared and modelled.
const MOST_FEATURES: usize = 300;
/// No figure sums up fewer rows, so that none gives a row away.
const FEWEST_ROWS: usize = 10;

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
        let table = &*self.0;
        self.check_target(results)?;
        let with_kept = |names: Vec<&str>| {
            table.columns(&[names, results.kept.iter().map(String::as_str).collect()].concat())
        };
        let all = with_kept(results.features.iter().map(|feature| feature.name.as_str()).collect())?;
        let accepted = ranked_accepted(results);
        let selected = with_kept(accepted.clone())?;
        let leading = &accepted[..accepted.len().min(MOST_FEATURES)];
        let (modelled, leading) = (with_kept(leading.to_vec())?, table.columns(leading)?);

        let seed = results.settings.get("seed").and_then(|seed| seed.as_u64()).unwrap_or(0);
        let score =
            results.settings.get("score").and_then(|word| word.as_str()).map(str::parse).transpose()?;
        let validation = CrossValidation::new().score(score).seed(seed);
        // One group cannot be divided into folds.
        let judge = (table.design.units() > 1).then(|| validation.judge(self)).transpose()?;
        let draw = |rows| {
            table.design.clone().ungrouped().bag(Draw::without_replacement(rows), derive_seed(seed, 3))
        };

        cancellable(threads, observer, |cancellation| {
            let mut details = Details::default();
            details.correlated = Some(correlated::groups(&leading, draw(MOST_ROWS).rows()));
            details.correlation_rule = correlated::rule(accepted.len() > leading.len());
            if let Some(judge) = &judge {
                let mut scores = Validation::default();
                (scores.score, scores.higher_is_better) =
                    (judge.score.to_string(), judge.score.higher_is_better());
                scores.folds = judge.parts.len();
                scores.all = judge.evaluate(&all, cancellation)?;
                scores.selected = judge.evaluate(&selected, cancellation)?;
                details.validation = Some(scores);
            }
            cancellation.check()?;
            let rows = draw(effects::affordable_rows(table, modelled.len()).min(MOST_ROWS));
            details.effects = effects::measure(table, &modelled, leading.len(), rows.rows(), seed)?;
            Ok(details)
        })
    }

    fn check_target(&self, results: &Results) -> Result<(), Error> {
        let describe = |name: &str, has_classes| {
            format!("{name:?} as {}", if has_classes { "classes" } else { "a number" })
        };
        let given = describe(&self.0.roles.target, !self.classes().is_empty());
        let wanted = describe(&results.target, results.task == Task::Classification);
        if given == wanted {
            return Ok(());
        }
        Err(Error::Parameter { name: "the target", given, allowed: format!("the result's, {wanted}") })
    }
}
