//! Whatever figures a caller hands over, every form is made, and no drawing holds a bad coordinate.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shadowsel_report::{BoxPlot, Results};

use crate::samples::worded;

fn figure() -> impl Strategy<Value = f64> {
    let edges = vec![0.0, -0.0, 1.0, 1.0 + f64::EPSILON, 1e-12, -1e12, 5e-324, f64::MAX, f64::MIN, f64::NAN];
    prop_oneof![prop::sample::select(edges), prop::num::f64::ANY, -1.0..1.0]
}

fn assert_drawable(markup: &str) {
    for (place, _) in markup.match_indices("NaN").chain(markup.match_indices("inf")) {
        let before = markup[..place].chars().next_back().unwrap();
        assert!(!"\"ML ->".contains(before), "{}", markup[place..].lines().next().unwrap());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_is_made(
        figures in prop::collection::vec(figure(), 1..6),
        name in "\\PC{0,60}",
        lengths in [0..5usize, 0..5usize, 0..8usize],
    ) {
        let mut next = figures.iter().copied().cycle();
        let mut results = worded(&name);
        results.features.truncate(lengths[0]);
        results.shadows.truncate(lengths[1]);
        for feature in &mut results.features {
            feature.history = next.by_ref().take(lengths[2]).collect();
            feature.class_importance = feature.history.clone();
            feature.median_importance = next.next().unwrap();
        }
        for trial in &mut results.shadows {
            [trial.min, trial.mean, trial.median, trial.max, trial.threshold] = [(); 5].map(|()| next.next().unwrap());
        }

        prop_assert_eq!(csv::Reader::from_reader(results.to_csv().as_bytes()).records().flatten().count(), lengths[0]);
        prop_assert!(results.to_table().contains(&results.verdict()));
        prop_assert!(serde_json::from_str::<Results>(&results.to_json()).is_ok());
        for is_linear in [false, true] {
            let svg = BoxPlot::new(&results).linear(is_linear).to_svg();
            prop_assert!(roxmltree::Document::parse(&svg).is_ok());
            assert_drawable(&svg);
        }
        #[cfg(feature = "html")]
        {
            use shadowsel_report::BinValues::{Number, Time};
            let mut details = crate::samples::details(&name, lengths[2]);
            for effect in &mut details.effects {
                effect.bins.truncate(3 * lengths[0]);
                for bin in &mut effect.bins {
                    if let Number(value) | Time(value) = &mut bin.values {
                        *value = next.next().unwrap();
                    }
                }
                for output in &mut effect.outputs {
                    output.range = [(); 2].map(|()| next.next().unwrap());
                    output.means = next.by_ref().take(3 * lengths[1]).collect();
                    output.deviations = next.by_ref().take(lengths[1]).collect();
                    output.histogram.truncate(lengths[1]);
                }
            }
            assert_drawable(&results.to_html(Some(&details)));
        }
    }
}
