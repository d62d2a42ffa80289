//! From a result's accepted features to its short list.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use shadowsel_report::{Minimal, MinimalStep, Results};

use super::curve::{Curve, Point};
use super::elimination::{Elimination, eliminate, lengths};
use super::own_judge::OwnJudge;
use crate::analysis::correlated::without_copies;
use crate::analysis::validation::{Folds, HeldOut, OwnValidation, Reselect, model_columns};
use crate::dataset::Table;
use crate::options::Plan;
use crate::threads::{Cancellation, cancellable};
use crate::{BinnedColumn, Data, Error, Observer, ScoreChoice};

pub(crate) fn short_list(
    (data, plan): (&Data, &Plan),
    results: &Results,
    (select, own_judge, own): (Reselect, Option<OwnJudge>, &OwnValidation),
    observer: &dyn Observer,
) -> Result<Minimal, Error> {
    let (table, accepted) = (&*data.table, results.accepted_names());
    let features = cancellable(plan.threads, observer, |_| without_copies(table, &accepted))?;
    let lengths = lengths(features.len(), plan.top);
    let folds_of = |as_ranks| Folds::with_own(data, (plan.score, own), plan.rule.seed(), as_ranks);
    let folds = folds_of(false)?;
    let mut candidates = folds.select_in_each(table, (select, features.len()), plan.threads)?;
    candidates.push(features);
    // A few wild values would decide the order, so it is found on the target's ranks, and then scored afresh.
    let ranks = table.has_heavy_tails().then(|| folds_of(true));
    let is_rescored = own_judge.is_some() || ranks.is_some();
    let fits = lengths.len() * (folds.count() + 1 + if is_rescored { folds.count() } else { 0 });
    let progress = Progress { fitted: AtomicUsize::new(0), total: fits };
    let (search, observer) =
        (Search { table, candidates, lengths, progress: &progress }, &progress.of(observer));

    let (mut folds, mut ranks) = (folds, ranks.transpose()?);
    let ordering = ranks.as_mut().unwrap_or(&mut folds);
    let (ranking, by_fold, first) = cancellable(plan.threads, observer, |stop| search.order(ordering, stop))?;
    let enough_for_order = first.enough();
    let curve = match own_judge {
        // The estimator stays on the caller's thread, where its language hears Ctrl-C.
        Some(judge) => search.rescore(&folds, &by_fold, |fold, columns| match observer.is_cancelled() {
            true => Err(Error::Cancelled),
            false => judge.predict(&folds, fold, columns),
        })?,
        None if is_rescored => cancellable(plan.threads, observer, |stop| {
            folds.choose_judge(&search.columns()?, stop)?;
            search.rescore(&folds, &by_fold, |fold, columns| {
                stop.check()?;
                Ok(folds.predict(fold, columns, &folds.fit(fold, columns)?))
            })
        })?,
        None => first,
    };
    let enough = if own_judge.is_some() { curve.enough() } else { curve.enough().max(enough_for_order) };
    let length = if plan.minimal { enough } else { ranking.len() }.min(plan.top.unwrap_or(usize::MAX));
    let mut minimal = describe(&curve, &ranking, length);
    minimal.score = own.score.as_ref().map_or_else(|| folds.score.to_string(), |(name, _)| name.clone());
    (minimal.top, minimal.judge) = (plan.top, own_judge.map(|judge| judge.own.name.clone()));
    Ok(minimal)
}

/// Features from the best down.
type Ranking<'a> = Vec<&'a str>;

struct Search<'a> {
    table: &'a Table,
    /// What each fold ranks, and then the accepted features that are no copies.
    candidates: Vec<Vec<&'a str>>,
    lengths: Vec<usize>,
    progress: &'a Progress,
}

