use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use shadowsel_core::{Ensemble, memory};

use super::background::Patterns;
use super::batch::{Model, Player, Values};
use super::games::{Game, Order};
use super::interventional::AgainstBackground;
use super::lanes::Lanes;
use super::walk::Branch;
use crate::error::count_rows;
use crate::quadrature::gauss_legendre;
use crate::{ExplainError, Float, ShapeError, SimdLevel};

/// A mean is summed in batches of at most this many rows, whatever the number of threads.
const ROWS_IN_A_SUM: usize = 1024;

/// Exact SHAP interaction values on the raw scale.
///
/// A row gets a symmetric matrix for each output. Two features share their interaction equally, on the two sides of
/// the diagonal. The diagonal holds the rest of each feature's SHAP value, so a row of the matrix adds up to that.
///
/// ```
/// use shadowsel_treeshap::{Ensemble, Interactions, Split, TreeBuilder};
///
/// // 4 if both features are above 0, as they are in one training row of four.
/// let mut tree = TreeBuilder::new(1);
/// tree.split(4.0, Split::at_most(0, 0.0, [1, 2]));
/// tree.leaf(2.0, &[0.0]);
/// tree.split(2.0, Split::at_most(1, 0.0, [3, 4]));
/// tree.leaf(1.0, &[0.0]);
/// tree.leaf(1.0, &[4.0]);
/// let mut model = Ensemble::new(2, vec![0.0])?;
/// model.push(tree.build()?, 0)?;
///
/// assert_eq!(Interactions::path_dependent(&model).values(&[1.0, 1.0])?, [1.0, 0.5, 0.5, 1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Interactions {
    model: Model,
    unknowns: Unknowns,
}

/// What stands in for a feature that is not known.
#[derive(Debug, Clone)]
enum Unknowns {
    /// The covers of the nodes. This holds the rule of quadrature for each number of points.
    Covers(Vec<Vec<(f64, f64)>>),
    Background {
        patterns: Vec<Patterns>,
        rows: usize,
    },
}

/// The mean size of one entry of the rows' matrices.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PairSize {
    /// Ascending. One feature twice stands for its main effect.
    pub features: [usize; 2],
    /// The mean absolute value, for each output.
    pub sizes: Vec<f64>,
}

impl Interactions {
    /// The interactions that go with [`Explainer`](crate::Explainer)'s values.
    pub fn path_dependent(ensemble: &Ensemble) -> Self {
        let model = Model::new(ensemble, Order::Pairs);
        let rules = (0..=model.most_conditions.div_ceil(2)).map(gauss_legendre).collect();
        Self { model, unknowns: Unknowns::Covers(rules) }
    }

    /// Those that go with [`Interventional`](crate::Interventional)'s, against rows that lie end to end in `background`.
    pub fn interventional<X: Float>(ensemble: &Ensemble, background: &[X]) -> Result<Self, ExplainError> {
        let rows = count_rows(background.len(), ensemble.features())?;
        let model = Model::new(ensemble, Order::Pairs);
        let patterns = Patterns::of_trees(ensemble, &model.columns(background), false)?;
        Ok(Self { model, unknowns: Unknowns::Background { patterns, rows } })
    }

    /// Runs at this level, and not at the processor's widest.
    pub fn with_simd(mut self, level: SimdLevel) -> Self {
        self.model.level = level.level;
        self
    }

    /// The values of rows that lie end to end in `cells`, by row, feature, feature and output. NaN is a missing value.
    pub fn values<X: Float>(&self, cells: &[X]) -> Result<Vec<f64>, ExplainError> {
        let (features, outputs) = (self.model.ensemble.features(), self.model.ensemble.outputs());
        let rows = count_rows(cells.len(), features)?;
        Self::check_room(rows, features, outputs * size_of::<f64>())?;
        let (batch, width) = (self.model.batch_rows(rows, 0), features * features * outputs);
        let both_sides =
            |(term, &[a, b]): (usize, &[usize; 2])| [(term, a * features + b), (term, b * features + a)];
        let positions: Vec<(usize, usize)> =
            self.model.terms.iter().enumerate().flat_map(both_sides).collect();
        let mut values = vec![0.0; rows * width];
        let batches =
            values.par_chunks_mut((batch * width).max(1)).zip(cells.par_chunks((batch * features).max(1)));
        batches.with_max_len(1).for_each(|(out, cells)| self.explain(cells).write(out, &positions));
        Ok(values)
    }

