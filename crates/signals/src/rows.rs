//! How the rows were made.

use shadowsel_scan::dependence::Grouping;

/// Weights, strata, and the ways in which rows may depend on each other. Labels are small numbers, one for each row.
#[derive(Debug, Clone)]
#[must_use]
pub struct Rows {
    pub(crate) weights: Vec<f64>,
    pub(crate) strata: Grouping,
    /// Each kind of group, and whether it counts only if the errors show it.
    pub(crate) groupings: Vec<(Grouping, bool)>,
    /// For each time, the rows in its order.
    pub(crate) orders: Vec<Vec<usize>>,
}

impl Rows {
    /// So many independent rows.
    pub fn new(rows: usize) -> Self {
        Self {
            weights: vec![1.0; rows],
            strata: Grouping::new(vec![0; rows]),
            groupings: Vec::new(),
            orders: Vec::new(),
        }
    }

    /// Sampling weights, all above 0.
    pub fn with_weights(self, weights: &[f64]) -> Self {
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        Self { weights: weights.iter().map(|weight| weight / mean).collect(), ..self }
    }

    /// Rows are compared only within strata.
    pub fn with_strata(self, labels: Vec<u32>) -> Self {
        Self { strata: Grouping::new(labels), ..self }
    }

    /// Rows of one group may depend on each other in any way. Given several kinds of group, a test must pass under each.
    pub fn with_groups(mut self, labels: Vec<u32>) -> Self {
        self.groupings.push((Grouping::new(labels), false));
        self
    }

    /// Groups that count only while a model's errors cluster in them. Its columns may be all that their rows share.
    pub fn with_possible_groups(mut self, labels: Vec<u32>) -> Self {
        self.groupings.push((Grouping::new(labels), true));
        self
    }

    /// Rows that are near in time may depend on each other. Times may be tied.
    pub fn with_times(mut self, times: &[u32]) -> Self {
        let mut order = Vec::from_iter(0..times.len());
        order.sort_by_key(|&row| times[row]);
        self.orders.push(order);
        self
    }

    pub(crate) fn count(&self) -> usize {
        self.weights.len()
    }
}
