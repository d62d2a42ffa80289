//! Explains one batch of rows with every tree.

use std::collections::HashSet;
use std::ops::Range;

use fearless_simd::Level;
use shadowsel_core::{Ensemble, Tree};

use super::games::Order;
use super::lanes::{LANES, Lanes};
use super::walk::{Branch, Columns, Grouping, Visitor, walk};
use crate::Float;

/// The more rows share a group, the less each costs, until the batch no longer fits in the cache.
const MOST_ROWS: usize = 4096;
const MOST_VALUES: usize = 3 << 20;

/// An ensemble, and the terms that can be other than 0.
#[derive(Debug, Clone)]
pub(super) struct Model {
    pub ensemble: Ensemble,
    pub level: Level,
    pub order: Order,
    /// Each term's features, ascending: a pair that share a path, or one feature twice.
    pub terms: Vec<[usize; 2]>,
    /// The most conditions above a leaf.
    pub most_conditions: usize,
    /// Whether there are two outputs with a constant sum, as in a forest of two classes. The first's raw values are
    /// then the second's, negated.
    is_mirrored: bool,
    used: Vec<usize>,
}

/// How the leaves of each tree add to a batch's values.
pub(super) trait Player {
    /// Which of the batch's outputs a tree adds to.
    fn outputs_of(&self, tree: usize) -> Range<usize>;

    /// `sums` go by term, by those outputs, and then by group.
    fn add_leaf(&mut self, tree: usize, leaf: &Branch, sums: &mut [Lanes]);
}

/// A batch's values, by term, output and row.
pub(super) struct Values {
    pub rows: usize,
    pub outputs: usize,
    pub cells: Vec<f64>,
}

impl Values {
    /// A term's values, by output and row.
    pub fn range_of(&self, term: usize) -> Range<usize> {
        term * self.outputs * self.rows..(term + 1) * self.outputs * self.rows
    }

    /// Writes each row's values into its part of `out`. `positions` gives where each term's outputs go in that part.
    pub fn write(&self, out: &mut [f64], positions: &[(usize, usize)]) {
        let width = out.len() / self.rows;
        for (row, out) in out.chunks_exact_mut(width).enumerate() {
            for &(term, position) in positions {
                for (output, out) in out[position * self.outputs..][..self.outputs].iter_mut().enumerate() {
                    *out = self.cells[(term * self.outputs + output) * self.rows + row];
                }
            }
        }
    }
}

impl Model {
    pub fn new(ensemble: &Ensemble, order: Order) -> Self {
        let (mut terms, mut most_conditions) = (HashSet::new(), 0);
        for tree in ensemble.trees() {
            for_each_new_condition(tree, |path| {
                most_conditions = most_conditions.max(path.len());
                let last = path.len() - 1;
                terms.extend(order.partners(last).map(|earlier| ascending(path[earlier], path[last])));
            });
        }
        let mut terms = Vec::from_iter(terms);
        terms.sort_unstable();
        let is_mirrored = ensemble.outputs() == 2 && ensemble.trees().iter().all(has_a_constant_sum);
        let used = terms.iter().filter(|[a, b]| a == b).map(|[feature, _]| *feature).collect();
        Self {
            ensemble: ensemble.clone(),
            level: Level::new(),
            order,
            terms,
            most_conditions,
            is_mirrored,
            used,
        }
    }

    pub fn columns<X: Float>(&self, cells: &[X]) -> Columns {
        Columns::new(cells, self.ensemble.features(), &self.used)
    }

    pub fn term_of(&self, first: usize, second: usize) -> usize {
        self.terms.binary_search(&ascending(first, second)).expect("every pair on a path is a term")
    }

    /// The most rows in a batch, if each needs `more` numbers besides its values.
    pub fn most_rows(&self, more: usize) -> usize {
        (MOST_VALUES / (self.terms.len() * self.ensemble.outputs() + more).max(1)).clamp(LANES, MOST_ROWS)
    }

    /// The rows in a batch, so that the threads have equal shares of them.
    pub fn batch_rows(&self, rows: usize, more: usize) -> usize {
        let batches = rows.div_ceil(self.most_rows(more)).next_multiple_of(rayon::current_num_threads());
        rows.div_ceil(batches.max(1)).max(LANES)
    }

