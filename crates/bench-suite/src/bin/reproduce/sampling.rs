//! The ways to choose the rows that SHAP explains in a trial.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use shadowsel::importance::{Fitted, Importance, ImportanceError, MeanAbsShap, Metric, ScoredRows};
use shadowsel::{Data, Decision, Results, SampleChoice, Selector};
use shadowsel_bench_suite::{Dataset, signal};
use statrs::statistics::Statistics;

use crate::measure::{accepted, agreement, rank_correlation, timed};
use crate::page::{Claim, Section, row};
use crate::setting::Setting;

const SAMPLERS: [(&str, SampleChoice); 5] = [
    ("all rows", SampleChoice::All),
    ("Isolation Forest, weighted", SampleChoice::IsolationWeighted),
    ("Isolation Forest, uniform", SampleChoice::Isolation),
    ("k-means", SampleChoice::KMeans),
    ("plain sample", SampleChoice::Count(256)),
];
/// A rank correlation or an agreement from here up counts as the same.
const SAME: f64 = 0.9;

/// Mean |SHAP|, which notes how many rows it is given.
struct Counting(Arc<Mutex<Vec<f64>>>);

impl Metric for Counting {
    fn importance(
        &self,
        fitted: &Fitted,
        rows: &ScoredRows,
        seed: u64,
    ) -> Result<Importance, ImportanceError> {
        self.0.lock().expect("a push does not panic").push(rows.rows().len() as f64);
        MeanAbsShap.importance(fitted, rows, seed)
    }
}

struct Run {
    results: Results,
    seconds: f64,
    rows: f64,
}

/// A run beside the run on all rows.
struct Comparison {
    saved: f64,
    scatter: f64,
    correlation: f64,
    agreement: f64,
}

impl Run {
    fn new(selector: Selector, data: &Data) -> Result<Self> {
        let counts = Arc::default();
        let (results, seconds) =
            timed(|| selector.custom_metric(Counting(Arc::clone(&counts))).select(data))?;
        let rows = counts.lock().expect("a push does not panic").iter().mean();
        Ok(Self { results, seconds, rows })
    }

    fn compare(&self, all: &Self) -> Comparison {
        let scatter = |run: &Self| {
            let pairs = all.results.features.iter().zip(&run.results.features);
            let shared = pairs.filter(|(feature, _)| feature.decision == Decision::Accepted);
            shared.map(|(_, feature)| feature.history.iter().std_dev() / feature.history.iter().mean()).mean()
        };
        Comparison {
            saved: 100.0 * (1.0 - self.seconds / all.seconds),
            scatter: scatter(self) / scatter(all),
            correlation: rank_correlation(&all.results, &self.results),
            agreement: agreement(&accepted(&all.results), &accepted(&self.results)),
        }
    }
}

pub fn run(setting: &Setting) -> Result<Section> {
    let mut section = Section::new("Sampling rows");
    section.extra_text(format!(
        "Each row is a whole selection, set beside the one that explains all rows. The article describes the weighted \
         Isolation Forest sampler, and its package has the uniform one. *Scatter* is the variation of an accepted column's \
         score over the trials, as a multiple of that with all rows. \
         A ranking or subset counts as the same from {SAME} up. Signal has 10 relevant columns of 50. \
         A saving of 50% bears out the article's 70%. The claims give the best saving, and the worst correlation and overlap."
    ));
    let signal = Dataset::from(signal(setting.size(1500, 10_000), 50, 0));
    let mut rows = vec![row![
        "Table",
        "Sampler",
        "Rows used",
        "Trials",
        "Seconds",
        "Time saved",
        "Scatter",
        "Rank correlation",
        "Overlap"
    ]];
    let mut compared: [Vec<Comparison>; 5] = Default::default();
    for (name, table) in [("Madelon", &setting.madelon), ("Signal", &signal)] {
        let data = table.data()?;
        let runs = SAMPLERS.iter().map(|&(_, sample)| Run::new(setting.classic().sample(sample), &data));
        let runs: Vec<Run> = runs.collect::<Result<_>>()?;
        for ((run, (sampler, _)), compared) in runs.iter().zip(SAMPLERS).zip(&mut compared) {
            let comparison = run.compare(&runs[0]);
            rows.push(row![
                name,
                sampler,
                run.rows.round(),
                run.results.trials,
                format!("{:.2}", run.seconds),
                format!("{:.0}%", comparison.saved),
                format!("{:.2}", comparison.scatter),
                format!("{:.2}", comparison.correlation),
                format!("{:.2}", comparison.agreement),
            ]);
            compared.push(comparison);
        }
    }
    section.extra_table("sampling", rows);

    let [_, weighted, uniform, kmeans, _] = compared.map(|tables| Comparison {
        saved: tables.iter().map(|table| table.saved).fold(f64::MIN, f64::max),
        scatter: tables.iter().map(|table| table.scatter).mean(),
        correlation: tables.iter().map(|table| table.correlation).fold(f64::MAX, f64::min),
        agreement: tables.iter().map(|table| table.agreement).fold(f64::MAX, f64::min),
    });
    section
        .claims
        .extend([isolation_claim(SAMPLERS[1].0, &weighted), isolation_claim(SAMPLERS[2].0, &uniform)]);
    section.claims.push(Claim {
        subject: "K-means".to_owned(),
        stated: "It saves more, but spoils the ranking and the subset",
        measured: describe(&kmeans),
        parts: vec![
            kmeans.saved > weighted.saved.max(uniform.saved),
            kmeans.correlation < SAME,
            kmeans.agreement < SAME,
        ],
        why: "**K-means.** We explain a real row from each of up to 256 clusters. Fewer clusters, or \
              centroids, could do more harm.",
    });
    Ok(section)
}

fn describe(Comparison { saved, scatter, correlation, agreement }: &Comparison) -> String {
    format!(
        "Saves {saved:.0}%. Scatter {scatter:.2}×, rank correlation {correlation:.2}, overlap {agreement:.2}"
    )
}

fn isolation_claim(sampler: &str, found: &Comparison) -> Claim {
    Claim {
        subject: sampler.to_owned(),
        stated: "It saves up to 70% of the time. Scores scatter more, but ranking and subset stay",
        measured: describe(found),
        parts: vec![
            found.saved >= 50.0,
            found.scatter > 1.0,
            found.correlation >= SAME,
            found.agreement >= SAME,
        ],
        why: "**Isolation Forest.** Sampling cannot shorten the fit, and columns of nearly equal importance \
              swap ranks easily.",
    }
}
