//! Explains one block of rows with every tree.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::kernel::Stacks;
use crate::number::Number;
use crate::program::Program;
use crate::route::{BLOCK, Cells, Loaded, Turns, route};

/// Rounding grows with the length of a sum, so the running sums move to `f64` after about this many terms each.
const TERMS_BETWEEN_FLUSHES: usize = 4;

/// With more, the stacks of a tree of many classes would not stay in the cache.
const OUTPUTS_AT_ONCE: usize = 8;

/// What a block does for each type of number. Other crates cannot name it, which seals `Float`.
pub trait Precision: Number {
    fn loaded(cells: Vec<Cells<Self>>) -> Loaded;

    /// Not generic, so that the kernel is compiled once, here, and not in every crate that calls it.
    fn explain(level: Level, block: &mut Block<Self>, programs: &[Program<Self>]);
}

impl Precision for f32 {
    fn loaded(cells: Vec<Cells<Self>>) -> Loaded {
        Loaded::Single(cells)
    }

    fn explain(level: Level, block: &mut Block<Self>, programs: &[Program<Self>]) {
        dispatch!(level, simd => block.add_trees(simd, programs));
    }
}

impl Precision for f64 {
    fn loaded(cells: Vec<Cells<Self>>) -> Loaded {
        Loaded::Double(cells)
    }

    fn explain(level: Level, block: &mut Block<Self>, programs: &[Program<Self>]) {
        dispatch!(level, simd => block.add_trees(simd, programs));
    }
}

/// One thread's buffers.
pub struct Block<T> {
    rows: usize,
    cells: Loaded,
    counted: Vec<u64>,
    recent: Vec<Cells<T>>,
    totals: Vec<Cells<f64>>,
    /// The ensemble's outputs that it works out.
    outputs: Range<usize>,
}

impl<T: Precision> Block<T> {
    pub(crate) fn new(slots: usize, outputs: Range<usize>) -> Self {
        Self {
            rows: 0,
            cells: Loaded::Single(Vec::new()),
            counted: Vec::new(),
            recent: vec![Cells([T::default(); BLOCK]); slots * outputs.len()],
            totals: vec![Cells([0.0; BLOCK]); slots * outputs.len()],
            outputs,
        }
    }

    /// Reads the rows' values of the features in use, and notes which rows each tree counts.
    pub(crate) fn load<X: Precision>(
        &mut self,
        rows: Range<usize>,
        features: &[u32],
        trees: usize,
        cell: impl Fn(usize, usize) -> X,
        counts: impl Fn(usize, usize) -> bool,
    ) {
        let cells_of = |&feature: &u32| {
            let mut cells = [X::default(); BLOCK];
            cells.iter_mut().zip(rows.clone()).for_each(|(value, row)| *value = cell(row, feature as usize));
            Cells(cells)
        };
        self.rows = rows.len();
        self.cells = X::loaded(features.iter().map(cells_of).collect());
        let counted = |tree| rows.clone().rev().fold(0, |bits, row| bits << 1 | u64::from(counts(tree, row)));
        self.counted = (0..trees).map(counted).collect();
    }

    /// The loaded rows' values, by slot and then output. Rows that were not loaded get zero.
    pub(crate) fn explain(&mut self, level: Level, programs: &[Program<T>]) -> &[Cells<f64>] {
        T::explain(level, self, programs);
        &self.totals
    }

    #[simd]
    #[inline(never)]
    pub(crate) fn add_trees<S: Simd>(&mut self, simd: S, programs: &[Program<T>]) {
        if self.rows <= Stacks::<T, S, 1>::ROWS {
            self.add_trees_by::<S, 1>(simd, programs);
        } else {
            self.add_trees_by::<S, 4>(simd, programs);
        }
    }

    #[inline(always)]
    fn add_trees_by<S: Simd, const WAYS: usize>(&mut self, simd: S, programs: &[Program<T>]) {
        self.totals.fill(Cells([0.0; BLOCK]));
        let mut stacks = Stacks::<T, S, WAYS>::new();
        let mut turns: Vec<Turns> = Vec::new();
        let mut terms = 0;
        for (tree, program) in programs.iter().enumerate() {
            let own = |output: usize| output.saturating_sub(program.first_output).min(program.outputs);
            let (counted, wanted) = (self.counted[tree], own(self.outputs.start)..own(self.outputs.end));
            match &self.cells {
                _ if wanted.is_empty() => {}
                Loaded::Single(cells) => route(simd, &program.tests, cells, counted, &mut turns),
                Loaded::Double(cells) => route(simd, &program.tests, cells, counted, &mut turns),
            }
            for first_row in (0..self.rows).step_by(Stacks::<T, S, WAYS>::ROWS) {
                for first in wanted.clone().step_by(OUTPUTS_AT_ONCE).filter(|_| counted >> first_row != 0) {
                    let part = (program, first..wanted.end.min(first + OUTPUTS_AT_ONCE));
                    stacks.add_tree(simd, part, &turns, first_row, &mut self.recent, &self.outputs);
                }
            }
            terms += program.tests.len() * wanted.len();
            if terms >= TERMS_BETWEEN_FLUSHES * self.recent.len() || tree + 1 == programs.len() {
                terms = 0;
                for (total, recent) in self.totals.iter_mut().zip(&mut self.recent) {
                    for (total, recent) in total.0.iter_mut().zip(&mut recent.0) {
                        *total += std::mem::take(recent).into();
                    }
                }
            }
        }
    }
}
