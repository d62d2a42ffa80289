use shadowsel::forest::Random;
use shadowsel::{BinnedColumn, Binner, Column, Data, Error, Labels, Selector};

use super::tables::{feature, planted, uniform};

type Entries = [(u32, f64)];

/// The first three of 40 rare columns raise the target. Some hold counts, and others any number or a missing value.
fn rare_columns(rows: usize) -> (Vec<Vec<(u32, f64)>>, Column) {
    let mut random = Random::new(0);
    let mut column = |number: usize| {
        let mut entry = |row: u32| {
            let value = match number % 3 {
                0 => (1 + random.below(3)) as f64,
                1 => random.unit() + 0.5,
                _ => [f64::NAN, 0.0, -2.0 * random.unit(), 3.0][random.below(4)],
            };
            (random.below(if number == 39 { 3 } else { 50 }) == 0).then_some((row, value))
        };
        Vec::from_iter((0..rows as u32).filter_map(&mut entry))
    };
    let (columns, mut y) = (Vec::from_iter((0..40).map(&mut column)), uniform(rows, 1));
    columns[..3].iter().flatten().filter(|entry| entry.1 > 0.0).for_each(|&(row, _)| y[row as usize] += 1.0);
    (columns, Column::Numbers(y))
}

#[test]
fn sparse_columns_give_the_result_of_the_same_columns_written_out() {
    // A column of more than 4,096 rows is binned on a sample.
    for rows in [3000, 9000] {
        let (columns, y) = rare_columns(rows);
        let select = |make: &dyn Fn(String, &Entries) -> BinnedColumn| {
            let features =
                columns.iter().zip(0..).map(|(entries, number)| make(format!("x{number}"), entries));
            let data = Data::builder("y", y.clone()).features(features).build().unwrap();
            Selector::new().trees(10).select(&data).unwrap()
        };
        let sparse =
            select(&|name, entries| Binner::default().sparse_feature(name, rows, entries.to_vec()).unwrap());
        let dense = select(&|name, entries| {
            let mut values = vec![0.0; rows];
            entries.iter().for_each(|&(row, value)| values[row as usize] = value);
            feature(&name, values)
        });
        assert_eq!(sparse.to_json(), dense.to_json());
        let best = Vec::from_iter(sparse.best_first().into_iter().take(3).map(|it| it.name.as_str()));
        assert!(["x0", "x1", "x2"].iter().all(|name| best.contains(name)), "{best:?}");
    }
}

#[test]
fn entries_out_of_order_or_range_are_refused() {
    for entries in [[(4, 1.0), (4, 1.0)], [(4, 1.0), (2000, 1.0)]] {
        let error = Binner::default().sparse_feature("word", 2000, entries).unwrap_err().to_string();
        assert!(error.contains("\"word\"") && error.contains("ascending rows below 2000"), "{error}");
    }
}

#[test]
fn many_classes_get_a_forest_whose_leaves_fit_in_memory() {
    let classes = Labels::new((0..10_000).map(|row| Some((row % 1000).to_string())));
    let data = Data::builder("y", Column::Categories(classes)).features([feature("x", uniform(10_000, 0))]);
    let settings = Selector::new().start(&data.build().unwrap()).unwrap().results().settings;
    let [trees, rows, leaf] = ["trees", "tree-rows", "min-leaf"].map(|key| settings[key].as_f64().unwrap());
    assert!((1e6..2.1e6).contains(&(1000.0 * trees * rows / leaf)), "{settings:?}");
}

#[test]
fn a_run_that_no_machine_could_hold_is_refused_at_its_start() {
    let data = planted(400_000, None).build().unwrap();
    let selector = Selector::new().min_shadows(1_000_000).tree_rows(400_000).trees(100_000).min_leaf(1);
    let Err(error) = selector.start(&data) else { panic!("the run began") };
    assert!(matches!(error, Error::Memory(_)) && error.to_string().contains("GB of memory"), "{error}");
}
