//! Rows that depend on each other though nobody says so, and rows with a declared time.

use shadowsel::report::{DependenceKind, Drift, Reason};
use shadowsel::{BinnedColumn, Column, DataBuilder, Decision, Error, ImportanceChoice, Results, Selector};

use crate::{Table, accepted, check, select};

fn quick() -> Selector {
    Selector::new().trees(20)
}

fn found(results: &Results) -> Vec<(DependenceKind, Option<&str>)> {
    results.dependence.iter().map(|found| (found.kind, found.column.as_deref())).collect()
}

fn noise_count(results: &Results) -> usize {
    accepted(results).iter().filter(|name| name.starts_with("noise")).count()
}

/// The noise that fools a run on independent rows is held back as tentative, and the causes are still accepted.
#[track_caller]
fn check_both_ways(data: impl Fn() -> DataBuilder, causes: &[&str]) -> Results {
    let (trusting, results) = (select(quick().independent(true), data()), select(quick(), data()));
    assert!(noise_count(&trusting) >= 3 && trusting.dependence.is_empty(), "{}", trusting.to_table());
    check(&results, causes);
    for (before, after) in trusting.features.iter().zip(&results.features) {
        if before.decision == Decision::Accepted && after.decision != Decision::Accepted {
            assert_eq!((after.decision, after.reason), (Decision::Tentative, Some(Reason::Dependence)));
            assert!(after.q_value.unwrap() > 0.05);
        }
    }
    results
}

impl Table {
    fn series(&mut self, coefficient: f64) -> Vec<f64> {
        let mut series = self.normals();
        (1..self.rows).for_each(|row| series[row] += coefficient * series[row - 1]);
        series
    }

    fn add_noise_like(&mut self, name: &str, draw: impl Fn(&mut Self) -> Vec<f64>) {
        for index in 0..12 {
            let values = draw(self);
            self.add(&format!("noise{name}{index}"), values);
        }
    }

    /// A normal number for each label.
    fn by_label(&mut self, label: fn(usize) -> usize) -> Vec<f64> {
        let values = self.normals();
        (0..self.rows).map(|row| values[label(row)]).collect()
    }

    /// These rows of the table and of its target.
    fn with_rows(&self, y: &[f64], rows: &[u32]) -> DataBuilder {
        let columns = self.columns.iter().map(|(name, column)| (name.clone(), column.take(rows))).collect();
        Self { columns, ..self.clone() }.with_target(rows.iter().map(|&row| y[row as usize]).collect())
    }

    fn shuffled_rows(&mut self) -> Vec<u32> {
        let mut rows: Vec<u32> = (0..self.rows as u32).collect();
        self.random.shuffle(&mut rows);
        rows
    }
}

fn numbers(rows: &[u32], value: fn(usize) -> usize) -> Column {
    Column::Numbers(rows.iter().map(|&row| value(row as usize) as f64).collect())
}

fn series_with_a_cause(coefficient: f64) -> (Table, Vec<f64>) {
    let mut table = Table::new(500, 1);
    let (cause, errors) = (table.series(coefficient), table.series(coefficient));
    let y = cause.iter().zip(errors).map(|(cause, error)| 0.5 * cause + error).collect();
    table.add("cause", cause);
    table.add_noise_like("", |table| table.series(coefficient));
    (table, y)
}

#[test]
fn series_and_random_walks_are_tested_against_their_own_memory() {
    for coefficient in [0.9, 1.0] {
        let (table, y) = series_with_a_cause(coefficient);
        let results = check_both_ways(|| table.with_target(y.clone()), &["cause"]);
        assert_eq!(found(&results), [(DependenceKind::Order, None)]);
        for rule in
            [quick().strict(true), quick().fdr(0.05), quick().fdr(0.05).importance(ImportanceChoice::Gain)]
        {
            assert_eq!(noise_count(&select(rule, table.with_target(y.clone()))), 0);
        }
        let classic = select(quick().importance(ImportanceChoice::Shap), table.with_target(y));
        assert!(classic.dependence.is_empty() && noise_count(&classic) >= 3);
    }
}

#[test]
fn a_date_or_a_declared_time_gives_the_order_of_shuffled_rows() {
    let (mut table, y) = series_with_a_cause(0.95);
    let rows = table.shuffled_rows();
    let days = numbers(&rows, |row| 86_400 * row);
    let dated = || table.with_rows(&y, &rows).row_names(BinnedColumn::new("day", &days).of_dates(&days));
    assert_eq!(found(&check_both_ways(dated, &["cause"])), [(DependenceKind::Order, Some("day"))]);
    for selector in [quick(), quick().independent(true)] {
        check(&select(selector, table.with_rows(&y, &rows).time("day", days.clone())), &["cause"]);
    }
    assert!(matches!(dated().block(50).build(), Err(Error::OutOfOrder { .. })));
}

