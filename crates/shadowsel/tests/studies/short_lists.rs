use std::sync::Mutex;

use shadowsel::report::{Minimal, MinimalStep};
use shadowsel::{BinnedColumn, Column, CrossValidation, Data, Labels, Observer, ScoreChoice};

use super::tables::{feature, planted, quick, uniform};

fn names(steps: &[MinimalStep]) -> Vec<&str> {
    steps.iter().map(|step| step.feature.as_str()).collect()
}

/// The target is 4·`a` + 2·`b` + `c`, and `near` is `a` with a little noise.
fn graded(rows: usize, change: impl Fn(usize, f64) -> f64) -> Data {
    let [a, b, c, blur] = [1, 2, 3, 4].map(|seed| uniform(rows, seed));
    let y = (0..rows).map(|row| change(row, 4.0 * a[row] + 2.0 * b[row] + c[row])).collect();
    let near = a.iter().zip(blur).map(|(a, blur)| a + 0.1 * blur).collect();
    let columns = [("near", near), ("c", c), ("copy", b.clone()), ("b", b), ("a", a)];
    Data::builder("y", Column::Numbers(y))
        .features(columns.map(|(name, it)| feature(name, it)))
        .build()
        .unwrap()
}

#[test]
fn the_top_list_prefers_a_weak_column_to_a_strong_ones_twin() {
    for seed in 0..3 {
        let results = quick().seed(seed).top(3).select(&graded(600, |_, y| y)).unwrap();
        let Minimal { steps, further_steps, top, .. } = results.minimal.as_ref().unwrap();
        assert!(matches!(names(steps)[..], ["a" | "near", "b" | "copy", "c"]), "{steps:?}");
        assert!(matches!(names(further_steps)[..], ["a" | "near"]) && *top == Some(3));
        assert!(results.subset(false, 0).len() == 3 && results.best_first()[2].name == "c");
    }
}

#[test]
fn the_curve_is_the_error_that_each_length_leaves() {
    let minimal = quick().minimal(true).select(&graded(2000, |_, y| y)).unwrap().minimal.unwrap();
    // A uniform number times k has a variance of k² / 12.
    let expected = [21.0, 5.0, 1.0].map(|squares: f64| (squares / 12.0).sqrt());
    let found = [minimal.baseline.unwrap(), minimal.steps[0].score, minimal.steps[1].score];
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.04), "{found:?}");
    assert!(minimal.steps.len() == 3 && minimal.steps.iter().all(|step| step.standard_error.unwrap() < 0.02));
}

#[test]
fn no_list_holds_a_copy_however_long_it_may_be() {
    let data = graded(400, |_, y| y);
    assert_eq!(quick().top(50).select(&data).unwrap().minimal.unwrap().steps.len(), 4);
    assert_eq!(quick().top(2).minimal(true).select(&data).unwrap().minimal.unwrap().steps.len(), 2);
    assert_eq!(quick().top(4).minimal(true).select(&data).unwrap().minimal.unwrap().steps.len(), 3);
    let kept = planted(400, None).keep(["a"]).build().unwrap();
    assert_eq!(names(&quick().top(5).select(&kept).unwrap().minimal.unwrap().steps), ["b"]);
    assert!(quick().top(0).check().unwrap_err().to_string().starts_with("top is 0"));
}

#[test]
fn one_wild_target_does_not_decide_the_list() {
    let data = graded(600, |row, y| if row == 7 { 1e6 } else { y });
    let steps = quick().minimal(true).select(&data).unwrap().minimal.unwrap().steps;
    assert!(matches!(names(&steps)[..], ["a" | "near", "b" | "copy", "c", ..]), "{steps:?}");
}

#[test]
fn with_nothing_accepted_the_list_is_empty() {
    let data = Data::builder("y", Column::Numbers(uniform(100, 1))).features([feature("x", uniform(100, 2))]);
    let results = quick().top(3).select(&data.build().unwrap()).unwrap();
    assert!(results.minimal.unwrap().steps.is_empty() && results.correlated.unwrap().is_empty());
}

