//! Boruta beside filters, a wrapper and an embedded method.

use anyhow::Result;
use shadowsel_bench_suite::{Dataset, signal, workload};

use crate::forward::forward_selection;
use crate::measure::{accepted, beyond, timed};
use crate::page::{Section, row};
use crate::rivals::{correlation_filter, information_filter, lasso};
use crate::setting::{Setting, validation};

type Method<'a> = &'a dyn Fn(&Dataset) -> Result<Vec<String>>;

pub fn run(setting: &Setting) -> Result<Section> {
    let steps = setting.size(3, 12);
    let forward = |table: &Dataset| forward_selection(table, steps);
    let methods: [(&str, Method); 7] = [
        ("all columns", &|table| Ok(table.names.clone())),
        ("Boruta, classic", &|table| Ok(accepted(&setting.classic().select(&table.data()?)?))),
        ("Boruta, defaults", &|table| Ok(accepted(&setting.defaults().select(&table.data()?)?))),
        ("Pearson filter", &correlation_filter),
        ("mutual-information filter", &information_filter),
        ("forward selection", &forward),
        ("LASSO", &lasso),
    ];
    let mut section = Section::new("Other families of selection");
    section.text(
        "Each method selects on half of the rows. Scores are a forest's five-fold accuracy (R² for Friedman) on the \
         other half, with the relevant columns found in brackets.",
    );

    let friedman = Dataset::from(workload("friedman", 0).expect("it is one of the workloads"));
    let signal = Dataset::from(signal(setting.size(600, 2000), 50, 0));
    let mut rows = vec![row!["Table", "Method", "Size", "Relevant found", "Score", "Seconds"]];
    let mut summary = vec![row!["Method"]];
    summary.extend(methods.iter().map(|method| row![method.0]));
    for (name, table) in [("Signal", &signal), ("Friedman", &friedman), ("Madelon", &setting.madelon)] {
        // smartcore's LASSO needs as many rows as columns.
        let seen = (table.rows() / 2).max(table.columns.len());
        let (train, test) = (table.filter(|row| row < seen), table.filter(|row| row >= seen).data()?);
        summary[0].push(name.to_owned());
        for ((method, select), line) in methods.into_iter().zip(&mut summary[1..]) {
            let (subset, seconds) = timed(|| select(&train))?;
            let found = subset.len() - beyond(&subset, &table.relevant).len();
            let score = 100.0 * validation(&test).evaluate(&test, &subset, &())?;
            line.push(format!("{score:.1} ({found})"));
            rows.push(row![
                name,
                method,
                subset.len(),
                format!("{found} of {}", table.relevant.len()),
                format!("{score:.1}"),
                format!("{seconds:.2}"),
            ]);
        }
    }
    section.table("families-summary", summary);
    section.extra_text(format!(
        "Filters keep what passes a test at 0.05, with Bonferroni's correction. Forward selection \
         steps over all columns, by the cross-validated score of a small boosted model, for at most {steps} steps. \
         The LASSO is smartcore's, at the penalty √(2 ln p / n) on standardised data. Signal and Friedman each have an \
         interaction and a curved effect. Only Boruta and the filters aim at all relevant columns; the other two aim at few."
    ));
    section.extra_table("families", rows);
    Ok(section)
}
