use std::collections::BTreeMap;

use shadowsel_sampling::{
    IsolationForest, IsolationSampler, KMeansSampler, RowSampler, UniformSampler, ks_test,
};

use crate::table_with_gaps;

#[test]
fn uniform_samples_are_equally_likely() {
    let mut counts = BTreeMap::<_, usize>::new();
    let sampler = UniformSampler::new(5, 2).unwrap();
    (0..10_000).for_each(|seed| *counts.entry(sampler.sample(seed).rows().to_vec()).or_default() += 1);
    assert!(counts.len() == 10 && counts.values().all(|count| count.abs_diff(1000) < 120), "{counts:?}");
    assert_eq!(UniformSampler::new(130, usize::MAX).unwrap().sample(0).rows(), Vec::from_iter(0..130));
    assert!(UniformSampler::new(5, 0).is_err());
}

#[test]
fn isolation_samples_pass_the_ks_test_and_weighted_ones_lean_to_strange_rows() {
    let data = table_with_gaps(2000, 3);
    let scores = IsolationForest::new().fit(data.view(), 4).unwrap().scores(data.view()).unwrap();
    let drawn = |sampler: IsolationSampler| {
        let scores_of = |seed| {
            let sample = sampler.sample(seed);
            assert!(sample.rows().is_sorted_by(|a, b| a < b) && sample.rows().len().is_multiple_of(100));
            let drawn = Vec::from_iter(sample.rows().iter().map(|&row| scores[row as usize]));
            assert!(ks_test(&scores, &drawn).unwrap().p_value() > 0.95);
            drawn
        };
        Vec::from_iter((0..20).flat_map(scores_of))
    };
    let uniform = drawn(IsolationSampler::uniform(data.view(), 4).unwrap());
    let weighted = drawn(IsolationSampler::weighted(data.view(), 4).unwrap());
    let mean = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len() as f64;
    assert!(uniform.len() < 20 * 200 && weighted.len() > uniform.len());
    assert!(mean(&weighted) > mean(&scores) + 0.001);
}

#[test]
fn samples_are_never_empty_and_the_same_on_any_number_of_threads() {
    for rows in [1, 2, 3, 700] {
        let data = table_with_gaps(rows, 4);
        let samples = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let uniform = IsolationSampler::uniform(data.view(), 1).unwrap().sample(2);
                let weighted = IsolationSampler::weighted(data.view(), 1).unwrap().sample(2);
                [uniform, weighted, KMeansSampler::new(data.view(), 30, 1).unwrap().sample(2)]
            })
        };
        let alone = samples(1);
        assert_eq!(alone, samples(3));
        assert!(alone.iter().all(|sample| !sample.rows().is_empty()));
        assert_eq!(alone[2].weights().unwrap().iter().sum::<f64>(), rows as f64);
    }
}
