//! Plugs a learner of your own into a selection: here, one stump on every column.
//!
//! Run it with `cargo run --example own_learner`.

use shadowsel::forest::{Design, Ensemble, FitError, Fitted, Learner, Random, Split, Training, TreeBuilder};
use shadowsel::{Column, Data, Decision, Selector, ndarray::Array2};

/// Cuts each column at its mean code, and predicts the mean target on each side.
struct Stumps;

impl Learner for Stumps {
    fn fit(&self, data: &Training, _design: &Design, _seed: u64) -> Result<Fitted, FitError> {
        let mut ensemble = Ensemble::new(data.columns().len(), vec![0.0; data.target().outputs()])?;
        for (feature, column) in data.columns().iter().enumerate() {
            let mean_code =
                column.cells().iter().map(|&code| f64::from(code)).sum::<f64>() / data.rows() as f64;
            let split = Split::at_most(feature as u32, mean_code, [1, 2]);
            let sides: (Vec<usize>, Vec<usize>) =
                (0..data.rows()).partition(|&row| split.goes_left(column.value(row)));
            let weight = |rows: &[usize]| rows.iter().map(|&row| data.weight(row)).sum::<f64>();

            let mut tree = TreeBuilder::new(data.target().outputs());
            tree.split(weight(&sides.0) + weight(&sides.1), split);
            for rows in [sides.0, sides.1] {
                let divisor = (weight(&rows) * data.columns().len() as f64).max(f64::MIN_POSITIVE);
                let sum = |output| {
                    rows.iter().map(|&row| data.weight(row) * data.target().value(row, output)).sum::<f64>()
                };
                let values: Vec<f64> =
                    (0..data.target().outputs()).map(|output| sum(output) / divisor).collect();
                tree.leaf(weight(&rows), &values);
            }
            ensemble.push(tree.build()?, 0)?;
        }
        Ok(Fitted::new(ensemble))
    }
}

fn accepted_columns() -> Result<Vec<String>, shadowsel::Error> {
    let mut random = Random::new(0);
    let x = Array2::from_shape_simple_fn((300, 4), || random.unit());
    let y = Column::Numbers(x.rows().into_iter().map(|row| row[0] - row[2]).collect());
    let data = Data::builder("y", y).matrix(x.view(), ["a", "b", "c", "d"]).build()?;
    let results = Selector::new().custom_learner(Stumps).select(&data)?;
    Ok(results.with_decision(Decision::Accepted).map(|feature| feature.name.clone()).collect())
}

fn main() -> Result<(), shadowsel::Error> {
    println!("accepted: {}", accepted_columns()?.join(", "));
    Ok(())
}

#[test]
fn finds_the_two_columns_of_the_target() {
    assert_eq!(accepted_columns().unwrap(), ["a", "c"]);
}
