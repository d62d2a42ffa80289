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

const BORDERLINE: &str = "**Subsets.** Borderline columns move with the seed, the forest and the number of \
    trials, and the article reports one run.";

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
    section.extra_text(
        "Scores are five-fold accuracy (R² for Ozone), in points, of one kind of random forest on the subsets of the \
         classic contest. *Inside folds* selects anew on each fold's training rows. *Optimistic* is the article's way: select \
         once on all rows, and then cross-validate on rows that the selection has seen. Ozone is its 203 complete rows. \
         The rank correlation is with SHAP's ranking, over the columns that SHAP accepts. The article's counts \
         for Madelon hold within one, accuracy is alike within 2 points, and *far the fastest* means twice as fast.",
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
        "Seconds",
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
    section.extra_table("metrics", rows);
    section.extra_table("subsets", subsets);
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
    let change = |set: &[String]| {
        let (added, dropped) = (beyond(set, &gain), beyond(&gain, set));
        match (added.is_empty(), dropped.is_empty()) {
            (_, true) => format!("adds {}", list(&added)),
            (true, false) => format!("drops {}", list(&dropped)),
            (false, false) => format!("adds {} and drops {}", list(&added), list(&dropped)),
        }
    };
    Claim {
        subject: format!("Ozone, {way}"),
        stated: "SHAP stays close to gain, adding V1. Permutation adds V1 and V5",
        measured: format!("SHAP {}. Permutation {}", change(&shap), change(&permutation)),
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
        stated: "The three metrics give different subsets and rankings",
        measured: format!("Subsets: {subsets}. Rank correlations with SHAP: {gain:.2}, {permutation:.2}"),
        parts: vec![subsets == 3, gain.max(permutation) < 0.999],
        why: BORDERLINE,
    }
}

fn madelon_claim(way: &str, runs: [&Results; 3]) -> Claim {
    let found = runs.map(|results| counts(results)[0]);
    Claim {
        subject: format!("Madelon, {way}"),
        stated: "SHAP, gain and permutation accept 15, 19 and 20",
        measured: format!("{}, {}, {}", found[0], found[1], found[2]),
        parts: found.iter().zip([15, 19, 20]).map(|(found, stated)| found.abs_diff(stated) <= 1).collect(),
        why: "**Madelon.** Twenty columns are relevant, so fewer is a miss. The article gives 4,400 rows, \
              but its author's file has 2,000.",
    }
}

fn speed_claim(madelon: &[Outcome]) -> Claim {
    let [shap, gain, permutation] = [0, 1, 2].map(|metric| madelon[metric].seconds);
    let scores = || madelon[..3].iter().map(|outcome| outcome.inside_folds);
    let spread = scores().fold(f64::MIN, f64::max) - scores().fold(f64::MAX, f64::min);
    let speed = shap.min(permutation) / gain;
    Claim {
        subject: "Madelon, time".to_owned(),
        stated: "Accuracy is alike, and gain is far the fastest",
        measured: format!("Accuracy spans {spread:.1} points. Gain is {speed:.1}× as fast"),
        parts: vec![spread <= 2.0, speed >= 2.0],
        why: "**Time.** Our SHAP and permutation score a sample of rows, so they cost little beside the fit.",
    }
}

fn accuracy_claim(tables: &[Vec<Outcome>]) -> Claim {
    let lead = |outcomes: &Vec<Outcome>| {
        outcomes[0].inside_folds - outcomes[1].inside_folds.max(outcomes[2].inside_folds)
    };
    let leads: Vec<f64> = tables.iter().map(lead).collect();
    Claim {
        subject: "Overall".to_owned(),
        stated: "SHAP's subset predicts best",
        measured: format!(
            "Its lead in points: Ozone {:+.1}, cancer {:+.1}, Madelon {:+.1}",
            leads[0], leads[1], leads[2]
        ),
        parts: leads.iter().map(|&lead| lead > 0.0).collect(),
        why: "**Accuracy.** Similar subsets predict about equally well, and the article scored its subsets \
              on the rows that chose them.",
    }
}