#[test]
fn memory_that_a_dominant_column_hides_is_found_in_its_residuals() {
    let mut table = Table::new(1000, 2);
    let (dominant, errors) = (table.add_normal("dominant"), table.series(0.95));
    table.add_noise_like("", |table| table.series(0.95));
    let y = Vec::from_iter(dominant.iter().zip(errors).map(|(dominant, error)| 30.0 * dominant + error));
    check_both_ways(|| table.with_target(y.clone()), &["dominant"]);
}

#[test]
fn an_id_shows_the_subjects_and_what_varies_within_them_keeps_its_power() {
    let mut table = Table::new(1200, 3);
    let (curved, intercepts) = (table.add_normal("curved"), table.by_label(|row| row / 12));
    table.add_noise_like("", |table| table.by_label(|row| row / 12));
    let y = table.around(0.7, |row| intercepts[row] + 0.3 * (3.0 * curved[row]).cos());
    let rows = table.shuffled_rows();
    let data =
        || table.with_rows(&y, &rows).row_names(BinnedColumn::new("person", &numbers(&rows, |row| row / 12)));
    assert_eq!(found(&check_both_ways(data, &["curved"])), [(DependenceKind::Groups, Some("person"))]);
    let declared = select(quick(), data().groups("declared", numbers(&rows, |row| row / 12)));
    assert_eq!(found(&declared), []);
}

#[test]
fn in_a_panel_neither_a_persons_constants_nor_a_periods_get_in() {
    let [person, period]: [fn(usize) -> usize; 2] = [|row| row / 10, |row| row % 10];
    let mut table = Table::new(1000, 4);
    let (cause, of_person, of_period) =
        (table.add_normal("cause"), table.by_label(person), table.by_label(period));
    table.add_noise_like(" of person", |table| table.by_label(person));
    table.add_noise_like(" of period", |table| table.by_label(period));
    let y = table.around(0.7, |row| 0.3 * cause[row] + of_person[row] + of_period[row]);
    let rows = table.shuffled_rows();
    let data = || table.with_rows(&y, &rows);
    let grouped = || data().groups("person", numbers(&rows, person));
    assert!(noise_count(&select(quick(), grouped())) >= 3);
    check(&select(quick(), grouped().time("year", numbers(&rows, period))), &["cause"]);

    let named = |name, label| BinnedColumn::new(name, &numbers(&rows, label));
    let undeclared = || data().row_names(named("person", person)).features([named("year", period)]);
    let results = check_both_ways(undeclared, &["cause", "year"]);
    assert_eq!(
        found(&results),
        [(DependenceKind::Groups, Some("person")), (DependenceKind::Order, Some("year"))]
    );
}

#[test]
fn a_few_long_series_in_one_table_are_each_held_to_their_own_memory() {
    let (mut table, y) = series_with_a_cause(0.95);
    let rows = table.shuffled_rows();
    let (shops, days) = (numbers(&rows, |row| row / 125), numbers(&rows, |row| row % 125));
    let timed = || table.with_rows(&y, &rows).time("day", days.clone());
    check(&select(quick(), timed().strata("shop", shops.clone())), &["cause"]);
    check(&select(quick(), timed().row_names(BinnedColumn::new("shop", &shops))), &["cause"]);
}

#[test]
fn copies_count_once_even_if_a_column_differs() {
    let mut table = Table::new(200, 5);
    let cause = table.add_normal("cause");
    table.add_noise(20);
    let y = table.around(1.0, |row| cause[row]);
    let mut rows: Vec<u32> = (0..1200).map(|row| row % 200).collect();
    table.random.shuffle(&mut rows);
    let imputed = BinnedColumn::new("noise imputed", &Column::Numbers(Table::new(1200, 6).normals()));
    let results = check_both_ways(|| table.with_rows(&y, &rows).features([imputed.clone()]), &["cause"]);
    assert_eq!(
        (found(&results), results.dependence[0].rows),
        (vec![(DependenceKind::Copies, None)], Some(1000))
    );
}

