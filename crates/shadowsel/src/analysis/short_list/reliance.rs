//! What a model would lose with each of its features, told from its SHAP values without fitting it again.
//!
//! A prediction is the sum of the features' SHAP values. If one feature goes, the others make up for as much of
//! its values as a linear regression on theirs can, and the rest is lost. So of two features that tell the same,
//! either is cheap to drop however strong it is, and the other is then dear.

use ndarray::{Array2, Axis};
use shadowsel_core::{Fitted, Link};
use shadowsel_treeshap::Explainer;

use crate::BinnedColumn;
use crate::analysis::validation::RowSample;

/// The rows that are explained, unless their SHAP values would be more than `MOST_VALUES`.
const ROWS: usize = 768;
const FEWEST_ROWS: usize = 64;
const MOST_VALUES: usize = 1 << 21;
/// The regression costs the cube of the features. Of more than this, the weakest go, whatever they repeat.
const MOST_REGRESSED: usize = 200;
/// Each feature counts as having this share of its values to itself, which keeps the regression steady.
const RIDGE: f64 = 0.05;

/// Each feature's SHAP values, as a row. Its entries run over targets, rows of the table and outputs.
pub(super) struct Contributions(Array2<f64>);

impl Contributions {
    /// `members` lists each feature's places among the `columns` of the models, of which each target has one.
    pub fn measure<'a>(
        models: impl Iterator<Item = (&'a RowSample, &'a Fitted)>,
        columns: &[&BinnedColumn],
        members: &[Vec<usize>],
    ) -> Self {
        let mut by_feature = vec![Vec::new(); members.len()];
        for (training, model) in models {
            let (outputs, rows) = (model.ensemble().outputs(), training.rows.len());
            let count = (MOST_VALUES / (columns.len() * outputs)).clamp(FEWEST_ROWS, ROWS).min(rows);
            let indices = (0..count).map(|position| position * rows / count);
            let row_cells = |index: usize| {
                columns.iter().map(move |column| column.codes.value(training.rows[index] as usize) as f32)
            };
            let cells: Vec<f32> = indices.clone().flat_map(row_cells).collect();
            let values = Explainer::<f64>::new(model.ensemble()).shap_values(&cells);
            let values = values.expect("there is a cell for each row and column");
            let (unit, mean_weight) = (standard_unit(training, model), training.total_weight() / rows as f64);
            for (index, row) in indices.zip(values.chunks(columns.len() * outputs)) {
                let factor = (training.weight(index) / mean_weight.max(f64::MIN_POSITIVE)).sqrt() / unit;
                for (entries, positions) in by_feature.iter_mut().zip(members) {
                    let total = |output| {
                        positions.iter().map(|position| row[position * outputs + output]).sum::<f64>()
                    };
                    entries.extend((0..outputs).map(|output| factor * total(output)));
                }
            }
        }
        let shape = (members.len(), by_feature.first().map_or(0, Vec::len));
        Self(Array2::from_shape_vec(shape, by_feature.concat()).expect("each feature has as many entries"))
    }

    /// The `count` cheapest of the first `droppable` features, in the order in which to drop them. Of equals,
    /// the later goes first.
    pub fn cheapest(&self, droppable: usize, count: usize) -> Vec<usize> {
        let (values, features) = (&self.0, self.0.nrows());
        let mut left: Vec<usize> = (0..droppable).rev().collect();
        if features > MOST_REGRESSED {
            let sizes: Vec<f64> = values.axis_iter(Axis(0)).map(|row| row.dot(&row)).collect();
            left.sort_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
            left.truncate(count);
            return left;
        }
        // A product of matrices would round differently from one processor to another.
        let mut products = Array2::from_shape_fn([features; 2], |(a, b)| values.row(a).dot(&values.row(b)));
        // A feature that no tree uses has only zeros.
        let floor = 1e-12 * (1.0 + products.diag().sum());
        products.diag_mut().mapv_inplace(|size| size * (1.0 + RIDGE) + floor);

        let (mut inverse, mut coefficients) = (invert(products), vec![1.0_f64; features]);
        let mut drop_one = || {
            let loss =
                |position: &usize| coefficients[left[*position]].powi(2) / inverse[[left[*position]; 2]];
            let feature = left.remove((0..left.len()).min_by(|a, b| loss(a).total_cmp(&loss(b)))?);
            // The regression of the prediction on the others, by one step of elimination.
            let (pivot_row, coefficient) = (inverse.row(feature).to_owned(), coefficients[feature]);
            for (other, mut row) in inverse.axis_iter_mut(Axis(0)).enumerate() {
                let ratio = pivot_row[other] / pivot_row[feature];
                coefficients[other] -= ratio * coefficient;
                row.scaled_add(-ratio, &pivot_row);
            }
            Some(feature)
        };
        (0..count).map_while(|_| drop_one()).collect()
    }
}

/// The change in a model's output that moves its prediction by about one standard deviation of the target.
fn standard_unit(training: &RowSample, model: &Fitted) -> f64 {
    let deviation = Some(training.deviation()).filter(|deviation| deviation.is_normal()).unwrap_or(1.0);
    // A chance moves by its own variance for each unit of log-odds.
    if model.link_kind() == Link::Logit { 1.0 / deviation } else { deviation }
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no choice of pivots.
fn invert(mut matrix: Array2<f64>) -> Array2<f64> {
    for pivot in 0..matrix.nrows() {
        let divisor = std::mem::replace(&mut matrix[[pivot, pivot]], 1.0);
        let pivot_row = &matrix.row(pivot) / divisor;
        for mut row in matrix.axis_iter_mut(Axis(0)) {
            let factor = std::mem::take(&mut row[pivot]);
            row.scaled_add(-factor, &pivot_row);
        }
        matrix.row_mut(pivot).assign(&pivot_row);
    }
    matrix
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::{Contributions, invert};

    #[test]
    fn one_of_two_strong_twins_goes_before_a_weak_feature_and_the_other_stays() {
        let values = array![
            [3.0, 3.0, -3.0, -3.0],
            [1.5, -1.5, 1.5, -1.5],
            [3.0, 3.0, -3.0, -3.0],
            [0.0, 0.0, 0.0, 0.0]
        ];
        let order = Contributions(values).cheapest(4, 4);
        assert!(matches!(order[..], [3, 0 | 2, 1, 0 | 2]), "{order:?}");
    }

    #[test]
    fn a_matrix_times_its_inverse_is_the_identity() {
        let matrix = array![[4.0, 1.0, 2.0], [1.0, 3.0, 0.5], [2.0, 0.5, 5.0]];
        let error = matrix.dot(&invert(matrix.clone())) - ndarray::Array2::<f64>::eye(3);
        assert!(error.iter().all(|error| error.abs() < 1e-14));
    }
}