impl<'a> Search<'a> {
    fn columns(&self) -> Result<Vec<Vec<&'a BinnedColumn>>, Error> {
        self.candidates.iter().map(|features| model_columns(self.table, features)).collect()
    }

    /// Ranks the features on all rows, and again on each fold's training rows. A fold's held-out rows thus have
    /// no say in the lists that they score, which would flatter the short ones.
    fn order(
        &self,
        folds: &mut Folds,
        cancellation: &Cancellation,
    ) -> Result<(Ranking<'a>, Vec<Ranking<'a>>, Curve), Error> {
        folds.choose_judge(&self.columns()?, cancellation)?;
        let (folds, kept) = (&*folds, model_columns(self.table, &[])?);
        let run = |fold: usize| {
            eliminate(self.table, (folds, fold), &self.candidates[fold], &self.lengths, || {
                self.progress.count_fit();
                cancellation.check()
            })
        };
        // The run on all rows takes longest, so it starts first.
        let numbers = (0..folds.count() + 1).into_par_iter().rev().with_max_len(1);
        let mut runs: Vec<Elimination> = numbers.map(run).collect::<Result<_, _>>()?;
        let whole = runs.remove(0);
        runs.reverse();
        let at_length = |index: usize| runs.iter().map(|run| run.held_out[index].clone()).collect();
        let by_length = (0..self.lengths.len()).map(at_length).collect();
        let curve = self.curve(folds, &folds.held_out(|_| &kept, cancellation)?, by_length);
        Ok((whole.ranking, runs.into_iter().map(|run| run.ranking).collect(), curve))
    }

    /// The curve of each fold's ranking under another judge.
    fn rescore(
        &self,
        folds: &Folds,
        rankings: &[Ranking],
        predict: impl Fn(usize, &[&BinnedColumn]) -> Result<HeldOut, Error>,
    ) -> Result<Curve, Error> {
        let with = |fold, features: &[&str]| predict(fold, &model_columns(self.table, features)?);
        let at_length = |&length: &usize| {
            let in_fold = |(fold, ranking): (usize, &Ranking)| {
                self.progress.count_fit();
                with(fold, &ranking[..length])
            };
            rankings.iter().enumerate().map(in_fold).collect()
        };
        let by_length: Vec<Vec<HeldOut>> = self.lengths.iter().map(at_length).collect::<Result<_, _>>()?;
        let none: Vec<HeldOut> = (0..folds.count()).map(|fold| with(fold, &[])).collect::<Result<_, _>>()?;
        Ok(self.curve(folds, &none, by_length))
    }

    fn curve(&self, folds: &Folds, none: &[HeldOut], by_length: Vec<Vec<HeldOut>>) -> Curve {
        let familiar = ScoreChoice::familiar(self.table);
        let point =
            |(&length, held_out): (&usize, Vec<HeldOut>)| Point::new(folds, familiar, length, &held_out);
        Curve {
            sign: folds.sign(),
            baseline: folds.main_score(none).0,
            all_accepted: folds.main_score(by_length.first().map_or(none, Vec::as_slice)).0,
            points: self.lengths.iter().zip(by_length).map(point).collect(),
        }
    }
}

fn describe(curve: &Curve, ranking: &[&str], length: usize) -> Minimal {
    let point_at = |length: usize| curve.points.iter().find(|point| point.length == length);
    let step = |(name, length): (&&str, usize)| {
        let mut step = MinimalStep::default();
        step.feature = (*name).to_owned();
        step.score = point_at(length).map_or(f64::NAN, |point| point.score);
        step.standard_error = point_at(length).and_then(|point| point.standard_error);
        step
    };
    let mut minimal = Minimal::default();
    minimal.steps = ranking.iter().zip(1..).map(step).collect();
    minimal.further_steps = minimal.steps.split_off(length);
    (minimal.all_accepted, minimal.baseline) =
        (curve.all_accepted, Some(curve.baseline).filter(|it| it.is_finite()));
    minimal.familiar_score = point_at(length).map(|point| point.familiar).filter(|score| score.is_finite());
    minimal
}

/// The fits that any thread has done.
struct Progress {
    fitted: AtomicUsize,
    total: usize,
}

impl Progress {
    fn count_fit(&self) {
        self.fitted.fetch_add(1, Ordering::Relaxed);
    }

    /// An observer that is told the count whenever it is asked whether to stop, which is on its own thread.
    fn of<'a>(&'a self, observer: &'a dyn Observer) -> impl Observer + 'a {
        struct Told<'a>(&'a Progress, &'a dyn Observer);
        impl Observer for Told<'_> {
            fn is_cancelled(&self) -> bool {
                self.1.short_list_progress(self.0.fitted.load(Ordering::Relaxed), self.0.total);
                self.1.is_cancelled()
            }
        }
        Told(self, observer)
    }
}
