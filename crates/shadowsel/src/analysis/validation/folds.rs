//! Scores sets of columns, all on the same folds.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use shadowsel_core::{Fitted, derive_seed};
use shadowsel_report::Task;
use shadowsel_resample::{Draw, Fold};

use super::division::Division;
use super::encodings::Encodings;
use super::held_out::{FoldedTarget, HeldOut};
use super::judge::Judge;
use super::model::RowSample;
use super::own::{OwnScore, OwnValidation};
use crate::analysis::correlated::without_copies;
use crate::dataset::{Observations, Table};
use crate::strata::{centred, has_small_strata};
use crate::threads::{Cancellation, cancellable};
use crate::{BinnedColumn, Data, Error, Results, ScoreChoice};

/// A wide table is judged on fewer rows, so that a fit holds about this many cells, but never on fewer than `FEWEST_ROWS`.
const MOST_CELLS: usize = 40_000_000;
const FEWEST_ROWS: usize = 1000;

/// Runs the selection again on these ascending rows of the table. It gives `None` if they are too few or too alike.
pub(crate) type Reselect<'a> = &'a dyn Fn(&[u32]) -> Result<Option<Results>, Error>;

/// The most rows that a score or a chart rests on, and the trees of its forest.
pub(crate) const MOST_ROWS: usize = 20_000;
pub(crate) const TREES: usize = 100;

pub(crate) struct Folds {
    pub score: ScoreChoice,
    /// Whether each fold lies after its training rows.
    pub is_forward: bool,
    judge: Judge,
    encodings: Encodings,
    /// The user's score, and the user's number of each of the rows that are used.
    own_score: Option<(Arc<OwnScore>, Vec<u32>)>,
    /// For each fold, all the rows of the table that it may learn from. A long table has more than its models use.
    visible: Vec<Vec<u32>>,
    /// The table's rows that are used. The folds number them by their indices here.
    rows: Vec<u32>,
    folds: Vec<Fold>,
    targets: Vec<FoldedTarget>,
    /// For each target, the training rows of each fold, and then all the rows that are used.
    samples: Vec<Vec<RowSample>>,
    seed: u64,
}

impl Folds {
    pub fn new(data: &Data, score: Option<ScoreChoice>, seed: u64) -> Result<Self, Error> {
        Self::with_own(data, (score, &OwnValidation::default()), seed, false)
    }

    /// `as_ranks` puts ranks in place of the targets' numbers, in the same folds.
    pub fn with_own(
        data: &Data,
        (score, own): (Option<ScoreChoice>, &OwnValidation),
        seed: u64,
        as_ranks: bool,
    ) -> Result<Self, Error> {
        let table = &*data.table;
        let score = ScoreChoice::among(score, table.scores())?;
        let targets: Vec<Observations> =
            table.targets.iter().map(|it| modelled(it, as_ranks)).collect::<Result<_, _>>()?;
        let rows = (MOST_CELLS / varying_columns(table).max(1)).clamp(FEWEST_ROWS, MOST_ROWS);
        // Rows that suit one target's classes would be a biased sample for another.
        let draw = Draw::without_replacement(rows);
        let draw = if table.targets.len() == 1 { draw.balanced() } else { draw };
        let RowSample { rows, design, .. } =
            RowSample::draw(table.observations(), draw, derive_seed(seed, 0));
        let Division { folds, mut visible, is_forward } = match &own.folds {
            Some(folds) => Division::given(data, &rows, folds)?,
            None => Division::drawn(table, (&rows, &design), derive_seed(seed, 1))?,
        };
        visible.push((0..table.rows() as u32).collect());
        let samples_of = |all: &Observations| {
            let whole = RowSample::of(all, rows.clone());
            let mut samples: Vec<RowSample> = folds.iter().map(|fold| whole.take(fold.train())).collect();
            samples.push(whole);
            samples
        };
        Ok(Self {
            score,
            is_forward,
            judge: Judge::Forest { trees: TREES },
            encodings: Encodings::new(table, &visible),
            own_score: own
                .score
                .as_ref()
                .filter(|_| !as_ranks)
                .map(|(_, it)| (Arc::clone(it), data.given_rows(&rows))),
            targets: targets.iter().map(|all| FoldedTarget::new(all, &rows)).collect(),
            samples: targets.iter().map(samples_of).collect(),
            visible,
            rows,
            folds,
            seed: derive_seed(seed, 2),
        })
    }

