use shadowsel::{Decision, ImportanceChoice, LearnerChoice};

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
