use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::Level;
use rayon::prelude::*;
use shadowsel_core::Ensemble;

use crate::block::Block;
use crate::error::{ShapeError, count_rows};
use crate::program::{Outline, Program};
use crate::quadrature::gauss_legendre;
use crate::route::{BLOCK, Cells};
use crate::{Float, SimdLevel};

/// Blocks whose sums are held at once, which bounds the memory of a summary.
const BLOCKS_AT_ONCE: usize = 256;
/// A block holds 64 values for each feature and output, so a summary takes many classes in turns.
const OUTPUTS_IN_A_SUMMARY: usize = 64;

/// An ensemble prepared for explaining, with arithmetic in `T`. Build it once, and share it freely.
///
/// Rows may be `f32` or `f64` whatever `T` is: they are routed in their own precision. NaN is a missing value.
#[derive(Debug, Clone)]
pub struct Explainer<T: Float> {
    programs: Vec<Program<T>>,
    /// The features that some tree splits on. A feature's place here is its slot.
    used: Vec<u32>,
    features: usize,
    expected_value: Vec<f64>,
    /// The kernel's values are in multiples of this.
    unit: f64,
    level: Level,
}

impl<T: Float> Explainer<T> {
    /// Prepares an ensemble. Each tree gets as many quadrature points as make it exact.
    pub fn new(ensemble: &Ensemble) -> Self {
        let trees = ensemble.trees();
        let (used, slot_of) = slots(ensemble);
        let outlines: Vec<(Outline, f64)> = (trees.par_iter())
            .map_init(
                || vec![None; used.len()],
                |last_edge, tree| {
                    let outline = Outline::new(tree, &slot_of, last_edge);
                    let spread = outline.spread(tree);
                    (outline, spread)
                },
            )
            .collect();

        let mut expected_value = ensemble.base().to_vec();
        let mut rules = BTreeMap::new();
        let mut unit = f64::MIN_POSITIVE;
        for (index, (outline, spread)) in outlines.iter().enumerate() {
            let outputs = &mut expected_value[ensemble.first_output(index)..];
            outputs.iter_mut().zip(&outline.mean).for_each(|(output, mean)| *output += mean);
            rules.entry(outline.points).or_insert_with(|| gauss_legendre(outline.points));
            unit = unit.max(*spread);
        }
        let programs = (outlines.into_par_iter().enumerate())
            .map(|(index, (outline, _))| {
                let rule = &rules[&outline.points];
                outline.compile(&trees[index], ensemble.first_output(index), rule, unit)
            })
            .collect();
        Self { programs, used, features: ensemble.features(), expected_value, unit, level: Level::new() }
    }

    /// Runs at this level, and not at the processor's widest.
    pub fn with_simd(self, level: SimdLevel) -> Self {
        Self { level: level.level, ..self }
    }

    /// Each output's mean over the training rows. A row's SHAP values add up to its output less this.
    pub fn expected_value(&self) -> &[f64] {
        &self.expected_value
    }

    /// The SHAP values of rows that lie end to end in `cells`, by row, then feature, then output.
    pub fn shap_values<X: Float>(&self, cells: &[X]) -> Result<Vec<T>, ShapeError> {
        let rows = count_rows(cells.len(), self.features)?;
        let (outputs, width) = (self.outputs(), self.features * self.outputs());
        let mut values = vec![T::default(); rows * width];
        let cell = |row: usize, feature: usize| cells[row * self.features + feature];
        values.par_chunks_mut((BLOCK * width).max(1)).enumerate().for_each_init(
            || Block::new(self.used.len(), 0..outputs),
            |block, (index, values)| {
                let phi = self.explain(block, rows_of(index, rows), cell, |_, _| true);
                for (&feature, phi) in self.used.iter().zip(phi.chunks_exact(outputs)) {
                    for (output, phi) in phi.iter().enumerate() {
                        for (row, phi) in values.chunks_exact_mut(width).zip(phi.0) {
                            row[feature as usize * outputs + output] = T::nearest(phi * self.unit);
                        }
                    }
                }
            },
        );
        Ok(values)
    }

    /// The mean |SHAP| of rows that lie end to end in `cells`, by feature and then output. No row's
    /// values are stored.
    pub fn mean_abs<X: Float>(&self, cells: &[X]) -> Result<Vec<f64>, ShapeError> {
        let rows = count_rows(cells.len(), self.features)?;
        if rows == 0 {
            return Err(ShapeError::NoRows);
        }
        Ok(self.sum_abs(rows, |row, feature| cells[row * self.features + feature], |_| 1.0 / rows as f64))
    }

    /// The sum over rows of `weight(row)` × |SHAP|, by feature and then output, for rows that
    /// `cell(row, feature)` reads from any layout.
    pub fn sum_abs<X: Float>(
        &self,
        rows: usize,
        cell: impl Fn(usize, usize) -> X + Sync,
        weight: impl Fn(usize) -> f64 + Sync,
    ) -> Vec<f64> {
        self.summarise(rows, cell, |_, _| true, |row, _| weight(row), f64::abs)
    }

