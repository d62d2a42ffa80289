//! Scores sets of columns, all on the same folds.

use std::collections::HashSet;

use rayon::prelude::*;
use shadowsel_core::{Fitted, derive_seed};
use shadowsel_resample::{Design, Draw, Fold};

use super::held_out::{FoldedTarget, HeldOut};
use super::judge::Judge;
use super::model::RowSample;
use crate::analysis::correlated::without_copies;
use crate::dataset::{Observations, Table};
use crate::threads::{Cancellation, cancellable};
use crate::{BinnedColumn, Error, Results, ScoreChoice};

const FOLDS: usize = 5;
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
    /// The table's rows that are used. The folds number them by their indices here.
    rows: Vec<u32>,
    folds: Vec<Fold>,
    targets: Vec<FoldedTarget>,
    /// For each target, the training rows of each fold, and then all the rows that are used.
    samples: Vec<Vec<RowSample>>,
    seed: u64,
}

impl Folds {
    pub fn new(table: &Table, score: Option<ScoreChoice>, seed: u64) -> Result<Self, Error> {
        Self::of_targets(table, &table.targets, score, seed)
    }

    fn of_targets(
        table: &Table,
        targets: &[Observations],
        score: Option<ScoreChoice>,
        seed: u64,
    ) -> Result<Self, Error> {
        let score = ScoreChoice::among(score, table.scores())?;
        let rows = (MOST_CELLS / varying_columns(table).max(1)).clamp(FEWEST_ROWS, MOST_ROWS);
        // Rows that suit one target's classes would be a biased sample for another.
        let draw = Draw::without_replacement(rows);
        let draw = if table.targets.len() == 1 { draw.balanced() } else { draw };
        let RowSample { rows, design, .. } =
            RowSample::draw(table.observations(), draw, derive_seed(seed, 0));
        let times = table.times.as_ref().map(|all| Vec::from_iter(rows.iter().map(|&row| all[row as usize])));
        let forward = times.map(|times| Design::forward_folds_by(&times, FOLDS));
        let forward =
            forward.or(table.roles.block.map(|_| design.forward_folds(FOLDS))).filter(|it| !it.is_empty());
        let is_forward = forward.is_some();
        let folds = match forward {
            Some(folds) => folds,
            None => design.folds(design.units().clamp(2, FOLDS), derive_seed(seed, 1))?,
        };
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
            targets: targets.iter().map(|all| FoldedTarget::new(all, &rows)).collect(),
            samples: targets.iter().map(samples_of).collect(),
            rows,
            folds,
            seed: derive_seed(seed, 2),
        })
    }

    /// The same folds, with ranks in place of the targets' numbers.
    pub fn for_ranks(table: &Table, score: Option<ScoreChoice>, seed: u64) -> Result<Self, Error> {
        let ranked = |target: &Observations| {
            let response = target.response.ranked()?.unwrap_or_else(|| target.response.clone());
            Ok(Observations { response, ..target.clone() })
        };
        let targets: Vec<Observations> = table.targets.iter().map(ranked).collect::<Result<_, Error>>()?;
        Self::of_targets(table, &targets, score, seed)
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
            let merit = self.score.merit(self.score_of(self.score, &held_out));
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
        let of_fold = |fold| {
            let selection = if count == 0 { None } else { select(&self.visible_rows(table, fold))? };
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

    /// All the rows of the table that a selection may see in a fold. A long table has more than the folds use.
    fn visible_rows(&self, table: &Table, fold: usize) -> Vec<u32> {
        let (design, test) = (table.design(), self.test_rows(fold));
        let time = |row: u32| table.times.as_ref().map_or(row, |times| times[row as usize]);
        let first_tested = test.iter().map(|&row| time(row)).min().unwrap_or(u32::MAX);
        let tested_units: HashSet<usize> = test.iter().map(|&row| design.unit_of(row)).collect();
        let is_visible = |&row: &u32| match self.is_forward {
            true => time(row) < first_tested,
            false => !tested_units.contains(&design.unit_of(row)),
        };
        (0..table.rows() as u32).filter(is_visible).collect()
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
        self.training(fold).map(|training| judge.fit(training, columns, self.seed(fold))).collect()
    }

    /// What those models make of the fold's held-out rows.
    pub fn predict(&self, fold: usize, columns: &[&BinnedColumn], models: &[Fitted]) -> HeldOut {
        let rows = self.test_rows(fold);
        let predict = |(training, model)| self.judge.predict(training, model, columns, &rows);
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

    /// The standard error of that score, from the folds' own scores, if two have one.
    pub fn standard_error(&self, held_out: &[HeldOut]) -> Option<f64> {
        mean_and_error(self.by_fold(self.score, held_out)).1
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
