//! Three tables under four metrics.

use anyhow::Result;
use shadowsel::report::BoxPlot;
use shadowsel::{Data, ImportanceChoice, Results, Selector};
use shadowsel_bench_suite::Dataset;

use crate::measure::{accepted, agreement, beyond, counts, distinct_sets, list, rank_correlation, timed};
use crate::page::{Block, Claim, Section, row};
use crate::setting::{Setting, ozone, validation};

/// The article's three, in the order of its claims, and then split count.
const METRICS: [ImportanceChoice; 4] = [
    ImportanceChoice::Shap,
    ImportanceChoice::Gain,
    ImportanceChoice::Permutation,
    ImportanceChoice::SplitCount,
];

const BORDERLINE: &str = "**Subsets.** A column that barely beats the best shadow goes either way with the seed, the \
    forest and the number of trials, and the article reports one run. Our settings also keep a floor of shadows, which \
    raises the bar, and try few columns at a split, which lets a weak column show beside a strong twin.";

/// One metric on one table.
struct Outcome {
    /// In the classic contest, and with the preset.
    runs: [Results; 2],
    seconds: f64,
    inside_folds: f64,
    selected_once: f64,
}

impl Outcome {
    fn measure(data: &Data, [classic, preset]: [Selector; 2]) -> Result<Self> {
        let (results, seconds) = timed(|| classic.select(data))?;
        let select = |train: &Data, _: &[u32]| classic.select(train).map(|results| accepted(&results));
        Ok(Self {
            seconds,
            inside_folds: 100.0 * validation(data).evaluate_selection(data, select, &())?,
            selected_once: 100.0 * validation(data).evaluate(data, &accepted(&results), &())?,
            runs: [results, preset.select(data)?],
        })
    }
}

pub fn run(setting: &Setting) -> Result<Section> {
    let mut section = Section::new("Metrics");
    section.text(
        "Scores are five-fold accuracy (R² for Ozone), in points, of one kind of random forest on the subsets of the \
         classic contest. *Inside folds* selects anew on each fold's training rows. *Optimistic* is the article's way: select \
         once on all rows, and then cross-validate on rows that the selection has seen. Ozone is its 203 complete rows. \
         The rank correlation is with SHAP's ranking, over the columns that SHAP accepts.",
    );
    let cancer = Dataset::read("datasets/cancer.csv", None)?;
    let tables = [("Ozone", &ozone()?), ("Cancer", &cancer), ("Madelon", &setting.madelon)];
    let mut rows = vec![row![
        "Table",
        "Metric",
        "Accepted",
        "Tentative",
        "Accepted, preset",
        "Rank correlation",
        "Time",
        "Inside folds",
        "Optimistic"
    ]];
    let mut subsets = vec![row!["Table", "Metric", "Accepted in the classic contest, by falling importance"]];
    let (mut all, mut plots) = (Vec::new(), Vec::new());
    for (name, table) in tables {
        let data = table.data()?;
        let measure =
            |metric| Outcome::measure(&data, setting.both_ways().map(|(_, way)| way.importance(metric)));
        let outcomes: Vec<Outcome> = METRICS.into_iter().map(measure).collect::<Result<_>>()?;
        let everything = format!("{:.1}", 100.0 * validation(&data).evaluate(&data, &table.names, &())?);
        rows.push(row![name, "all columns", table.names.len(), "", "", "", "", everything, everything]);
        for (metric, outcome) in METRICS.iter().zip(&outcomes) {
            let [results, preset] = &outcome.runs;
            rows.push(row![
                name,
                metric,
                counts(results)[0],
                counts(results)[1],
                counts(preset)[0],
                format!("{:.2}", rank_correlation(&outcomes[0].runs[0], results)),
                format!("{:.2}", outcome.seconds),
                format!("{:.1}", outcome.inside_folds),
                format!("{:.1}", outcome.selected_once),
            ]);
            subsets.push(row![name, metric, list(&accepted(results))]);
            let (stem, caption) =
                (format!("{}-{metric}", name.to_lowercase()), format!("{name}, scored by {metric}"));
            plots.push(Block::Figure { stem, caption, svg: BoxPlot::new(results).to_svg() });
        }
        all.push(outcomes);
    }
    section.table("metrics", rows);
    section.extra(Block::Table("subsets".to_owned(), subsets));
    plots.into_iter().for_each(|plot| section.extra(plot));

    let claims: [fn(&str, [&Results; 3]) -> Claim; 3] = [ozone_claim, cancer_claim, madelon_claim];
    for (claim, outcomes) in claims.iter().zip(&all) {
        for (way, (name, _)) in setting.both_ways().iter().enumerate() {
            section.claims.push(claim(name, [0, 1, 2].map(|metric| &outcomes[metric].runs[way])));
        }
    }
    section.claims.extend([speed_claim(&all[2]), accuracy_claim(&all)]);
    Ok(section)
}

