//! What the command line says of rows that depend on each other.

use serde_json::{Value, json};

use crate::folder::Expect::{Omits, Refuses, Says};
use crate::folder::{Folder, in_repository};
use crate::tables::{Table, uniform};

/// A year of daily weather. `V1` is the month, and `V2` the day.
fn ozone(is_shuffled: bool) -> Folder {
    let table = std::fs::read_to_string(in_repository("datasets/ozone.csv")).unwrap().replacen("V4", "y", 1);
    let lines: Vec<&str> = table.lines().collect();
    let mut days: Vec<usize> = (0..366).collect();
    days.sort_by_key(|&day| if is_shuffled { uniform(0, day).to_bits() } else { 0 });
    let dated = |day: usize| {
        let line = lines[1 + day];
        let [month, day] = [0, 1].map(|cell| line.split(',').nth(cell).unwrap().parse::<u8>().unwrap());
        format!("1976-{month:02}-{day:02},{line}\n")
    };
    Folder::with(format!("day,{}\n{}", lines[0], String::from_iter(days.into_iter().map(dated))))
}

fn json_of(folder: &Folder, flags: &str) -> Value {
    serde_json::from_str(&folder.select(flags).results().to_json()).unwrap()
}

#[test]
fn the_opening_lines_and_the_result_say_what_was_found() {
    let folder = ozone(false);
    folder.select("--drop day").meets(&[Says("In the file's order")]);
    folder.select("--drop day --independent").meets(&[Omits("order")]);
    assert_eq!(json_of(&folder, "--drop day")["dependence"], json!([{"kind": "order"}]));
    for flags in ["", "--id day", "--time day"] {
        assert_eq!(
            json_of(&ozone(true), flags)["dependence"],
            json!([{"kind": "order", "column": "day"}]),
            "{flags}"
        );
    }
}

#[test]
fn a_time_is_not_tested_and_travels_with_the_result() {
    let folder = ozone(true);
    let results = folder.select("--time day --save r.json --subset s.csv --top 2").results();
    assert!(
        results.features.iter().all(|feature| feature.name != "day")
            && results.command().contains("--time day")
    );
    assert!(folder.read("s.csv").starts_with("day,"));
    folder.run("report r.json --data t.csv --out r.html").ok();
    assert!(folder.read("r.html").contains("later rows"));
}

#[test]
fn blocks_and_times_that_cannot_hold_are_refused() {
    ozone(false).select("--block 30").ok();
    let folder = ozone(true);
    folder.select("--block 30").meets(&[Refuses("\"day\""), Refuses("--time")]);
    folder.select("--block 30 --time day").meets(&[Refuses("--block")]);
    Folder::with(Table::plain().with("day", |_| 1))
        .select("--time day")
        .meets(&[Refuses("more than one value")]);
    folder.select("--time V9").meets(&[Refuses("\"V9\""), Refuses("missing")]);
}

#[test]
fn a_column_that_only_drifts_with_the_target_is_tentative_for_that_reason() {
    let walk = |stream| move |row| (0..=row).map(|step| uniform(stream, step) - 0.4).sum::<f64>();
    let folder = Folder::with(Table::new(300).with("a", walk(0)).noise(2).with("y", walk(1)));
    let feature = &json_of(&folder, "")["features"][0];
    assert_eq!((&feature["decision"], &feature["reason"]), (&json!("tentative"), &json!("dependence")));
    let ran = folder.run("select t.csv --target y");
    assert!(ran.ok().contains("tentative (dependence)") && ran.out.contains("give --independent"));
}

#[test]
fn random_walks_outlast_any_block_and_are_tested_by_their_memory() {
    let walk = |stream: u64| move |row: usize| (0..=row).map(|step| uniform(stream, step) - 0.5).sum::<f64>();
    let table = (0..8).fold(Table::new(400), |table, stream| table.with(&format!("w{stream}"), walk(stream)));
    let folder = Folder::with(table.with("a", walk(8)).with("y", |row| walk(8)(row) + walk(9)(row)));
    folder.select("--block 10").meets(&[crate::folder::Expect::Accepts(&["a"]), Omits("warning")]);
    folder.select("--block 10 --importance shap").meets(&[Says("random walk")]);
}
