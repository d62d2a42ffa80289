use shadowsel::{Column, Cuts, Decision, ImportanceChoice, LearnerChoice};

use super::tables::{planted, quick};

#[test]
fn smartcore_finds_the_signal_with_every_metric_at_any_thread_count() {
    for classes in [None, Some(2), Some(3)] {
        let data = planted(150, classes).build().unwrap();
        for word in ImportanceChoice::WORDS {
            let options = quick().learner(LearnerChoice::Smartcore).trees(10).max_depth(3);
            let options = options.importance(word.parse::<ImportanceChoice>().unwrap());
            let [one, three] = [1, 3].map(|threads| options.clone().threads(threads).select(&data).unwrap());
            assert_eq!(one.to_json(), three.to_json());
            let (a, noise) = (&one.features[0], &one.features[3]);
            assert!(2 * a.hits > a.trials && noise.decision != Decision::Accepted, "{word}, {classes:?}");
        }
    }
}

#[test]
fn what_smartcore_cannot_do_is_refused_before_any_trial() {
    let options = quick().learner(LearnerChoice::Smartcore);
    let column = || Column::Numbers((0..150).map(|row| f64::from(1 + row / 75)).collect());
    let cases = [
        (options.clone(), planted(150, None).weights("w", column()), "have weights"),
        (options.clone(), planted(150, Some(2)).strata("s", column()), "classes with strata"),
        (options.clone().cuts(Cuts::Random(3)), planted(150, None), "random cuts"),
    ];
    for (options, data, reason) in cases {
        let message = options.start(&data.build().unwrap()).err().unwrap().to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert!(options.start(&planted(150, None).strata("s", column()).build().unwrap()).is_ok());
}