    pub fn own_outputs(&self, tree: usize) -> Range<usize> {
        let first = self.ensemble.first_output(tree);
        first..first + self.ensemble.trees()[tree].outputs()
    }

    /// Those of them that must be worked out on the raw scale.
    pub fn distinct_outputs(&self, tree: usize) -> Range<usize> {
        if self.is_mirrored { 1..2 } else { self.own_outputs(tree) }
    }

    /// A leaf's values for those, unless all are 0.
    #[inline(always)]
    pub fn distinct_values(&self, tree: usize, leaf: usize) -> Option<&[f64]> {
        let values = &self.ensemble.trees()[tree].values(leaf)[usize::from(self.is_mirrored)..];
        values.iter().any(|&value| value != 0.0).then_some(values)
    }

    /// The values on the raw scale, by a player that adds to the [distinct outputs](Self::distinct_outputs).
    pub fn explain_raw(&self, columns: &Columns, player: &mut impl Player) -> Values {
        let mut values = self.explain(columns, self.ensemble.outputs(), Grouping::ByPattern, player);
        for both in values.cells.chunks_exact_mut(2 * columns.rows).filter(|_| self.is_mirrored) {
            let (first, second) = both.split_at_mut(columns.rows);
            first.iter_mut().zip(second).for_each(|(first, second)| *first = 0.0 - *second);
        }
        values
    }

    pub fn explain(
        &self,
        columns: &Columns,
        outputs: usize,
        grouping: Grouping,
        player: &mut impl Player,
    ) -> Values {
        let mut values = Values {
            rows: columns.rows,
            outputs,
            cells: vec![0.0; self.terms.len() * outputs * columns.rows],
        };
        for (number, tree) in self.ensemble.trees().iter().enumerate() {
            let mut adder = Adder { model: self, tree: number, player, values: &mut values };
            walk(self.level, tree, columns, grouping, &mut adder);
        }
        values
    }
}

fn has_a_constant_sum(tree: &Tree) -> bool {
    let mut leaves = (0..tree.nodes()).map(|node| tree.values(node)).filter(|values| !values.is_empty());
    let sum = |values: &[f64]| values.iter().sum::<f64>();
    let first = leaves.next().map_or(0.0, sum);
    tree.outputs() == 2
        && leaves.all(|values| (sum(values) - first).abs() <= 4.0 * f64::EPSILON * first.abs())
}

fn ascending(a: usize, b: usize) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// Calls `visit` with the distinct features of a path whenever a split adds one.
fn for_each_new_condition(tree: &Tree, mut visit: impl FnMut(&[usize])) {
    let (mut path, mut waiting) = (Vec::new(), vec![(0, 0)]);
    while let Some((node, conditions)) = waiting.pop() {
        let Some(split) = tree.split(node) else { continue };
        path.truncate(conditions);
        if !path.contains(&split.feature()) {
            path.push(split.feature());
            visit(&path);
        }
        waiting.extend(split.children().map(|child| (child, path.len())));
    }
}

/// Adds one tree's sums to the rows' values.
struct Adder<'a, P> {
    model: &'a Model,
    tree: usize,
    player: &'a mut P,
    values: &'a mut Values,
}

impl<P: Player> Visitor for Adder<'_, P> {
    fn sums_a_group(&self, conditions: usize) -> usize {
        self.model.order.terms(conditions) * self.player.outputs_of(self.tree).len()
    }

    fn add_leaf(&mut self, leaf: &Branch, sums: &mut [Lanes]) {
        self.player.add_leaf(self.tree, leaf, sums);
    }

    fn finish(&mut self, leaf: &Branch, sums: &[Lanes]) {
        let (mut sums, rows) = (sums.chunks_exact(leaf.blocks()), self.values.rows);
        for later in 0..leaf.features.len() {
            for earlier in self.model.order.partners(later) {
                let range =
                    self.values.range_of(self.model.term_of(leaf.features[earlier], leaf.features[later]));
                for (output, sums) in self.player.outputs_of(self.tree).zip(&mut sums) {
                    let (values, sums) =
                        (&mut self.values.cells[range.start + output * rows..][..rows], sums.as_flattened());
                    values
                        .iter_mut()
                        .zip(leaf.group_of_row.iter())
                        .for_each(|(value, &group)| *value += sums[group as usize]);
                }
            }
        }
    }
}
