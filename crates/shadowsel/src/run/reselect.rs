//! The same selection on some of the rows, which is what makes a cross-validated score honest.

use serde_json::{Map, Value};
use shadowsel_report::Details;

use super::selector::Selector;
use crate::options::Options;
use crate::{Data, Error, Observer, Results};

impl Data {
    /// What the HTML report adds to a result, given the table: groups of correlated accepted features,
    /// cross-validated scores, and the binned SHAP values of the 1,000 most important.
    ///
    /// The selection is run again in each fold, with the result's settings. No row can be recovered: a bin holds at
    /// least ten, and rare missing values and levels are left out. A cancelled call returns [`Error::Cancelled`].
    pub fn details(
        &self,
        results: &Results,
        threads: Option<usize>,
        observer: &dyn Observer,
    ) -> Result<Details, Error> {
        self.details_by(
            &|rows| reselect(self, (results, threads), rows, observer),
            results,
            threads,
            observer,
        )
    }
}

/// The decisions on these rows of the effective table, unless they are too few. The built-in model stands in for a
/// user's own.
pub(super) fn reselect(
    data: &Data,
    (results, threads): (&Results, Option<usize>),
    rows: &[u32],
    observer: &dyn Observer,
) -> Result<Option<Results>, Error> {
    /// Hears no progress, since these trials are not the user's.
    struct Quiet<'a>(&'a dyn Observer);
    impl Observer for Quiet<'_> {
        fn is_cancelled(&self) -> bool {
            self.0.is_cancelled()
        }
    }
    let is_repeatable = |(key, _): &(&String, &Value)| {
        Options::names().any(|name| name == *key)
            && !["repeats", "signals", "minimal", "top", "score"].contains(&key.as_str())
            && Options::from_stored(&results.settings, &[key]).is_ok()
    };
    let settings: Map<String, Value> =
        results.settings.iter().filter(is_repeatable).map(|(key, it)| (key.clone(), it.clone())).collect();
    let Ok(part) = data.take(rows) else { return Ok(None) };
    let mut run = Selector::from_settings(settings)?.threads(threads).start(&part)?;
    run.advance(&Quiet(observer))?;
    if run.selection.is_done() { Ok(Some(run.decisions())) } else { Err(Error::Cancelled) }
}