    /// The mean size of each pair over the rows, in the order of their features. No row's matrix is stored. Pairs
    /// that share no path in any tree are 0 in every row, and are left out.
    pub fn mean_abs<X: Float>(&self, cells: &[X]) -> Result<Vec<PairSize>, ExplainError> {
        let (features, outputs) = (self.model.ensemble.features(), self.model.ensemble.outputs());
        let rows =
            Some(count_rows(cells.len(), features)?).filter(|&rows| rows > 0).ok_or(ShapeError::NoRows)?;
        let batch = self.model.most_rows(0).min(ROWS_IN_A_SUM) * features;
        let sum_batch = |cells: &[X]| -> Vec<f64> {
            let values = self.explain(cells);
            values.cells.chunks_exact(values.rows).map(|rows| rows.iter().map(|it| it.abs()).sum()).collect()
        };
        let mut sums = vec![0.0; self.model.terms.len() * outputs];
        for wave in cells.chunks(4 * rayon::current_num_threads() * batch) {
            // Batches are added in order, so the rounding does not depend on the threads.
            for of_batch in wave.par_chunks(batch).with_max_len(1).map(sum_batch).collect::<Vec<_>>() {
                sums.iter_mut().zip(of_batch).for_each(|(sum, part)| *sum += part);
            }
        }
        let pair = |(&features, sums): (&[usize; 2], &[f64])| PairSize {
            features,
            sizes: sums.iter().map(|sum| sum / rows as f64).collect(),
        };
        Ok(self.model.terms.iter().zip(sums.chunks_exact(outputs)).map(pair).collect())
    }

    /// Checks that the matrices of so many rows fit in memory, if an entry's outputs take so many bytes.
    #[doc(hidden)]
    pub fn check_room(rows: usize, features: usize, bytes_an_entry: usize) -> Result<(), ExplainError> {
        let bytes = [rows, features, features, bytes_an_entry].map(|factor| factor as u64);
        memory::check(0, bytes.into_iter().fold(1, u64::saturating_mul)).map_err(ExplainError::LargeOutput)
    }

    /// The rows that keep one thread well used.
    #[doc(hidden)]
    pub fn rows_at_once(&self) -> usize {
        self.model.most_rows(0)
    }

    fn explain<X: Float>(&self, cells: &[X]) -> Values {
        let (model, columns, game) = (&self.model, self.model.columns(cells), Game::default());
        let mut values = match &self.unknowns {
            Unknowns::Covers(rules) => model.explain_raw(&columns, &mut ByCovers { model, rules, game }),
            Unknowns::Background { patterns, rows } => {
                let mut player = AgainstBackground { model, patterns, background: *rows, game };
                model.explain_raw(&columns, &mut player)
            }
        };
        // So far the diagonal holds whole SHAP values.
        for (term, pair) in model.terms.iter().enumerate().filter(|(_, [a, b])| a != b) {
            for &feature in pair {
                let ranges = [model.term_of(feature, feature), term].map(|term| values.range_of(term));
                let [main, shared] = values.cells.get_disjoint_mut(ranges).expect("they are different terms");
                main.iter_mut().zip(shared).for_each(|(main, shared)| *main -= *shared);
            }
        }
        values
    }
}

struct ByCovers<'a> {
    model: &'a Model,
    rules: &'a [Vec<(f64, f64)>],
    game: Game,
}

impl Player for ByCovers<'_> {
    fn outputs_of(&self, tree: usize) -> Range<usize> {
        self.model.distinct_outputs(tree)
    }

    fn add_leaf(&mut self, tree: usize, leaf: &Branch, sums: &mut [Lanes]) {
        dispatch!(self.model.level, simd => self.play(simd, tree, leaf, sums));
    }
}

impl ByCovers<'_> {
    #[simd]
    #[inline(never)]
    fn play<S: Simd>(&mut self, _: S, tree: usize, leaf: &Branch, sums: &mut [Lanes]) {
        let Some(values) = self.model.distinct_values(tree, leaf.node) else { return };
        self.game.play_by_covers(leaf, &self.rules[leaf.features.len().div_ceil(2)]);
        for (output, &value) in values.iter().enumerate().filter(|&(_, &value)| value != 0.0) {
            self.game.add_to(sums, leaf.blocks(), (output, values.len()), value);
        }
    }
}
