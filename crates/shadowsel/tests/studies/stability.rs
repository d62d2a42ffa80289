use std::sync::atomic::AtomicBool;

use shadowsel::Column;

use super::tables::{planted, quick};

#[test]
fn half_samples_give_one_result_on_any_threads() {
    let subjects = Column::Numbers((0..400).map(|row| f64::from(row / 4)).collect());
    let data = planted(400, Some(2)).groups("id", subjects).build().unwrap();
    let results = quick().repeats(3).threads(1).select(&data).unwrap();
    assert!(results.features[0].stability == Some(1.0) && results.features[3].stability.unwrap() < 1.0);
    assert_eq!(results.settings["repeats"], 3);
    assert_eq!(quick().repeats(3).threads(3).select(&data).unwrap(), results);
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
