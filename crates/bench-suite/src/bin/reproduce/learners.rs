//! The Boston example, under each learner, and the speed of smartcore's forest.

use anyhow::{Context, Result};
use shadowsel::LearnerChoice;
use shadowsel::forest::{Forest, Learner, Model, Smartcore};
use shadowsel::report::BoxPlot;
use shadowsel_bench_suite::Dataset;
use smartcore::ensemble::random_forest_classifier::{
    RandomForestClassifier, RandomForestClassifierParameters,
};
use smartcore::linalg::basic::matrix::DenseMatrix;

use crate::measure::{accepted, beyond, counts, distinct_sets, list, on_one_thread, timed};
use crate::page::{Claim, Section, row};
use crate::setting::Setting;

pub fn run(setting: &Setting) -> Result<Section> {
    let mut section = Section::new("Boston, and the learners");
    let table = Dataset::read("datasets/boston.csv", None)?;
    let data = table.data()?;
    for (way, selector) in setting.both_ways() {
        let results = selector.select(&data)?;
        let [accepted, tentative, rejected] = counts(&results);
        section.claims.push(Claim {
            subject: format!("Boston, {way}"),
            stated: "9 columns are accepted, 4 rejected and 0 tentative",
            measured: format!("{accepted}, {rejected}, {tentative}"),
            parts: vec![accepted == 9, rejected == 4, tentative == 0],
            why: "**Boston.** scikit-learn's regression forest tries every column at a split, so strong \
                columns hide correlated ones. Ours tries a few, and accepts more.",
        });
        if way == "classic" {
            section.figure("boston", "The classic run", BoxPlot::new(&results).to_svg());
        }
    }

    let mut rows = vec![row!["Learner", "Accepted", "Tentative", "Not accepted", "Seconds"]];
    let mut subsets = Vec::new();
    for word in LearnerChoice::WORDS {
        // The learners' own tree counts differ, so a quick run cuts only the trials.
        let selector = setting.classic().trees(None).learner(word.parse::<LearnerChoice>()?);
        let (results, seconds) = timed(|| selector.select(&data))?;
        let (subset, [count, tentative, _]) = (accepted(&results), counts(&results));
        rows.push(row![
            word,
            count,
            tentative,
            list(&beyond(&table.names, &subset)),
            format!("{seconds:.2}")
        ]);
        subsets.push(subset);
    }
    section.extra_table("learners", rows);
    let distinct = distinct_sets(&subsets);
    section.claims.push(Claim {
        subject: "Learners".to_owned(),
        stated: "Each kind of tree model gives its own subset",
        measured: format!("{} learners give {distinct} on Boston", subsets.len()),
        parts: vec![distinct > 1, distinct == subsets.len()],
        why: "**Learners.** Learners that try a few random columns at a split tend to find the same \
              relevant ones, and a table of 13 columns leaves them little to differ over.",
    });
    time_smartcore(setting, &mut section)?;
    Ok(section)
}

fn time_smartcore(setting: &Setting, section: &mut Section) -> Result<()> {
    let (table, trees) = (&setting.madelon, setting.size(8, 20));
    let (x, target) = (table.matrix(), table.target()?);
    let through =
        |learner: &dyn Learner| on_one_thread(|| Ok(Model::builder().fit(learner, x.view(), &target)?));
    let ours = through(&Forest::random().with_trees(trees))?;
    let adapted = through(&Smartcore::default().with_trees(trees))?;

    let floats = DenseMatrix::new(table.rows(), table.columns.len(), table.columns.concat(), true)?;
    let labels = target.labels().context("Madelon has classes")?.to_vec();
    let parameters = RandomForestClassifierParameters::default().with_n_trees(trees as u16);
    let alone = on_one_thread(|| Ok(RandomForestClassifier::fit(&floats, &labels, parameters.clone())?))?;

    section.extra_text(format!(
        "The fit of {trees} full trees on Madelon, on one thread, with binning included:"
    ));
    let times = [
        ("Our forest", ours),
        ("smartcore, through our adapter", adapted),
        ("smartcore alone, on floats", alone),
    ];
    let mut rows = vec![row!["Forest", "Seconds", "Ratio to ours"]];
    rows.extend(
        times.map(|(name, seconds)| row![name, format!("{seconds:.3}"), format!("{:.0}×", seconds / ours)]),
    );
    section.extra_table("smartcore", rows);
    Ok(())
}