    /// Takes the judge that scores best with each fold's columns, and returns its predictions.
    pub fn choose_judge(
        &mut self,
        columns: &[Vec<&BinnedColumn>],
        cancellation: &Cancellation,
    ) -> Result<Vec<HeldOut>, Error> {
        let outputs = self.training(0).map(|training| training.target.outputs()).max().unwrap_or(1);
        let mut best: Option<(f64, Judge, Vec<HeldOut>)> = None;
        for &judge in Judge::candidates(outputs) {
            self.judge = judge;
            let held_out = self.held_out(|fold| &columns[fold], cancellation)?;
            let merit = self.sign() * self.main_score(&held_out).0;
            if best.as_ref().is_none_or(|(best, ..)| merit > *best) {
                best = Some((merit, judge, held_out));
            }
        }
        let (_, judge, held_out) = best.expect("every target has a judge");
        self.judge = judge;
        Ok(held_out)
    }

    /// The number of folds. As the number of a fold, it stands for all the rows, with none held out.
    pub fn count(&self) -> usize {
        self.folds.len()
    }

    /// A fold's training rows, for each target.
    pub fn training(&self, fold: usize) -> impl Iterator<Item = &RowSample> {
        self.samples.iter().map(move |samples| &samples[fold])
    }

    /// Each fold's training rows, by their numbers in the table.
    pub fn training_rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.samples[0][..self.count()].iter().map(|sample| &sample.rows[..])
    }

    /// For each fold, the `count` features that come first in a selection on its own rows. A fold has fewer rows and may
    /// accept fewer, so its list is filled up. Copies come last.
    pub fn select_in_each<'a>(
        &self,
        table: &'a Table,
        (select, count): (Reselect, usize),
        threads: Option<usize>,
    ) -> Result<Vec<Vec<&'a str>>, Error> {
        let of_fold = |fold: usize| {
            let selection = if count == 0 { None } else { select(self.visible[fold].as_slice())? };
            let known: HashSet<&str> = table.features.iter().map(|it| it.name.as_str()).collect();
            let mut names: Vec<&str> = match &selection {
                Some(results) => results
                    .best_first()
                    .iter()
                    .filter_map(|it| known.get(it.name.as_str()).copied())
                    .collect(),
                None => table.features.iter().map(|it| it.name.as_str()).collect(),
            };
            names.truncate(2 * count);
            let mut list = cancellable(threads, &(), |_| without_copies(table, &names))?;
            list.extend(Vec::from_iter(names.into_iter().filter(|name| !list.contains(name))));
            list.truncate(count);
            Ok(list)
        };
        (0..self.count()).map(of_fold).collect()
    }

    /// A fold's held-out rows, by their numbers in the table.
    pub fn test_rows(&self, fold: usize) -> Vec<u32> {
        let indices = self.folds.get(fold).map_or(&[][..], Fold::test);
        indices.iter().map(|&index| self.rows[index as usize]).collect()
    }

    pub fn seed(&self, fold: usize) -> u64 {
        derive_seed(self.seed, fold as u64)
    }

    /// A model of each target on a fold's training rows.
    pub fn fit(&self, fold: usize, columns: &[&BinnedColumn]) -> Result<Vec<Fitted>, Error> {
        // The models of all rows choose the list that the user gets, and no other fold evens out their luck.
        let judge = if fold == self.count() { self.judge.steadier() } else { self.judge };
        let columns = self.encoded(fold, columns);
        self.training(fold).map(|training| judge.fit(training, &columns, self.seed(fold))).collect()
    }

    /// What those models read: the columns in their order, and perhaps one more.
    pub fn encoded<'a>(&'a self, fold: usize, columns: &[&'a BinnedColumn]) -> Vec<&'a BinnedColumn> {
        self.encodings.of(fold, columns)
    }

    /// What those models make of the fold's held-out rows.
    pub fn predict(&self, fold: usize, columns: &[&BinnedColumn], models: &[Fitted]) -> HeldOut {
        let (rows, columns) = (self.test_rows(fold), self.encoded(fold, columns));
        let predict = |(training, model)| self.judge.predict(training, model, &columns, &rows);
        HeldOut(self.training(fold).zip(models).map(predict).collect())
    }

    /// Each fold's predictions, by a model of its own columns.
    pub fn held_out<'a>(
        &self,
        columns_of: impl Fn(usize) -> &'a [&'a BinnedColumn] + Sync,
        cancellation: &Cancellation,
    ) -> Result<Vec<HeldOut>, Error> {
        let of_fold = |fold| {
            cancellation.check()?;
            Ok(self.predict(fold, columns_of(fold), &self.fit(fold, columns_of(fold))?))
        };
        (0..self.count()).into_par_iter().with_max_len(1).map(of_fold).collect()
    }

    pub fn evaluate(&self, columns: &[&BinnedColumn], cancellation: &Cancellation) -> Result<f64, Error> {
        Ok(self.score_of(self.score, &self.held_out(|_| columns, cancellation)?))
    }

    /// The score of all folds' predictions together, which exists even if a fold lacks a class. But a score that
    /// compares rows does so within a fold, since each fold's model has a level of its own.
    pub fn score_of(&self, score: ScoreChoice, held_out: &[HeldOut]) -> f64 {
        let compares_rows = matches!(score, ScoreChoice::Auc | ScoreChoice::Concordance);
        let within = compares_rows.then(|| mean_and_error(self.by_fold(score, held_out)).0);
        within
            .filter(|mean| mean.is_finite())
            .unwrap_or_else(|| self.mean_score(score, &self.folds, held_out))
    }

    /// The score that decides, and its standard error if two folds have one.
    pub fn main_score(&self, held_out: &[HeldOut]) -> (f64, Option<f64>) {
        let Some((own, given_rows)) = &self.own_score else {
            return (
                self.score_of(self.score, held_out),
                mean_and_error(self.by_fold(self.score, held_out)).1,
            );
        };
        mean_and_error(self.folds.iter().zip(held_out).map(|(fold, HeldOut(predictions))| {
            let (_, predictions, weights) =
                self.targets[0].tested([(fold.test(), &predictions[0][..])].into_iter());
            own(
                &Vec::from_iter(fold.test().iter().map(|&index| given_rows[index as usize])),
                &predictions,
                &weights,
            )
        }))
    }

    /// 1 if a higher main score is better, and otherwise −1.
    pub fn sign(&self) -> f64 {
        if self.own_score.is_some() { 1.0 } else { self.score.merit(1.0) }
    }

    /// By how much the first predictions beat the second on average, and the standard error of that.
    pub fn advantage(&self, score: ScoreChoice, [first, second]: [&[HeldOut]; 2]) -> (f64, Option<f64>) {
        mean_and_error(
            self.by_fold(score, first).zip(self.by_fold(score, second)).map(|(a, b)| score.merit(a - b)),
        )
    }

    fn by_fold(&self, score: ScoreChoice, held_out: &[HeldOut]) -> impl Iterator<Item = f64> {
        let folds = self.folds.chunks(1).zip(held_out.chunks(1));
        folds.map(move |(fold, held_out)| self.mean_score(score, fold, held_out))
    }

    fn mean_score(&self, score: ScoreChoice, folds: &[Fold], held_out: &[HeldOut]) -> f64 {
        let of_target = |(number, target): (usize, &FoldedTarget)| {
            target
                .score(score, folds.iter().zip(held_out).map(|(fold, all)| (fold.test(), &all.0[number][..])))
        };
        self.targets.iter().enumerate().map(of_target).sum::<f64>() / self.targets.len() as f64
    }
}