#[test]
fn the_same_columns_score_the_same_in_the_list_and_in_the_report() {
    for classes in [None, Some(2), Some(3), Some(14)] {
        let data = planted(500, classes).build().unwrap();
        let results = quick().seed(3).minimal(true).select(&data).unwrap();
        let (details, minimal) = (data.details(&results, None, &()).unwrap(), results.minimal.unwrap());
        let (own, familiar) = (details.validation.unwrap(), details.familiar_validation.unwrap());
        assert_eq!((own.selected, own.baseline), (minimal.all_accepted, minimal.baseline));
        assert_eq!(own.short_list, Some(minimal.steps[1].score));
        assert!(familiar.short_list.unwrap() > familiar.baseline.unwrap() + 0.4, "{familiar:?}");
    }
}

#[test]
fn with_blocks_no_fold_trains_on_the_future() {
    let data = planted(240, None).block(10).build().unwrap();
    let mut lengths = Vec::new();
    let select = |_: &Data, rows: &[u32]| {
        assert_eq!(rows, Vec::from_iter(0..rows.len() as u32));
        lengths.push(rows.len());
        Ok::<_, shadowsel::Error>(vec!["a".to_owned(), "b".to_owned()])
    };
    assert!(
        CrossValidation::new().score(ScoreChoice::R2).evaluate_selection(&data, select, &()).unwrap() > 0.8
    );
    assert_eq!(lengths, [40, 80, 120, 160, 200]);
}

#[test]
fn the_search_shows_its_progress_and_can_be_cancelled() {
    struct Impatient(Mutex<Vec<(usize, usize)>>);
    impl Observer for Impatient {
        fn short_list_progress(&self, fitted: usize, total: usize) {
            self.0.lock().unwrap().push((fitted, total));
        }
        fn is_cancelled(&self) -> bool {
            !self.0.lock().unwrap().is_empty()
        }
    }
    let mut run = quick().minimal(true).start(&graded(400, |_, y| y)).unwrap();
    run.advance(&()).unwrap();
    let observer = Impatient(Mutex::default());
    let results = run.finish(&observer).unwrap();
    // Four lengths, on five folds and on all rows.
    assert_eq!(observer.0.lock().unwrap()[0], (0, 24));
    assert!(results.minimal.is_none() && results.warnings.iter().any(|it| it.contains("is left out")));
}

#[test]
fn a_chain_of_related_columns_is_no_group_and_copied_text_is_one() {
    // Neighbours share three of their four parts, and so correlate at 0.75. The ends share none.
    let parts = Vec::from_iter((0..8).map(|seed| uniform(3000, seed)));
    let link =
        |first: usize| Vec::from_iter((0..3000).map(|row| (first..first + 4).map(|it| parts[it][row]).sum()));
    let level = Vec::from_iter(uniform(3000, 9).into_iter().map(|value| (5.0 * value) as usize));
    let y = (0..3000).map(|row| parts.iter().map(|part| part[row]).sum::<f64>() + level[row] as f64 / 2.0);
    let text = |name, words: [&str; 5]| {
        BinnedColumn::new(name, &Column::Categories(Labels::new(level.iter().map(|&it| Some(words[it])))))
    };
    let data = Data::builder("y", Column::Numbers(y.collect()))
        .features((0..5).map(|first| feature(&first.to_string(), link(first))))
        .features([text("plan", ["a", "b", "c", "d", "e"]), text("code", ["z", "x", "y", "v", "w"])]);
    let results = quick().select(&data.build().unwrap()).unwrap();
    let (numbers, texts): (Vec<_>, Vec<_>) =
        results.correlated.iter().flatten().partition(|group| group[0].len() == 1);
    assert!(matches!(texts[..], [group] if group.len() == 2));
    let are_neighbours = |group: &&Vec<String>| group[0].as_bytes()[0].abs_diff(group[1].as_bytes()[0]) == 1;
    assert!(numbers.len() == 3 && numbers.iter().all(|group| group.len() == 2 && are_neighbours(group)));
    let csv = results.to_csv();
    assert!(csv.lines().next().unwrap().contains(",correlated_group,reason,"));
    assert_eq!(csv.lines().filter(|line| line.contains(",1,,")).count(), 2);
}
