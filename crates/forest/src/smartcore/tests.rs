use serde_json::{Value, json};
use shadowsel_core::{Codes, Random, Target};

use super::*;

const ROWS: usize = 120;
const TREES: usize = 9;

/// Two ordered columns, one with missing values, and a categorical one.
fn columns() -> Vec<Codes> {
    let mut random = Random::new(1);
    let mut cells = |first: usize, count| (0..ROWS).map(|_| (first + random.below(count)) as u8).collect();
    vec![Codes::ordered(cells(1, 60)), Codes::ordered(cells(0, 8)), Codes::categorical(cells(0, 5))]
}

fn signal(columns: &[Codes], row: usize) -> u32 {
    u32::from(columns[0].cells()[row]) / 6 + u32::from(columns[1].cells()[row]) + row as u32 % 3
}

fn all_rows() -> Vec<u32> {
    (0..ROWS as u32).collect()
}

/// Our reading of a forest: its outputs for each row.
fn outputs(reading: &Reading, forest: &impl serde::Serialize) -> Vec<Vec<f64>> {
    let mut ensemble = Ensemble::new(3, vec![0.0; reading.data.target().outputs()]).unwrap();
    for (tree, _) in reading.trees(&SubForest::read(forest).unwrap(), &all_rows()).unwrap() {
        ensemble.push(tree, 0).unwrap();
    }
    (0..ROWS).map(|row| ensemble.predict(|column| reading.data.columns()[column].value(row))).collect()
}

#[test]
fn a_regressor_predicts_as_smartcore_does() {
    let columns = columns();
    let y: Vec<f64> = (0..ROWS).map(|row| f64::from(signal(&columns, row))).collect();
    let (columns, target) = (columns.iter().collect::<Vec<_>>(), Target::numbers(y.clone()).unwrap());
    let reading = Reading::new(Training::new(&columns, &target, None).unwrap(), TREES);
    let x = reading.matrix(&all_rows()).unwrap();
    let parameters = RandomForestRegressorParameters::default().with_n_trees(TREES).with_keep_samples(true);
    let forest = Regressor::fit(&x, &y, parameters).unwrap();
    for (ours, theirs) in outputs(&reading, &forest).iter().zip(forest.predict(&x).unwrap()) {
        assert!((ours[0] - theirs).abs() < 1e-12, "{ours:?} against {theirs}");
    }
}

#[test]
fn a_classifier_votes_as_smartcore_does() {
    // In the last case class 1 has no rows.
    for classes in [&[0, 1][..], &[0, 1, 2], &[0, 2, 3]] {
        let columns = columns();
        let y: Vec<u32> =
            (0..ROWS).map(|row| classes[signal(&columns, row) as usize / 4 % classes.len()]).collect();
        let (columns, target) = (columns.iter().collect::<Vec<_>>(), Target::classes(y.clone()).unwrap());
        let reading = Reading::new(Training::new(&columns, &target, None).unwrap(), TREES);
        let x = reading.matrix(&all_rows()).unwrap();
        let parameters = RandomForestClassifierParameters::default().with_n_trees(TREES as u16);
        let forest = Classifier::fit(&x, &y, parameters.with_keep_samples(true)).unwrap();
        for (ours, theirs) in outputs(&reading, &forest).into_iter().zip(forest.predict(&x).unwrap()) {
            let shares = if let [second] = ours[..] { vec![1.0 - second, second] } else { ours };
            assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            assert!(
                shares.iter().all(|&share| share < shares[theirs as usize] + 1e-12),
                "{shares:?}, {theirs}"
            );
        }
    }
}

/// If a new version of smartcore fails this, check `nodes.rs` against the text that it prints, and record that.
#[test]
fn smartcore_serialises_in_the_recorded_shape() {
    let x = DenseMatrix::new(6, 1, vec![1.0, 1.0, 1.0, 3.0, 3.0, 3.0], true).unwrap();
    let regressor = RandomForestRegressorParameters::default().with_n_trees(1).with_keep_samples(true);
    let classifier = RandomForestClassifierParameters::default().with_n_trees(1).with_keep_samples(true);
    let found = json!({
        "regressor": Regressor::fit(&x, &vec![2.0, 2.0, 2.0, 6.0, 6.0, 6.0], regressor).unwrap(),
        "classifier": Classifier::fit(&x, &vec![0, 0, 0, 1, 1, 1], classifier).unwrap(),
    });
    let recorded: Value = serde_json::from_str(include_str!("../../tests/fixtures/smartcore.json")).unwrap();
    assert!(found == recorded, "smartcore now writes\n{found}");

    let (codes, target) =
        (Codes::ordered(vec![1, 1, 1, 3, 3, 3]), Target::classes(vec![0, 0, 0, 1, 1, 1]).unwrap());
    let columns = [&codes];
    let reading = Reading::new(Training::new(&columns, &target, None).unwrap(), 1);
    let (tree, drawn) =
        &reading.trees(&SubForest::read(&recorded["classifier"]).unwrap(), &all_rows()).unwrap()[0];
    let left = drawn.iter().filter(|&&row| row < 3).count() as f64;
    let right = drawn.len() as f64 - left;
    assert_eq!([tree.cover(0), tree.cover(1), tree.cover(2)], [left + right, left, right]);
    assert_eq!(tree.split(0).unwrap().gain(), left * right / (left + right));
}

#[test]
fn bags_hold_whole_groups_and_depth_counts_splits() {
    let columns = columns();
    let target =
        Target::numbers((0..ROWS).map(|row| 1e9 + f64::from(signal(&columns, row))).collect()).unwrap();
    let columns: Vec<&Codes> = columns.iter().collect();
    let groups: Vec<u32> = all_rows().iter().map(|row| row / 4).collect();
    let design = Design::new(ROWS).unwrap().with_groups(&groups).unwrap();
    let learner = Smartcore::default().with_trees(TREES).with_max_depth(2).with_mtry(99);
    let fitted = learner.fit(&Training::new(&columns, &target, None).unwrap(), &design, 0).unwrap();
    assert_eq!(fitted.ensemble().trees().iter().map(|tree| tree.leaves()).collect::<Vec<_>>(), [4; TREES]);
    for bag in (0..TREES).map(|tree| fitted.bag(tree).unwrap()) {
        assert!((0..ROWS).all(|row| bag.contains(row) == bag.contains(row / 4 * 4)));
        assert!((0..ROWS).any(|row| !bag.contains(row)));
    }
    let error = |row| (fitted.predict(|column| columns[column].value(row))[0] - target.value(row, 0)).abs();
    assert!((0..ROWS).map(error).sum::<f64>() / (ROWS as f64) < 2.0);

    let weighted = Training::new(&columns, &target, Some(&[1.0; ROWS])).unwrap();
    assert!(learner.fit(&weighted, &design, 0).unwrap_err().to_string().contains("weights"));
}