/// The model learns copies by heart, and then finds every column far beyond what their inflation allows for.
#[test]
fn a_bootstrap_of_noise_gives_next_to_nothing() {
    let noise_in_a_bootstrap = |seed| {
        let mut table = Table::new(300, seed);
        table.add_noise(20);
        let y = table.normals();
        let rows = Vec::from_iter((0..600).map(|_| table.random.below(300) as u32));
        noise_count(&select(Selector::new(), table.with_rows(&y, &rows)))
    };
    assert!((0..10).map(noise_in_a_bootstrap).sum::<usize>() <= 2);
}

/// In a few coarse columns, chance puts some rows of the large class in line, and fewer of the small one.
#[test]
fn copies_of_a_small_class_do_not_make_the_large_one_synthetic() {
    for seed in 0..6 {
        let mut table = Table::new(1300, seed);
        for column in 0..7 {
            let values = table.normals().into_iter().map(|value| (4.0 * value).round()).collect();
            table.add(&format!("noise{column}"), values);
        }
        let y = Vec::from_iter((0..1300).map(|row| f64::from(row < 200)));
        let mut rows = Vec::from_iter((0..1300).chain((0..900).map(|row| row % 200)));
        table.random.shuffle(&mut rows);
        let results = select(quick(), table.with_rows(&y, &rows));
        assert_eq!(found(&results), [(DependenceKind::Copies, None)], "seed {seed}");
    }
}

#[test]
fn rows_between_two_of_their_class_are_left_out_of_the_tests() {
    let (real, rare, rows) = (660, 60, 1200);
    let mut table = Table::new(rows, 7);
    let parents = Vec::from_iter((0..rows).map(|_| (table.random.below(rare), table.random.unit())));
    for column in 0..21 {
        let mut values = table.normals();
        values[..rare].iter_mut().filter(|_| column == 0).for_each(|value| *value += 1.5);
        for (row, &(parent, share)) in parents.iter().enumerate().skip(real) {
            values[row] = values[parent] + share * (values[(parent + 1 + row % 3) % rare] - values[parent]);
        }
        table.add(&if column == 0 { "cause".to_owned() } else { format!("noise{column}") }, values);
    }
    let y = Vec::from_iter((0..rows).map(|row| f64::from(row < rare || row >= real)));
    let order = table.shuffled_rows();
    let results = check_both_ways(|| table.with_rows(&y, &order), &["cause"]);
    assert_eq!(found(&results)[0], (DependenceKind::Synthetic, None));
    assert!((520..=550).contains(&results.dependence[0].rows.unwrap()), "{:?}", results.dependence);
}

#[test]
fn sorting_independent_rows_by_the_target_or_a_cause_loses_nothing() {
    let mut table = Table::new(600, 8);
    let (cause, weak) = (table.add_normal("cause"), table.add_normal("weak"));
    let twin = table.around(0.3, |row| cause[row]);
    table.add("twin", twin);
    table.add_noise(8);
    let y = table.around(1.0, |row| cause[row] + 0.3 * weak[row]);
    for key in [&y, &cause] {
        let mut rows = table.shuffled_rows();
        rows.sort_by(|&a, &b| key[a as usize].total_cmp(&key[b as usize]));
        let results = select(quick(), table.with_rows(&y, &rows));
        check(&results, &["cause", "weak", "twin"]);
        assert_eq!(found(&results), []);
    }
}

#[test]
fn a_trial_that_is_sorted_by_arm_and_then_by_subject_keeps_its_treatment() {
    let mut table = Table::new(480, 9);
    let arm = table.add("arm", (0..480).map(|row| f64::from(row >= 240)).collect());
    let intercepts = table.by_label(|row| row / 8);
    table.add_noise_like("", |table| table.by_label(|row| row / 8));
    let y = table.around(0.5, |row| 1.5 * arm[row] + intercepts[row]);
    check_both_ways(|| table.with_target(y.clone()), &["arm"]);
}

#[test]
fn with_a_time_accepted_columns_are_marked_if_they_change() {
    let mut table = Table::new(2000, 10);
    let [steady, fading, reversing] = ["steady", "fading", "reversing"].map(|name| table.add_normal(name));
    let shifting = table.around(1.0, |row| 2.0 * f64::from(row >= 1000));
    table.add("shifting", shifting.clone());
    let changing = |row: usize| if row < 1000 { fading[row] + reversing[row] } else { -0.4 * reversing[row] };
    let y = table.around(1.0, |row| 0.5 * (steady[row] + shifting[row]) + changing(row));
    let rows = table.shuffled_rows();
    let results = select(quick(), table.with_rows(&y, &rows).time("day", numbers(&rows, |row| row)));
    let marks = Vec::from_iter(results.features.iter().map(|feature| feature.drift));
    assert_eq!(marks, [None, Some(Drift::Fades), Some(Drift::Reverses), Some(Drift::Shifts)]);
    assert!(results.to_table().contains("the effect reverses for \"reversing\""));
}

