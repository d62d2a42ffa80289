//! The built-in models by which sets of columns are scored.

use shadowsel_core::{Codes, Fitted};
use shadowsel_forest::Boosting;

use super::model::RowSample;
use crate::{BinnedColumn, Error};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Judge {
    Forest {
        trees: usize,
    },
    /// Gradient boosting, which unlike a forest is hardly harmed by columns that it does not need.
    Boosting {
        rounds: usize,
        rate: f64,
        depth: usize,
        min_leaf: usize,
        cuts: usize,
    },
}

impl Judge {
    /// For a noisy target, on which larger trees would fit the noise.
    pub const GENTLE: Self = Self::Boosting { rounds: 30, rate: 0.2, depth: 4, min_leaf: 20, cuts: 3 };
    /// For a target that columns explain well, or explain only together.
    pub const DEEP: Self = Self::Boosting { rounds: 50, rate: 0.2, depth: 6, min_leaf: 10, cuts: 7 };

    /// The judges that are worth trying on a target with this many outputs.
    pub fn candidates(outputs: usize) -> &'static [Self] {
        /// Boosting grows a tree for each class, and a forest one for all.
        const MOST_BOOSTED_OUTPUTS: usize = 10;
        if outputs <= MOST_BOOSTED_OUTPUTS {
            &[Self::GENTLE, Self::DEEP]
        } else {
            &[Self::Forest { trees: 50 }]
        }
    }

    /// The same model with twice the trees, so that it owes less to chance.
    pub fn steadier(self) -> Self {
        match self {
            Self::Forest { trees } => Self::Forest { trees: 2 * trees },
            Self::Boosting { rounds, rate, depth, min_leaf, cuts } => {
                Self::Boosting { rounds: 2 * rounds, rate: rate / 2.0, depth, min_leaf, cuts }
            }
        }
    }

    pub fn fit(self, training: &RowSample, columns: &[&BinnedColumn], seed: u64) -> Result<Fitted, Error> {
        /// A round sees 70% of the rows up to this many, and a quarter of them beyond.
        const AMPLE_ROWS: usize = 2000;
        /// Even on a tiny table, a tree may have this many leaves.
        const FEWEST_LEAVES: usize = 30;
        let rows = training.rows.len();
        match self {
            Self::Forest { trees } => training.fit(columns, trees, seed),
            // With nothing to learn from, a forest is the mean.
            _ if columns.is_empty() || training.total_weight() == 0.0 => training.fit(columns, 1, seed),
            Self::Boosting { rounds, rate, depth, min_leaf, cuts } => {
                let boosting = Boosting::default()
                    .with_rounds(rounds)
                    .with_learning_rate(rate)
                    .with_max_depth(depth)
                    .with_cuts(Some(cuts))
                    .with_mtry((columns.len() / 4).clamp(32, 512))
                    .with_min_leaf((rows / FEWEST_LEAVES).clamp(1, min_leaf))
                    .with_tree_rows((7 * rows / 10).clamp(1, AMPLE_ROWS).max(rows / 4));
                training.fit_learner(&boosting, columns, seed)
            }
        }
    }

    /// A fitted model's predictions for these rows of the table, by row and then by output.
    pub fn predict(
        self,
        training: &RowSample,
        model: &Fitted,
        columns: &[&BinnedColumn],
        rows: &[u32],
    ) -> Vec<f64> {
        let codes: Vec<Codes> = columns.iter().map(|column| column.codes.take(rows)).collect();
        let (codes, indices) = (Vec::from_iter(&codes), Vec::from_iter(0..rows.len() as u32));
        let (ensemble, outputs) = (model.ensemble(), training.target.outputs());
        let mut predictions = ensemble.base().repeat(rows.len());
        for (number, tree) in ensemble.trees().iter().enumerate() {
            tree.for_each_leaf(&codes, &indices, |values, reached| {
                for &index in reached {
                    let sums = &mut predictions[index as usize * outputs + ensemble.first_output(number)..];
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                }
            });
        }
        predictions.chunks_exact_mut(outputs).for_each(|row| model.link(row));
        if let Self::Forest { trees } = self {
            soften_votes(&mut predictions, training, trees);
        }
        predictions
    }
}

/// Counts the classes' shares as one more vote, so that no chance is 0 and no one row decides the log-loss.
pub(crate) fn soften_votes(predictions: &mut [f64], training: &RowSample, votes: usize) {
    if training.target.class_count().is_some() {
        let (shares, weight) = (training.mean(), 1.0 / (votes + 1) as f64);
        let pairs = predictions.iter_mut().zip(shares.iter().cycle());
        pairs.for_each(|(chance, share)| *chance += weight * (share - *chance));
    }
}