    /// The sum over rows of `factor(row, output)` × SHAP, by feature and then output. A tree adds to
    /// a row's values only if `counts(tree, row)`, which lets it skip the rows that it was fitted on.
    pub fn sum_signed<X: Float>(
        &self,
        rows: usize,
        cell: impl Fn(usize, usize) -> X + Sync,
        counts: impl Fn(usize, usize) -> bool + Sync,
        factor: impl Fn(usize, usize) -> f64 + Sync,
    ) -> Vec<f64> {
        self.summarise(rows, cell, counts, factor, |phi| phi)
    }

    fn summarise<X: Float>(
        &self,
        rows: usize,
        cell: impl Fn(usize, usize) -> X + Sync,
        counts: impl Fn(usize, usize) -> bool + Sync,
        factor: impl Fn(usize, usize) -> f64 + Sync,
        shape: impl Fn(f64) -> f64 + Sync,
    ) -> Vec<f64> {
        let mut sums = vec![0.0; self.features * self.outputs()];
        for first_output in (0..self.outputs()).step_by(OUTPUTS_IN_A_SUMMARY) {
            let outputs = first_output..self.outputs().min(first_output + OUTPUTS_IN_A_SUMMARY);
            let sum_block = |block: &mut Block<T>, index: usize| -> Vec<f64> {
                let rows = rows_of(index, rows);
                let mut factors = vec![[0.0; BLOCK]; outputs.len()];
                for (output, factors) in outputs.clone().zip(&mut factors) {
                    factors
                        .iter_mut()
                        .zip(rows.clone())
                        .for_each(|(value, row)| *value = factor(row, output));
                }
                let phi = self.explain(block, rows, &cell, &counts).iter();
                phi.zip(factors.iter().cycle()).map(|(phi, factors)| dot(&phi.0, factors, &shape)).collect()
            };
            let blocks = rows.div_ceil(BLOCK);
            for first in (0..blocks).step_by(BLOCKS_AT_ONCE) {
                let batch = (first..blocks.min(first + BLOCKS_AT_ONCE)).into_par_iter();
                let new_block = || Block::new(self.used.len(), outputs.clone());
                // Blocks are added in order, so the rounding does not depend on the threads.
                for block_sums in batch.map_init(new_block, sum_block).collect::<Vec<_>>() {
                    for (&feature, block_sums) in self.used.iter().zip(block_sums.chunks_exact(outputs.len()))
                    {
                        let sums = &mut sums[feature as usize * self.outputs() + first_output..];
                        sums.iter_mut().zip(block_sums).for_each(|(sum, part)| *sum += part * self.unit);
                    }
                }
            }
        }
        sums
    }

    fn explain<'a, X: Float>(
        &self,
        block: &'a mut Block<T>,
        rows: Range<usize>,
        cell: impl Fn(usize, usize) -> X,
        counts: impl Fn(usize, usize) -> bool,
    ) -> &'a [Cells<f64>] {
        block.load(rows, &self.used, self.programs.len(), cell, counts);
        block.explain(self.level, &self.programs)
    }

    /// The quadrature points summed over all splits and outputs, from which benchmarks count the kernel's work.
    #[doc(hidden)]
    pub fn points_a_row(&self) -> usize {
        self.programs.iter().map(|tree| tree.tests.len() * tree.weights.len() * tree.outputs).sum()
    }

    fn outputs(&self) -> usize {
        self.expected_value.len()
    }
}

/// The features in use, and each one's place among them. On a wide table few are used, and
/// renumbering them keeps a block in cache.
fn slots(ensemble: &Ensemble) -> (Vec<u32>, Vec<u32>) {
    let (mut used, mut slot_of) = (Vec::new(), Vec::new());
    for split in ensemble.trees().iter().flat_map(|tree| tree.splits()) {
        let feature = split.feature();
        slot_of.resize(slot_of.len().max(feature + 1), u32::MAX);
        if slot_of[feature] == u32::MAX {
            slot_of[feature] = used.len() as u32;
            used.push(feature as u32);
        }
    }
    (used, slot_of)
}

fn rows_of(block: usize, rows: usize) -> Range<usize> {
    block * BLOCK..rows.min((block + 1) * BLOCK)
}

/// Eight running sums, which the compiler can keep in vectors without reordering them.
fn dot(phi: &[f64; BLOCK], factors: &[f64; BLOCK], shape: impl Fn(f64) -> f64) -> f64 {
    let mut sums = [0.0; 8];
    for (phi, factors) in phi.as_chunks::<8>().0.iter().zip(factors.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += shape(phi[lane]) * factors[lane];
        }
    }
    sums.iter().sum()
}
