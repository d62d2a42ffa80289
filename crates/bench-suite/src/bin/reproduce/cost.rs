//! The time of each metric alone, as the table grows.

use anyhow::Result;
use shadowsel::Column;
use shadowsel::forest::{Bins, Codes, Design, Forest, Learner, Training};
use shadowsel::importance::{Gain, MeanAbsShap, Metric, Permutation, ScoredRows, SplitCount};
use shadowsel_bench_suite::{Dataset, signal};
use statrs::statistics::Statistics;

use crate::chart::{Panel, log_lines};
use crate::measure::on_one_thread;
use crate::page::{Claim, Section, row};
use crate::setting::Setting;

const NAMES: [&str; 4] = ["gain", "SHAP", "permutation", "split count"];
/// A measured power this near to the stated one agrees with it.
const TOLERANCE: f64 = 0.3;

/// For the first three metrics: the claim, its powers of the rows and of the columns, and what can make it fail.
const CLAIMS: [(&str, [f64; 2], &str); 3] = [
    ("Gain's time is constant", [0.0, 0.0], "**Gain** reads every node, and full trees grow with the rows."),
    (
        "SHAP's grows as the rows",
        [1.0, 0.0],
        "**SHAP** costs rows × leaves, which nears rows² in full trees.",
    ),
    (
        "Permutation's grows as rows × columns",
        [1.0, 1.0],
        "**Permutation** re-routes a row only for the columns on its path.",
    ),
];

pub fn run(setting: &Setting) -> Result<Section> {
    let (rows, columns) = setting.size(
        (vec![250, 500, 1000], vec![25, 100, 400]),
        (vec![500, 1000, 2000, 4000, 8000], vec![25, 50, 100, 200, 400, 800]),
    );
    let (trees, fixed_rows, fixed_columns) = (setting.size(10, 30), rows[2], columns[1]);
    let full = Forest::random().with_trees(trees);
    let mut section = Section::new("Cost of the metrics");
    let mut panels = Vec::new();
    let mut table = vec![[row!["Trees", "Rows", "Columns"], NAMES.map(String::from).to_vec()].concat()];
    for (kind, forest) in [("depth 6", full.clone().with_max_depth(6)), ("full trees", full)] {
        let mut panel = |x_label, x: &Vec<usize>, shape: &dyn Fn(usize) -> [usize; 2]| -> Result<Panel> {
            let mut series = vec![Vec::new(); NAMES.len()];
            for [rows, columns] in x.iter().map(|&x| shape(x)) {
                let times = time_metrics(&forest, rows, columns)?;
                table.push(
                    [row![kind, rows, columns], times.iter().map(|time| format!("{time:.7}")).collect()]
                        .concat(),
                );
                series.iter_mut().zip(times).for_each(|(series, time)| series.push(time));
            }
            Ok(Panel { title: format!("{x_label}, {kind}"), x_label, x: x.clone(), series })
        };
        let pair = [
            panel("Rows", &rows, &|rows| [rows, fixed_columns])?,
            panel("Columns", &columns, &|columns| [fixed_rows, columns])?,
        ];
        for (metric, (stated, powers, why)) in CLAIMS.into_iter().enumerate() {
            let found = pair.each_ref().map(|panel| power(&panel.x, &panel.series[metric]));
            section.claims.push(Claim {
                subject: format!("Cost, {kind}"),
                stated,
                measured: format!("rows^{:.2} × columns^{:.2}", found[0], found[1]),
                parts: found
                    .iter()
                    .zip(powers)
                    .map(|(found, stated)| (found - stated).abs() <= TOLERANCE)
                    .collect(),
                why,
            });
        }
        panels.extend(pair);
    }
    section.extra_text(format!(
        "Each metric scores every row under a fitted forest of {trees} trees, on one thread. Rows vary at {fixed_columns} \
         columns, and columns at {fixed_rows} rows. A *power* is the slope of a line below: 0 is no growth and 1 is \
         linear. A claim holds within {TOLERANCE}."
    ));
    section.figure("cost", "Time against size", log_lines(&panels, &NAMES));
    section.extra_table("cost", table);
    Ok(section)
}

fn time_metrics(forest: &Forest, rows: usize, columns: usize) -> Result<Vec<f64>> {
    let table = Dataset::from(signal(rows, columns, 0));
    let encode =
        |values: &Vec<f32>| Bins::fit_encode(&Column::Numbers(values.iter().map(|&x| x.into()).collect())).1;
    let codes: Vec<Codes> = table.columns.iter().map(encode).collect();
    let (codes, target, design) = (codes.iter().collect::<Vec<_>>(), table.target()?, Design::new(rows)?);
    let data = Training::new(&codes, &target, None)?;
    let (fitted, scored) = (forest.fit(&data, &design, 0)?, ScoredRows::all(data, &design)?);
    let metrics: [&dyn Metric; 4] = [&Gain, &MeanAbsShap, &Permutation::default(), &SplitCount];
    metrics.iter().map(|metric| on_one_thread(|| Ok(metric.importance(&fitted, &scored, 0)?))).collect()
}

/// The least-squares slope of log time on log size.
fn power(sizes: &[usize], times: &[f64]) -> f64 {
    let x: Vec<f64> = sizes.iter().map(|&size| (size as f64).ln()).collect();
    let y: Vec<f64> = times.iter().map(|time| time.ln()).collect();
    x.iter().covariance(y.iter()) / x.iter().variance()
}