/// A number is predicted within small strata, whose levels no model could learn.
fn modelled(target: &Observations, as_ranks: bool) -> Result<Observations, Error> {
    let ranked = if as_ranks { target.response.ranked()? } else { None };
    let (mut response, strata) = (ranked.unwrap_or_else(|| target.response.clone()), target.strata());
    if response.task() == Task::Regression && has_small_strata(&strata) {
        let (values, weights) = (response.plain(None).values(0), target.weights.as_deref());
        let means =
            Vec::from_iter(values.iter().zip(centred(values.clone(), weights, &strata)).map(|(a, b)| a - b));
        response = response.less(0, &means, weights, &target.design)?;
    }
    Ok(Observations { response, ..target.clone() })
}

fn mean_and_error(scores: impl Iterator<Item = f64>) -> (f64, Option<f64>) {
    let scores: Vec<f64> = scores.filter(|score| score.is_finite()).collect();
    let (count, mean) = (scores.len() as f64, scores.iter().sum::<f64>() / scores.len() as f64);
    let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    (mean, (count > 1.0).then(|| (squares / (count - 1.0) / count).sqrt()))
}

pub(super) fn varying_columns(table: &Table) -> usize {
    table.columns().filter(|column| !column.codes.is_constant()).count()
}

/// The kept columns and those of these features, in the table's order. A model depends on the order of its
/// columns, and the same features must score the same wherever they are shown.
pub(crate) fn model_columns<'a>(table: &'a Table, features: &[&str]) -> Result<Vec<&'a BinnedColumn>, Error> {
    let wanted: HashSet<&str> = features.iter().copied().collect();
    let names = table.features.iter().map(|feature| feature.name.as_str());
    table.kept_and(&Vec::from_iter(names.filter(|name| wanted.contains(name))))
}
