use std::sync::atomic::AtomicBool;

use shadowsel::Column;

use super::tables::{planted, quick};

/// Shares are 1, 2/3, 1/3 and 0, so the sample variances are 0, 1/3, 1/3 and 0, with mean 1/6. Half of
/// the features are selected on average, so the index is 1 − (1/6) / (1/2 · 1/2) = 1/3.
#[test]
fn the_index_is_nogueiras() {
    let run = quick().repeats(3).start(&planted(50, None).build().unwrap()).unwrap();
    let finish = |sets: [&[u32]; 3]| run.finish_with(&sets.map(<[u32]>::to_vec), &());
    let index = |sets| finish(sets).unwrap().stability.unwrap().index;
    assert!((index([&[0, 1], &[0, 1], &[0, 2]]).unwrap() - 1.0 / 3.0).abs() < 1e-12);
    // The paper's bounds: 1 for equal sets, and −1 / (repeats − 1) at the least.
    assert_eq!(index([&[1, 3]; 3]), Some(1.0));
    assert!((index([&[0], &[1], &[2, 3]]).unwrap() + 0.5).abs() < 1e-12);
    assert_eq!((index([&[]; 3]), index([&[0, 1, 2, 3]; 3])), (None, None));
    assert_eq!(finish([&[0], &[0], &[1]]).unwrap().features[0].stability, Some(2.0 / 3.0));
    assert!(finish([&[4]; 3]).is_err());
}

#[test]
fn a_caller_who_runs_the_half_samples_gets_the_same_result() {
    let subjects = Column::Numbers((0..400).map(|row| f64::from(row / 4)).collect());
    let data = planted(400, Some(2)).groups("id", subjects).build().unwrap();
    let results = quick().repeats(3).threads(1).select(&data).unwrap();
    assert!(results.features[0].stability == Some(1.0) && results.features[3].stability.unwrap() < 1.0);
    assert_eq!(results.settings["repeats"], 3);

    let mut run = quick().repeats(3).threads(3).start(&data).unwrap();
    run.advance(&()).unwrap();
    let repeat = |repeat| {
        let (rows, mut half) = run.half_sample(repeat).unwrap();
        half.advance(&()).unwrap();
        (rows, half.accepted())
    };
    let (rows, accepted): (Vec<_>, Vec<_>) = (0..run.repeats()).map(repeat).unzip();
    assert!(rows[0] != rows[1] && rows[0].len() == 200);
    assert!(rows[0].chunks(4).all(|subject| subject[0] / 4 == subject[3] / 4));
    assert_eq!(run.finish_with(&accepted, &()).unwrap().to_json(), results.to_json());
}

#[test]
fn a_cancelled_finish_keeps_the_decisions_and_says_what_is_missing() {
    let mut run = quick().repeats(2).minimal(true).start(&planted(200, None).build().unwrap()).unwrap();
    run.advance(&()).unwrap();
    let results = run.finish(&AtomicBool::new(true)).unwrap();
    assert_eq!((results.stability, &results.minimal), (None, &None));
    assert_eq!(results.warnings.iter().filter(|warning| warning.contains("left out")).count(), 2);
    assert_eq!(results.features, run.results().features);
}
