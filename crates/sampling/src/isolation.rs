//! Isolation Forest (Liu, Ting and Zhou, 2008). A row's score is 2^(−mean path / c(tree rows)), where
//! its path is its leaf's depth plus c(rows in that leaf), and c is `expected_path`.

use ndarray::ArrayView2;
use rayon::prelude::*;
use shadowsel_core::{Random, derive_seed};

use crate::error::{SamplingError, check_count, check_shape};
use crate::uniform::uniform_rows;

/// The rows that walk a tree side by side, so that their loads overlap.
const BLOCK: usize = 64;

/// The settings of an Isolation Forest. The defaults are scikit-learn's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct IsolationForest {
    trees: usize,
    tree_rows: usize,
}

impl Default for IsolationForest {
    fn default() -> Self {
        Self { trees: 100, tree_rows: 256 }
    }
}

impl IsolationForest {
    /// 100 trees, each on at most 256 rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of trees.
    pub fn trees(self, trees: usize) -> Self {
        Self { trees, ..self }
    }

    /// The most rows that a tree is grown on.
    pub fn tree_rows(self, tree_rows: usize) -> Self {
        Self { tree_rows, ..self }
    }

    /// Grows the trees. Each split sends missing values to a random side, and infinities past its threshold.
    pub fn fit(&self, data: ArrayView2<f32>, seed: u64) -> Result<FittedIsolationForest, SamplingError> {
        check_shape(data)?;
        check_count("trees", self.trees)?;
        check_count("rows for a tree", self.tree_rows)?;
        let tree_rows = self.tree_rows.min(data.nrows());
        let depth = tree_rows.next_power_of_two().ilog2();
        let grow = |tree| {
            let mut random = Random::new(derive_seed(seed, tree as u64));
            let mut rows = uniform_rows(data.nrows(), tree_rows, &mut random);
            let columns = (0..data.ncols() as u32).collect();
            let mut grower = Grower { data, random, columns, depth, nodes: Vec::new() };
            grower.grow(&mut rows, 0);
            grower.nodes
        };
        let trees = (0..self.trees).into_par_iter().map(grow).collect();
        Ok(FittedIsolationForest { trees, depth, tree_rows, columns: data.ncols() })
    }
}

/// A leaf is its own child, so that every row can take the same number of steps.
#[derive(Debug, Clone, Copy)]
struct Node {
    cut: Cut,
    children: [u32; 2],
    path: f64,
}

#[derive(Debug, Clone, Copy, Default)]
struct Cut {
    column: u32,
    threshold: f32,
    missing_goes_right: bool,
}

impl Cut {
    #[inline]
    fn goes_right(&self, data: &ArrayView2<f32>, row: usize) -> bool {
        let value = data[[row, self.column as usize]];
        (value > self.threshold) | (value.is_nan() & self.missing_goes_right)
    }
}

struct Grower<'a> {
    data: ArrayView2<'a, f32>,
    random: Random,
    columns: Vec<u32>,
    depth: u32,
    nodes: Vec<Node>,
}

impl Grower<'_> {
    fn grow(&mut self, rows: &mut [u32], depth: u32) -> u32 {
        let node = self.nodes.len();
        let path = f64::from(depth) + expected_path(rows.len());
        self.nodes.push(Node { cut: Cut::default(), children: [node as u32; 2], path });
        if depth < self.depth
            && rows.len() > 1
            && let Some(cut) = self.random_cut(rows)
        {
            let goes_right = |&row: &u32| cut.goes_right(&self.data, row as usize);
            rows.sort_by_key(goes_right);
            let (left, right) = rows.split_at_mut(rows.partition_point(|row| !goes_right(row)));
            let children = [self.grow(left, depth + 1), self.grow(right, depth + 1)];
            self.nodes[node] = Node { cut, children, path };
        }
        node as u32
    }

    /// A uniform threshold in a random column that varies among the rows, if one does.
    fn random_cut(&mut self, rows: &[u32]) -> Option<Cut> {
        (0..self.columns.len()).find_map(|tried| {
            let column = self.random.choose(&mut self.columns[tried..], 1)[0];
            let values = rows.iter().map(|&row| self.data[[row as usize, column as usize]]);
            let widen = |(low, high): (f32, f32), value: f32| (low.min(value), high.max(value));
            let (low, high) = values.filter(|value| value.is_finite()).fold((f32::MAX, f32::MIN), widen);
            (low < high).then(|| {
                let threshold = f64::from(low) + self.random.unit() * (f64::from(high) - f64::from(low));
                let threshold = (threshold as f32).min(high.next_down());
                Cut { column, threshold, missing_goes_right: self.random.below(2) == 1 }
            })
        })
    }
}

/// The mean depth of a row in a random tree of this many rows.
fn expected_path(rows: usize) -> f64 {
    const EULER_GAMMA: f64 = 0.577_215_664_901_532_9;
    match rows {
        0 | 1 => 0.0,
        2 => 1.0,
        _ => 2.0 * (((rows - 1) as f64).ln() + EULER_GAMMA - (rows - 1) as f64 / rows as f64),
    }
}

/// A grown Isolation Forest.
#[derive(Debug, Clone)]
pub struct FittedIsolationForest {
    trees: Vec<Vec<Node>>,
    depth: u32,
    tree_rows: usize,
    columns: usize,
}

impl FittedIsolationForest {
    /// Each row's strangeness, from 0 to 1. Ordinary rows score about 0.5 or less. It is
    /// scikit-learn's `score_samples` with the sign changed.
    pub fn scores(&self, data: ArrayView2<f32>) -> Result<Vec<f64>, SamplingError> {
        if data.ncols() != self.columns {
            return Err(SamplingError::Columns { given: data.ncols(), expected: self.columns });
        }
        let usual = expected_path(self.tree_rows) * self.trees.len() as f64;
        let mut scores = vec![0.0; data.nrows()];
        scores.par_chunks_mut(BLOCK).enumerate().for_each(|(block, paths)| {
            self.trees.iter().for_each(|tree| self.add_paths(tree, data, block * BLOCK, paths));
            for path in paths {
                *path = if usual > 0.0 { (-*path / usual).exp2() } else { 0.5 };
            }
        });
        Ok(scores)
    }

    fn add_paths(&self, tree: &[Node], data: ArrayView2<f32>, first_row: usize, paths: &mut [f64]) {
        let positions = &mut [0u32; BLOCK][..paths.len()];
        for _ in 0..self.depth {
            for (row, position) in (first_row..).zip(positions.iter_mut()) {
                let node = &tree[*position as usize];
                *position = node.children[usize::from(node.cut.goes_right(&data, row))];
            }
        }
        for (path, &position) in paths.iter_mut().zip(positions.iter()) {
            *path += tree[position as usize].path;
        }
    }
}
