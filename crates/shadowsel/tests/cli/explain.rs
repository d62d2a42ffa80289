//! `explain`, against what XGBoost and LightGBM said of their own models.

use std::fs;

use serde_json::Value;
use shadowsel_import::{Ensemble, Model, Split, TreeBuilder};

use crate::folder::Expect::Refuses;
use crate::folder::{Folder, in_repository};
use crate::tables::Table;

fn fixture(name: &str) -> Vec<u8> {
    fs::read(in_repository("crates/import/tests/fixtures").join(name)).unwrap()
}

/// The recorded rows as a table. Named columns are reversed, and joined by one that cannot be read.
fn table_of(case: &Value) -> Table {
    let columns = case["columns"].as_array().unwrap();
    let text = |cell: &Value| cell.as_str().map_or(cell.to_string(), str::to_owned);
    let add = |table: Table, (place, cells): (usize, &Value)| {
        let name = case["names"][place].as_str().map_or(format!("x{place}"), str::to_owned);
        table.with(&name, |row| text(&cells[row]))
    };
    let table = Table::new(columns[0].as_array().unwrap().len());
    match case["names"].is_null() {
        true => columns.iter().enumerate().fold(table, add),
        false => {
            columns.iter().enumerate().rev().fold(table.with("extra", |row| row).cell("extra", 1, "x"), add)
        }
    }
}

#[test]
fn values_agree_with_the_libraries_own() {
    let cases =
        ["xgboost3-levels", "xgboost3-classes", "xgboost3-thresholds", "lightgbm-levels", "lightgbm-classes"];
    for name in cases {
        let case: Value = serde_json::from_slice(&fixture(&format!("{name}.case.json"))).unwrap();
        let folder = Folder::with(table_of(&case));
        folder.write("model", fixture(case["models"][0].as_str().unwrap()));
        let ran = folder.run("explain t.csv --model model --threads 2");
        assert_eq!(ran.ok(), folder.run("explain t.csv --model model --threads 1").ok());

        let skipped = usize::from(ran.out.starts_with("output,"));
        assert_eq!(skipped == 1, name.ends_with("classes"));
        let numbers = |line: &str| line.split(',').skip(skipped).map(|cell| cell.parse().unwrap()).collect();
        let lines: Vec<Vec<f64>> = ran.out.lines().skip(1).map(numbers).collect();
        let recorded = |key: &str| serde_json::from_value::<Vec<f64>>(case[key].clone()).unwrap();
        assert_eq!(lines.len(), recorded("margins").len(), "{name}");
        let sums = lines.iter().map(|line| line.iter().sum::<f64>()).zip(recorded("margins"));
        for (ours, theirs) in sums.chain(lines.concat().into_iter().zip(recorded("contributions"))) {
            assert!((ours - theirs).abs() < 1e-5, "{name}: {ours} and {theirs}");
        }
    }
}

/// Gives 0 to the quarter of its rows whose second feature is at most 2.5, and 4 to the others.
fn stump() -> Model {
    let mut tree = TreeBuilder::new(1);
    tree.split(4.0, Split::at_most(1, 2.5, [1, 2]));
    tree.leaf(1.0, &[0.0]);
    tree.leaf(3.0, &[4.0]);
    let mut ensemble = Ensemble::new(2, vec![0.0]).unwrap();
    ensemble.push(tree.build().unwrap(), 0).unwrap();
    Model::new(ensemble)
}

#[test]
fn names_and_ids_stay_text() {
    let folder = Folder::with("b,@id,=a\n1,=1+1,0\n3,007,0\n3,-4,0\n3,\"x,y\",0\n");
    folder.write("model", stump().with_feature_names(vec!["=a".into(), "b".into()]).unwrap().to_bytes());
    let expected =
        "'@id,'=a,b,base_value\n'=1+1,0.0,-3.0,3.0\n007,0.0,1.0,3.0\n-4,0.0,1.0,3.0\n\"x,y\",0.0,1.0,3.0\n";
    assert_eq!(folder.run("explain t.csv --model model --id @id").ok(), expected);
}

#[test]
fn a_model_without_names_takes_columns_in_order() {
    let table = Table::new(10_000).with("p", |_| 0).with("q", |row| row % 4).with("y", |_| 1);
    let folder = Folder::with(table.cell("p", 5, "").cell("q", 5, "").cell("y", 5, ""));
    folder.write("model", stump().to_bytes());
    folder.run("explain t.csv --model model").meets(&[Refuses("--drop")]);
    let ran = folder.run("explain t.csv --model model --drop y");
    let lines: Vec<&str> = ran.ok().lines().collect();
    assert_eq!((lines.len(), lines[0], lines[10_000]), (10_001, "p,q,base_value", "0.0,1.0,3.0"));
    #[cfg(unix)]
    assert_eq!(
        folder.shell("shadowsel explain - --model model --drop y < t.csv | head -1").ok(),
        "p,q,base_value\n"
    );
}

#[test]
fn bad_models_and_tables_are_refused() {
    let folder = Folder::with(Table::plain());
    folder.write("levels", fixture("xgboost3-levels.json"));
    folder.write("cut", &fixture("xgboost3-levels.json")[..500]);
    folder.write("linear", fixture("refused-linear.txt"));
    let cases = [
        ("absent", "absent"),
        ("t.csv", "not an XGBoost model"),
        ("cut", "cut off"),
        ("linear", "not supported"),
        ("levels", "\"net size\""),
    ];
    for (model, message) in cases {
        folder.run(&format!("explain t.csv --model {model}")).meets(&[Refuses(message)]);
    }
}

#[test]
fn a_background_gives_the_base_value_and_allows_probabilities() {
    let folder = Folder::with("id,age\nann,50\n");
    folder.write("model", fixture("shadowsel-v2.json"));
    folder.write("b.csv", "age,other\n30,1\n60,2\n");
    let explain = |flags: &str| folder.run(&format!("explain t.csv --model model --id id {flags}"));
    assert_eq!(explain("--background b.csv").ok(), "id,age,base_value\nann,1.5,1.0\n");

    let ran = explain("--background b.csv --output probability");
    let numbers: Vec<f64> = ran.ok().trim().rsplit(',').take(2).map(|it| it.parse().unwrap()).collect();
    let [low, high] = [-0.5_f64, 2.5].map(|margin| 1.0 / (1.0 + (-margin).exp()));
    assert!((numbers[0] - (low + high) / 2.0).abs() + (numbers[1] - (high - low) / 2.0).abs() < 1e-12);
    assert_eq!(
        explain("--background b.csv --interactions").ok(),
        "feature,partner,mean_abs_interaction\nage,age,1.5\n"
    );

    explain("--output probability").meets(&[Refuses("needs --background")]);
    explain("--background b.csv --output probability --interactions").meets(&[Refuses("raw scale")]);
    folder.write("b.csv", "other,more\n1,2\n");
    explain("--background b.csv").meets(&[Refuses("--background: the model needs a column \"age\"")]);
    folder.write("model", stump().to_bytes());
    explain("--background b.csv --output probability").meets(&[Refuses("explain its raw output")]);
}
