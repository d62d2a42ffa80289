use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use shadowsel_core::{Ensemble, memory};

use super::background::{Pattern, Patterns};
use super::batch::{Model, Player, Values};
use super::games::{Game, Order};
use super::lanes::{LANES, Lanes, ZEROS, add, scaled};
use super::scale::Scale;
use super::walk::{Branch, Grouping};
use crate::error::count_rows;
use crate::{ExplainError, Float, SimdLevel};

/// Exact SHAP values against background rows: an unknown feature takes each background row's value in turn.
///
/// On the raw scale, a leaf costs the rows plus the background, and then the product of their distinct patterns
/// there, of which d features above it allow 2^d. On other scales it costs the rows times the background.
///
/// ```
/// use shadowsel_treeshap::{Ensemble, Interventional, Scale, Split, TreeBuilder};
///
/// let mut tree = TreeBuilder::new(1);
/// tree.split(10.0, Split::at_most(1, 2.5, [1, 2]));
/// tree.leaf(4.0, &[0.0]);
/// tree.leaf(6.0, &[5.0]);
/// let mut model = Ensemble::new(2, vec![0.0])?;
/// model.push(tree.build()?, 0)?;
///
/// // One of the two background rows goes each way.
/// let explainer = Interventional::new(&model, &[0.0, 1.0, 0.0, 3.0], Scale::Raw)?;
/// assert_eq!(explainer.expected_value(0.0)?, [2.5]);
/// assert_eq!(explainer.shap_values(&[7.0, 9.0], &[])?, [0.0, 2.5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Interventional {
    model: Model,
    scale: Scale,
    patterns: Vec<Patterns>,
    /// Each background row's [point](Scale::point).
    points: Vec<Vec<f64>>,
}

impl Interventional {
    /// Prepares an ensemble against rows that lie end to end in `background`. NaN is a missing value.
    pub fn new<X: Float>(ensemble: &Ensemble, background: &[X], scale: Scale) -> Result<Self, ExplainError> {
        count_rows(background.len(), ensemble.features())?;
        if scale == Scale::SquaredError && ensemble.outputs() > 1 {
            return Err(ExplainError::SeveralOutputs(ensemble.outputs()));
        }
        let model = Model::new(ensemble, Order::Singles);
        let patterns = Patterns::of_trees(ensemble, &model.columns(background), scale != Scale::Raw)?;
        let explainer = Self { model, scale, patterns, points: points(ensemble, background, scale) };
        let slopes = (explainer.slopes_a_row() * size_of::<Lanes>() * rayon::current_num_threads()) as u64;
        memory::check(0, slopes).map_err(ExplainError::LargeBackground)?;
        Ok(explainer)
    }

    /// Runs at this level, and not at the processor's widest.
    pub fn with_simd(mut self, level: SimdLevel) -> Self {
        self.model.level = level.level;
        self
    }

    /// The number of outputs: the model's, or one for a loss.
    pub fn outputs(&self) -> usize {
        self.scale.outputs(self.model.ensemble.outputs())
    }

    /// Each output's mean over the background. Only a loss looks at the `label`, which is that of the explained row.
    pub fn expected_value(&self, label: f64) -> Result<Vec<f64>, ExplainError> {
        self.check_labels(1, &[label])?;
        let mut sums = vec![0.0; self.outputs()];
        for point in &self.points {
            let values = self.scale.values(point, self.model.ensemble.outputs(), label);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        }
        Ok(sums.into_iter().map(|sum| sum / self.points.len() as f64).collect())
    }

    /// What the rows' values and the expected value add up to, by row and then output.
    pub fn predict<X: Float>(&self, cells: &[X], labels: &[f64]) -> Result<Vec<f64>, ExplainError> {
        let ensemble = &self.model.ensemble;
        self.check_labels(count_rows(cells.len(), ensemble.features())?, labels)?;
        let values = |(row, point): (usize, &Vec<f64>)| {
            self.scale.values(point, ensemble.outputs(), label(labels, row))
        };
        Ok(points(ensemble, cells, self.scale).iter().enumerate().flat_map(values).collect())
    }

    /// The SHAP values of rows that lie end to end in `cells`, by row, then feature, then output. A loss needs one of
    /// `labels` for each row, and other scales need none.
    pub fn shap_values<X: Float>(&self, cells: &[X], labels: &[f64]) -> Result<Vec<f64>, ExplainError> {
        let features = self.model.ensemble.features();
        let rows = count_rows(cells.len(), features)?;
        self.check_labels(rows, labels)?;
        let (batch, width) = (self.model.batch_rows(rows, self.slopes_a_row()), features * self.outputs());
        let positions: Vec<(usize, usize)> =
            self.model.terms.iter().map(|[feature, _]| *feature).enumerate().collect();
        let mut values = vec![0.0; rows * width];
        let batches =
            values.par_chunks_mut((batch * width).max(1)).zip(cells.par_chunks((batch * features).max(1)));
        batches.enumerate().with_max_len(1).for_each(|(number, (out, cells))| {
            self.explain(cells, labels.get(number * batch..).unwrap_or_default()).write(out, &positions);
        });
        Ok(values)
    }

    /// The rows that keep one thread well used.
    #[doc(hidden)]
    pub fn rows_at_once(&self) -> usize {
        self.model.most_rows(self.slopes_a_row())
    }