fn ozone_claim(way: &str, runs: [&Results; 3]) -> Claim {
    let [shap, gain, permutation] = runs.map(accepted);
    let is_gain_with = |set: &[String], added: &[&str]| {
        let added: Vec<String> = added.iter().map(|&name| name.to_owned()).collect();
        agreement(&beyond(set, &gain), &added) == 1.0 && beyond(&gain, set).is_empty()
    };
    let change = |set| format!("adds {} and drops {}", list(&beyond(set, &gain)), list(&beyond(&gain, set)));
    Claim {
        subject: format!("Ozone, {way}"),
        stated: "SHAP's subset is close to gain's, with V1 added. Permutation's has V1 and V5 added",
        measured: format!(
            "Gain accepts {}. SHAP {}. Permutation {}",
            gain.len(),
            change(&shap),
            change(&permutation)
        ),
        parts: vec![
            beyond(&shap, &gain).len() + beyond(&gain, &shap).len() <= 1,
            is_gain_with(&shap, &["V1"]),
            is_gain_with(&permutation, &["V1", "V5"]),
        ],
        why: BORDERLINE,
    }
}

fn cancer_claim(way: &str, runs: [&Results; 3]) -> Claim {
    let subsets = distinct_sets(&runs.map(accepted));
    let [gain, permutation] = [runs[1], runs[2]].map(|other| rank_correlation(runs[0], other));
    Claim {
        subject: format!("Cancer, {way}"),
        stated: "SHAP, gain and permutation give different subsets and rankings",
        measured: format!(
            "Distinct subsets: {subsets}. Rank correlation with SHAP: gain {gain:.2}, permutation {permutation:.2}"
        ),
        parts: vec![subsets == 3, gain.max(permutation) < 0.999],
        why: BORDERLINE,
    }
}

fn madelon_claim(way: &str, runs: [&Results; 3]) -> Claim {
    let found = runs.map(|results| counts(results)[0]);
    Claim {
        subject: format!("Madelon, {way}"),
        stated: "SHAP accepts 15 columns, gain 19 and permutation 20 (we allow one either way)",
        measured: format!("SHAP {}, gain {}, permutation {}", found[0], found[1], found[2]),
        parts: found.iter().zip([15, 19, 20]).map(|(found, stated)| found.abs_diff(stated) <= 1).collect(),
        why: "**Madelon's counts.** Twenty columns are relevant, so a count below that is a miss. How many \
              are found depends on the rows, the trials and the forest as well as on the metric, and a \
              generated Madelon has other clusters than the real one. The article gives 4,400 rows, but its \
              author's file has 2,000.",
    }
}

fn speed_claim(madelon: &[Outcome]) -> Claim {
    let [shap, gain, permutation] = [0, 1, 2].map(|metric| madelon[metric].seconds);
    let scores = || madelon[..3].iter().map(|outcome| outcome.inside_folds);
    let spread = scores().fold(f64::MIN, f64::max) - scores().fold(f64::MAX, f64::min);
    Claim {
        subject: "Madelon, time".to_owned(),
        stated: "Accuracy is alike (we allow 2 points), and gain is by far the fastest (we ask for twice)",
        measured: format!(
            "Accuracy spans {spread:.1} points. SHAP takes {shap:.2} s, gain {gain:.2} s, permutation {permutation:.2} s"
        ),
        parts: vec![spread <= 2.0, 2.0 * gain <= shap.min(permutation)],
        why: "**Madelon's time and accuracy.** Gain comes free with the fit, but our SHAP and permutation \
              score a bounded sample of rows, so they too cost little beside it. A run's time also follows \
              the number of trials that it needs. Accuracy parts if a metric misses relevant columns.",
    }
}

fn accuracy_claim(tables: &[Vec<Outcome>]) -> Claim {
    let lead = |outcomes: &Vec<Outcome>| {
        outcomes[0].inside_folds - outcomes[1].inside_folds.max(outcomes[2].inside_folds)
    };
    let leads: Vec<f64> = tables.iter().map(lead).collect();
    Claim {
        subject: "Overall".to_owned(),
        stated: "Of the three metrics, SHAP selects the subset that predicts best",
        measured: format!(
            "SHAP's lead over the better other, inside folds: Ozone {:+.1}, cancer {:+.1}, Madelon {:+.1} points",
            leads[0], leads[1], leads[2]
        ),
        parts: leads.iter().map(|&lead| lead > 0.0).collect(),
        why: "**The most accurate metric.** Where subsets differ only over borderline columns, they predict \
              about equally well, and on a few hundred rows a point is a handful of rows. The article also \
              scored its subsets on the rows that chose them.",
    }
}
