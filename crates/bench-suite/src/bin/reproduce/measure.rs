//! Small measurements of runs and of their subsets.

use std::time::Instant;

use anyhow::Result;
use cpu_time::ThreadTime;
use shadowsel::{Decision, Results};
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

/// What the work gave, and its seconds.
pub fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

/// The processor's seconds for work on one thread. Short work is repeated for a tenth of a second, and averaged.
pub fn on_one_thread<T>(work: impl Fn() -> Result<T> + Sync) -> Result<f64> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        let (start, processor, mut runs) = (Instant::now(), ThreadTime::now(), 0);
        while runs == 0 || start.elapsed().as_secs_f64() < 0.1 {
            std::hint::black_box(work()?);
            runs += 1;
        }
        Ok(processor.elapsed().as_secs_f64() / f64::from(runs))
    })
}

/// The accepted features, the most important first.
pub fn accepted(results: &Results) -> Vec<String> {
    let ranked = results.ranked().into_iter().filter(|feature| feature.decision == Decision::Accepted);
    ranked.map(|feature| feature.name.clone()).collect()
}

/// The numbers accepted, tentative and rejected.
pub fn counts(results: &Results) -> [usize; 3] {
    [Decision::Accepted, Decision::Tentative, Decision::Rejected]
        .map(|kind| results.with_decision(kind).count())
}

/// Those of `names` that `others` lacks.
pub fn beyond(names: &[String], others: &[String]) -> Vec<String> {
    names.iter().filter(|name| !others.contains(name)).cloned().collect()
}

/// The size of two sets' intersection over that of their union.
pub fn agreement(first: &[String], second: &[String]) -> f64 {
    let only_first = beyond(first, second).len();
    match only_first + second.len() {
        0 => 1.0,
        union => (first.len() - only_first) as f64 / union as f64,
    }
}

pub fn distinct_sets(sets: &[Vec<String>]) -> usize {
    (0..sets.len()).filter(|&last| sets[..last].iter().all(|set| agreement(set, &sets[last]) < 1.0)).count()
}

pub fn list(names: &[String]) -> String {
    if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
}

pub fn pearson(x: &[f64], y: &[f64]) -> f64 {
    x.covariance(y) / (x.std_dev() * y.std_dev())
}

/// The rank correlation of two results' median importances, over the features that the first accepts.
pub fn rank_correlation(reference: &Results, other: &Results) -> f64 {
    let [first, second] = [reference, other].map(|results| {
        let pairs = reference.features.iter().zip(&results.features);
        let shared = pairs.filter(|(feature, _)| feature.decision == Decision::Accepted);
        Data::new(shared.map(|(_, feature)| feature.median_importance).collect::<Vec<_>>())
            .ranks(RankTieBreaker::Average)
    });
    pearson(&first, &second)
}
