//! The test behind the signals, on real columns.

use shadowsel::Column;
use shadowsel::forest::Bins;
use shadowsel_signals::{Outcome, Rows, Study, Variable};

use crate::tables::uniform;

#[test]
fn a_tumours_measurements_add_nothing_to_the_two_that_were_planted() {
    let text =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../datasets/cancer.csv")).unwrap();
    let rows = Vec::from_iter(
        text.lines().skip(1).map(|line| Vec::from_iter(line.split(',').filter_map(|it| it.parse().ok()))),
    );
    let columns =
        Vec::from_iter((0..30).map(|column| Vec::<f64>::from_iter(rows.iter().map(|row| row[column]))));
    let variable = |values: &Vec<f64>| {
        let (bins, codes) = Bins::fit_encode(&Column::Numbers(values.clone()));
        Variable::new(&codes, |code| bins.value(code))
    };
    let variables = Vec::from_iter(columns.iter().map(variable));
    let relative =
        |column: usize, row: usize| columns[column][row] * 569.0 / columns[column].iter().sum::<f64>();

    let mut false_findings = 0;
    for (a, b) in (0..15).map(|a| (a, 29 - a)) {
        let noise = uniform(569, a as u64);
        let y = (0..569).map(|row| {
            f64::from(relative(a, row) > 1.0)
                + relative(a, row).ln_1p() * relative(b, row).tanh()
                + noise[row]
        });
        let study = Study::new(&variables, vec![Outcome::Numbers(y.collect())], Rows::new(569)).unwrap();
        assert!(study.adds(a, &[b]) < 1e-6);
        false_findings +=
            (0..30).filter(|&other| other != a && other != b && study.adds(other, &[a, b]) < 0.05).count();
    }
    // 5% of these 420 tests would be 21.
    assert!(false_findings <= 28, "{false_findings}");
}