    /// Checks that a loss has a label that suits it for each of so many rows.
    #[doc(hidden)]
    pub fn check_labels(&self, rows: usize, labels: &[f64]) -> Result<(), ExplainError> {
        if !self.scale.is_loss() {
            return Ok(());
        }
        if labels.len() != rows {
            return Err(ExplainError::LabelCount { labels: labels.len(), rows });
        }
        let outputs = self.model.ensemble.outputs();
        labels.iter().enumerate().try_for_each(|(row, &label)| self.scale.check_label(row, label, outputs))
    }

    fn slopes_a_row(&self) -> usize {
        let a_pair =
            if self.scale == Scale::Raw { 0 } else { self.outputs() * self.model.ensemble.outputs() };
        a_pair * self.points.len()
    }

    fn explain<X: Float>(&self, cells: &[X], labels: &[f64]) -> Values {
        let (model, columns, background) = (&self.model, self.model.columns(cells), self.points.len());
        if self.scale == Scale::Raw {
            let mut player =
                AgainstBackground { model, patterns: &self.patterns, background, game: Game::default() };
            return model.explain_raw(&columns, &mut player);
        }
        let (blocks, mut of_pair) = (columns.rows.div_ceil(LANES), Vec::new());
        let mut slopes = vec![ZEROS; self.slopes_a_row() * blocks];
        for (row, point) in points(&model.ensemble, cells, self.scale).iter().enumerate() {
            for (other, others) in self.points.iter().enumerate() {
                self.scale.slopes(
                    [point, others],
                    model.ensemble.outputs(),
                    label(labels, row),
                    &mut of_pair,
                );
                for (list, slope) in of_pair.iter().enumerate() {
                    slopes[(list * blocks + row / LANES) * background + other][row % LANES] =
                        slope / background as f64;
                }
            }
        }
        let mut player = Rescaled { explainer: self, slopes, game: Game::default() };
        model.explain(&columns, self.outputs(), Grouping::ByRow, &mut player)
    }
}

fn label(labels: &[f64], row: usize) -> f64 {
    labels.get(row).copied().unwrap_or(0.0)
}

fn points<X: Float>(ensemble: &Ensemble, cells: &[X], scale: Scale) -> Vec<Vec<f64>> {
    let point = |row: &[X]| scale.point(ensemble.predict(|feature| row[feature].into()));
    cells.par_chunks(ensemble.features().max(1)).map(point).collect()
}

/// The raw scale, on which all background rows count alike.
pub(super) struct AgainstBackground<'a> {
    pub model: &'a Model,
    pub patterns: &'a [Patterns],
    /// The number of its rows.
    pub background: usize,
    pub game: Game,
}

impl Player for AgainstBackground<'_> {
    fn outputs_of(&self, tree: usize) -> Range<usize> {
        self.model.distinct_outputs(tree)
    }

    fn add_leaf(&mut self, tree: usize, leaf: &Branch, sums: &mut [Lanes]) {
        dispatch!(self.model.level, simd => self.play(simd, tree, leaf, sums));
    }
}

impl AgainstBackground<'_> {
    #[simd]
    #[inline(never)]
    fn play<S: Simd>(&mut self, _: S, tree: usize, leaf: &Branch, sums: &mut [Lanes]) {
        let Some(values) = self.model.distinct_values(tree, leaf.node) else { return };
        let count = |pattern: &Pattern, _| [pattern.rows as f64; LANES];
        self.game.play_against(leaf, self.model.order, self.patterns[tree].at(leaf.node), count);
        for (output, value) in values.iter().enumerate().filter(|&(_, &value)| value != 0.0) {
            self.game.add_to(sums, leaf.blocks(), (output, values.len()), value / self.background as f64);
        }
    }
}

/// Another scale, on which a background row counts by its slope with each row.
struct Rescaled<'a> {
    explainer: &'a Interventional,
    /// By output on the scale, raw output, block of rows and background row.
    slopes: Vec<Lanes>,
    game: Game,
}

impl Player for Rescaled<'_> {
    fn outputs_of(&self, _: usize) -> Range<usize> {
        0..self.explainer.outputs()
    }

    fn add_leaf(&mut self, tree: usize, leaf: &Branch, sums: &mut [Lanes]) {
        dispatch!(self.explainer.model.level, simd => self.play(simd, tree, leaf, sums));
    }
}

impl Rescaled<'_> {
    #[simd]
    #[inline(never)]
    fn play<S: Simd>(&mut self, _: S, tree: usize, leaf: &Branch, sums: &mut [Lanes]) {
        let Interventional { model, patterns, points, .. } = self.explainer;
        let (outputs, blocks, values) =
            (self.explainer.outputs(), leaf.blocks(), model.ensemble.trees()[tree].values(leaf.node));
        for output in 0..outputs {
            let weight = |pattern: &Pattern, block: usize| {
                let mut weight = ZEROS;
                for (raw_output, &value) in model.own_outputs(tree).zip(values) {
                    let list = output * model.ensemble.outputs() + raw_output;
                    let (slopes, mut sum) = (&self.slopes[(list * blocks + block) * points.len()..], ZEROS);
                    for &member in pattern.members {
                        add(&mut sum, slopes[member as usize]);
                    }
                    add(&mut weight, scaled(sum, value));
                }
                weight
            };
            self.game.play_against(leaf, Order::Singles, patterns[tree].at(leaf.node), weight);
            self.game.add_to(sums, blocks, (output, outputs), 1.0);
        }
    }
}
