//! What follows a selection: on request, its repeats on half-samples, its signals and a short list.

use super::reselect::reselect;
use super::state::Run;
use crate::analysis::{OwnJudge, add_signals, add_stability, short_list};
use crate::threads::cancellable;
use crate::{Error, Observer, Results};

impl Run {
    /// The results, with the stability, the signals and the short list if the options ask for
    /// them. Call it once [`advance`](Self::advance) is done. The observer hears each half-sample's trials in turn.
    ///
    /// If the selection is unfinished or the observer cancels, a warning says what is left out.
    pub fn finish(&self, observer: &dyn Observer) -> Result<Results, Error> {
        self.finish_by(|half| half.advance(observer), observer)
    }

    /// As [`finish`](Self::finish), with `advance` to run each half-sample.
    pub(crate) fn finish_by(
        &self,
        mut advance: impl FnMut(&mut Run) -> Result<(), Error>,
        observer: &dyn Observer,
    ) -> Result<Results, Error> {
        let (plan, mut accepted) = (&self.scorer.plan, Vec::new());
        while accepted.len() < plan.repeats && self.selection.is_done() && !observer.is_cancelled() {
            let mut half = Self::new(self.scorer.half_sample(accepted.len())?)?;
            advance(&mut half)?;
            if half.selection.is_done() {
                accepted.push(half.accepted());
            }
        }
        let mut results = self.results();
        let left_out = |what| format!("The run was interrupted, so {what} is left out.");
        if accepted.len() < plan.repeats {
            results.warnings.push(left_out("the stability over half-samples"));
        } else if !accepted.is_empty() {
            add_stability(&mut results, &accepted);
        }
        let table = &*self.scorer.data.table;
        if plan.signals {
            let structure = &self.examination().structure;
            let found = match self.selection.is_done() {
                true => cancellable(plan.threads, observer, |stop| {
                    add_signals((table, structure), plan, &mut results, stop)
                }),
                false => Err(Error::Cancelled),
            };
            match found {
                Err(Error::Cancelled) => results.warnings.push(left_out("the search for signals")),
                other => other?,
            }
        }
        if plan.minimal || plan.top.is_some() {
            let judge = self.judge.as_ref().map(|own| OwnJudge { own, data: &self.scorer.data });
            let minimal = match self.selection.is_done() {
                true => {
                    let select =
                        |rows: &[u32]| reselect(&self.scorer.data, (&results, plan.threads), rows, observer);
                    short_list(
                        (&self.scorer.data, plan),
                        &results,
                        (&select, judge, &self.validation),
                        observer,
                    )
                }
                false => Err(Error::Cancelled),
            };
            match minimal {
                Err(Error::Cancelled) => results.warnings.push(left_out("the minimal subset")),
                minimal => results.minimal = Some(minimal?),
            }
        }
        Ok(results)
    }
}
