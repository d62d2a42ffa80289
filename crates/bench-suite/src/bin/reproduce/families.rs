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
        ("filter: Pearson", &correlation_filter),
        ("filter: mutual information", &information_filter),
        ("wrapper: forward selection", &forward),
        ("embedded: LASSO", &lasso),
    ];
    let mut section = Section::new("Other families of selection");
    section.text(format!(
        "Each method selects on half of a table's rows. The score is five-fold accuracy (R² for Friedman), in points, of a \
         random forest on the other half. Filters keep what passes a test at 0.05, with Bonferroni's correction. The \
         wrapper is stepwise forward selection over all columns, by the cross-validated score of a small boosted model, for at most {steps} steps. The LASSO is smartcore's, at the \
         penalty √(2 ln p / n) on standardised data. Signal and Friedman each have an interaction and a curved effect. Only \
         Boruta and the filters aim at all relevant columns; the other two aim at few."
    ));

    let friedman = Dataset::from(workload("friedman", 0).expect("it is one of the workloads"));
    let signal = Dataset::from(signal(setting.size(600, 2000), 50, 0));
    let mut rows = vec![row!["Table", "Method", "Size", "Relevant found", "Score", "Time"]];
    for (name, table) in [("Signal", &signal), ("Friedman", &friedman), ("Madelon", &setting.madelon)] {
        // smartcore's LASSO needs as many rows as columns.
        let seen = (table.rows() / 2).max(table.columns.len());
        let (train, test) = (table.filter(|row| row < seen), table.filter(|row| row >= seen).data()?);
        for (method, select) in methods {
            let (subset, seconds) = timed(|| select(&train))?;
            let found = subset.len() - beyond(&subset, &table.relevant).len();
            rows.push(row![
                name,
                method,
                subset.len(),
                format!("{found} of {}", table.relevant.len()),
                format!("{:.1}", 100.0 * validation(&test).evaluate(&test, &subset, &())?),
                format!("{seconds:.2}"),
            ]);
        }
    }
    section.table("families", rows);
    Ok(section)
}
