//! From scores and their shadows' scores to p-values and q-values.

/// The p-value of a score that so many of so many shuffles reached. The score counts as one of them, so it is never 0.
pub(crate) fn permutation_p_value(reached: usize, shuffles: usize) -> f64 {
    (1 + reached) as f64 / (1 + shuffles) as f64
}

/// Each score's p-value against one pool of all features' shadows.
pub(crate) fn pooled_p_values(scores: &[f64], pool: impl Iterator<Item = f64>) -> Vec<f64> {
    let (counts, size) = exceedances(scores, pool);
    counts.into_iter().map(|count| permutation_p_value(count, size)).collect()
}

/// Each score's p-value against the best shadow of each shuffle, which allows for testing all features.
pub(crate) fn max_t_p_values(scores: &[f64], best_shadows: &[f64]) -> Vec<f64> {
    pooled_p_values(scores, best_shadows.iter().copied())
}

/// For each score, how many of the pool are at or above it; and the pool's size. The pool is the longer by far,
/// so it is read once and never sorted.
fn exceedances(scores: &[f64], pool: impl Iterator<Item = f64>) -> (Vec<usize>, usize) {
    let order = ascending(scores);
    let sorted: Vec<f64> = order.iter().map(|&index| scores[index]).collect();
    let mut reaching = vec![0; scores.len() + 1];
    let grid = Grid::new(&sorted);
    // On a wide table the trees never use most columns, whose scores are then all 0.
    let at_most_zero = grid.count_at_most(0.0);
    pool.for_each(|it| reaching[if it == 0.0 { at_most_zero } else { grid.count_at_most(it) }] += 1);
    let (mut counts, mut at_or_above) = (vec![0; scores.len()], 0);
    for (rank, &index) in order.iter().enumerate().rev() {
        at_or_above += reaching[rank + 1];
        counts[index] = at_or_above;
    }
    (counts, at_or_above + reaching[0])
}

/// Cuts the range of sorted scores into equal cells, so that a search need only look at the few in one.
struct Grid<'a> {
    sorted: &'a [f64],
    lowest: f64,
    cells_a_unit: f64,
    /// The number of scores before each cell, and then of all.
    starts: Vec<usize>,
}

impl<'a> Grid<'a> {
    fn new(sorted: &'a [f64]) -> Self {
        // The few real effects would stretch the cells, so they share the last.
        let [lowest, high] =
            [0, sorted.len() * 19 / 20].map(|index| sorted.get(index).copied().unwrap_or(0.0));
        let cells = 2 * sorted.len() + 1;
        let cells_a_unit = Some(cells as f64 / (high - lowest)).filter(|it| it.is_finite()).unwrap_or(0.0);
        let mut grid = Self { sorted, lowest, cells_a_unit, starts: vec![0; cells + 1] };
        for &score in sorted {
            let cell = grid.cell(score);
            grid.starts[cell + 1] += 1;
        }
        (0..cells).for_each(|cell| grid.starts[cell + 1] += grid.starts[cell]);
        grid
    }

    fn cell(&self, score: f64) -> usize {
        (((score - self.lowest) * self.cells_a_unit) as usize).min(self.starts.len() - 2)
    }

    fn count_at_most(&self, bound: f64) -> usize {
        let cell = self.cell(bound);
        let (start, end) = (self.starts[cell], self.starts[cell + 1]);
        // Counting a fixed number spares a branch that no processor could predict. Later cells' scores are too high.
        match self.sorted[start..].first_chunk::<6>().filter(|few| end - start <= few.len()) {
            Some(few) => start + few.iter().map(|&score| usize::from(score <= bound)).sum::<usize>(),
            None => start + self.sorted[start..end].partition_point(|&score| score <= bound),
        }
    }
}

/// Benjamini and Hochberg's q-values: the least false discovery rate at which each p-value is a discovery.
pub fn q_values(p_values: &[f64]) -> Vec<f64> {
    let (mut q_values, mut least) = (vec![1.0; p_values.len()], 1.0_f64);
    for (rank, &index) in ascending(p_values).iter().enumerate().rev() {
        least = least.min(p_values[index] * p_values.len() as f64 / (rank + 1) as f64);
        q_values[index] = least;
    }
    q_values
}

fn ascending(values: &[f64]) -> Vec<usize> {
    let mut pairs: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|(_, index)| index).collect()
}