#[test]
fn the_factors_of_an_experiment_in_standard_order_are_kept() {
    let mut table = Table::new(360, 11);
    let factor = |table: &mut Table, name, run: usize, levels: usize| {
        table.add(name, (0..360).map(|row| (row / run % levels) as f64).collect())
    };
    let factors = [("a", 120, 3), ("b", 60, 2), ("c", 12, 5), ("d", 3, 4), ("e", 1, 3)];
    let [a, b, c, d, e] = factors.map(|(name, run, levels)| factor(&mut table, name, run, levels));
    table.add_noise(4);
    let y =
        table.around(1.0, |row| a[row] * (1.0 + 0.5 * b[row]) + b[row] + 0.5 * (c[row] + d[row] + e[row]));
    check(&select(quick(), table.with_target(y)), &["a", "b", "c", "d", "e"]);
}

/// Admissions to Berkeley's six largest departments in 1973, a row for each applicant, as R's `UCBAdmissions` counts them.
#[test]
fn a_table_of_counts_that_was_written_out_shows_no_dependence() {
    let counts = [
        512, 313, 89, 19, 353, 207, 17, 8, 120, 205, 202, 391, 138, 279, 131, 244, 53, 138, 94, 299, 22, 351,
        24, 317,
    ];
    let cells: Vec<u32> = (0..).zip(counts).flat_map(|(cell, count)| vec![cell; count]).collect();
    let column = |value: fn(u32) -> u32| cells.iter().map(|&cell| f64::from(value(cell))).collect();
    let mut table = Table::new(cells.len(), 0);
    table.add("gender", column(|cell| cell / 2 % 2));
    table.add("department", column(|cell| cell / 4));
    let results = select(quick(), table.with_target(column(|cell| cell % 2)));
    assert_eq!((accepted(&results), found(&results)), (vec!["gender", "department"], vec![]));
}

#[test]
fn a_column_that_only_rises_does_not_pass_a_series_off_as_sorted_rows_or_as_subjects() {
    let (mut table, y) = series_with_a_cause(1.0);
    let y = Vec::from_iter(y.iter().zip(0..).map(|(y, row)| y + f64::from(row)));
    table.add("population", (0..500).map(|row| f64::from(row).powf(1.1)).collect());
    let results = select(quick(), table.with_target(y));
    assert_eq!(found(&results), [(DependenceKind::Order, None)]);
    assert!(noise_count(&results) <= 1, "{}", results.to_table());
}

#[test]
fn runs_are_the_subjects_though_another_column_changes_within_them() {
    let mut table = Table::new(1600, 12);
    let intercepts = table.by_label(|row| row / 16);
    let job = table.by_label(|row| row / 4);
    table.add("noise job", job);
    table.add_noise_like("", |table| table.by_label(|row| row / 16));
    let y = table.around(0.5, |row| intercepts[row]);
    assert_eq!(
        found(&check_both_ways(|| table.with_target(y.clone()), &[])),
        [(DependenceKind::Groups, None)]
    );
}

#[test]
fn runs_of_one_length_are_subjects_though_no_column_is_constant_in_them() {
    let of_subjects = |table: &mut Table| {
        let intercepts = table.by_label(|row| row / 12);
        table.around(0.5, |row| intercepts[row])
    };
    let mut table = Table::new(1440, 13);
    table.add_noise_like("", of_subjects);
    let y = of_subjects(&mut table);
    assert_eq!(
        found(&check_both_ways(|| table.with_target(y.clone()), &[])),
        [(DependenceKind::Groups, None)]
    );
}

#[test]
fn series_are_not_accepted_for_a_spread_that_drifts_by_itself() {
    let mut table = Table::new(1500, 41);
    table.add_noise_like("", |table| table.series(0.99));
    let (cause, level, errors) = (table.add_normal("cause"), table.series(0.99), table.normals());
    let y = Vec::from_iter((0..1500).map(|row| (0.1 * level[row] + 0.4 * cause[row]).exp() * errors[row]));
    let results = check_both_ways(|| table.with_target(y.clone()), &["cause"]);
    assert_eq!(found(&results), [(DependenceKind::Order, None)]);
}
