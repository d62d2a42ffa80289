//! Tables as people have them.

use shadowsel::Decision;
use shadowsel::report::Task;

use crate::folder::Expect::{Accepts, Omits, Refuses, Says};
use crate::folder::{Folder, check};
use crate::tables::{Table, signal, uniform};

fn coin(row: usize) -> bool {
    uniform(0, row) < 0.5
}

#[test]
fn a_run_opens_with_what_it_read() {
    let table = Table::plain().with("colour", |row| ["red", "green"][row % 2]).with("ok", |row| row % 3 == 0);
    let ran = check(table.cell("y", 3, "").cell("y", 4, "NA"), "--drop n2 --independent", &[]);
    let opening = "198 rows, 6 features: 4 numeric, 1 categorical, 1 true/false.\n\
                   Target \"y\": regression.\n\
                   Dropped 2 rows with no target and 1 column (\"n2\").\n";
    assert_eq!(ran.err, opening);
    assert_eq!(ran.results().rows, 198);
}

#[test]
fn rows_without_a_target_leave_no_trace() {
    let table = || Table::plain().with("w", |row| 1 + row % 3).with("g", |row| row / 2);
    let with_missing_value = check(table().cell("y", 0, "").cell("w", 0, ""), "--weights w --groups g", &[]);
    assert_eq!(with_missing_value.ok(), check(table().rows(1..200), "--weights w --groups g", &[]).ok());
}

#[test]
fn the_task_follows_the_target() {
    let grades = || Table::plain().with("y", |row| (signal(row) * 2.0).floor());
    check(grades(), "--trials 1", &[Says("classification, 4 classes"), Says("--task regression")]);
    assert_eq!(check(grades(), "--trials 1 --task regression", &[]).results().task, Task::Regression);
    let answers = Table::plain().with("y", |row| if coin(row) { "yes" } else { "no" });
    assert_eq!(check(answers, "--trials 1", &[]).results().classes, ["no", "yes"]);
    let untidy = Table::plain().with("y", |row| ["cat", "dog", "Cat ", "dog", "cat"][row % 5]);
    assert_eq!(check(untidy, "--trials 1", &[]).results().classes, ["cat", "dog"]);
}

#[test]
fn being_missing_can_matter() {
    let table =
        Table::new(200).with("x", |row| if coin(row) { String::new() } else { uniform(1, row).to_string() });
    check(table.noise(3).with("y", coin), "", &[Accepts(&["x"])]);
}

#[test]
fn text_columns_get_one_decision_each() {
    let level = |row| (uniform(0, row) * 4.0) as usize;
    let table = Table::new(1000)
        .with("x", |row| ["a", "b", "c", "d"][level(row)])
        .with("many", |row| format!("k{}", (uniform(1, row) * 200.0) as usize))
        .with("name", |row| format!("row{row}"))
        .with("y", |row| level(row) % 2);
    let results = check(table, "", &[Accepts(&["x"]), Says("\"name\" looks like an ID")]).results();
    assert_eq!((results.features.len(), results.set_aside[0].name.as_str()), (2, "name"));
}

#[test]
fn a_stray_cell_never_makes_a_category() {
    for gap in ["n/a", "?"] {
        check(Table::plain().cell("a", 5, gap), "--trials 1", &[Says("5 numeric.")]);
    }
    let ran = Folder::with(Table::plain().cell("a", 5, "1,5")).select("--trials 1");
    assert!(ran.err.contains("5 numeric.") || ran.err.contains("line 7"), "{}", ran.err);
    check(Table::plain().cell("a", 5, "lost"), "", &[Refuses("--na")]);
    check(Table::plain().cell("a", 5, "lost"), "--trials 1 --na -999,lost", &[Says("5 numeric.")]);
}

#[test]
fn scale_changes_nothing() {
    let rank = |row| (uniform(0, row) * 1e4).round();
    let with = |value: &dyn Fn(f64) -> f64| {
        let table = Table::plain().with("a", |row| format!("{:e}", value(rank(row))));
        check(table.with("same", |_| 3).with("empty", |_| ""), "", &[Accepts(&["a", "b"])]).results().features
    };
    let expected = with(&|rank| rank);
    assert!(expected[5..].iter().all(|constant| constant.decision == Decision::Rejected));
    for value in [|rank| rank * 1e-16, |rank| rank * 1e8, |rank| rank + 1.7e9] {
        assert_eq!(with(&value), expected);
    }
    check(Table::plain().cell("a", 1, "inf").cell("a", 2, "-inf"), "", &[Accepts(&["a", "b"])]);
}

#[test]
fn odd_names_are_ordinary_columns() {
    for name in ["shadow_n0", "=1+1", "<b>", "größe", "a\x1b[31m"] {
        let folder = Folder::with(Table::plain().rename("a", name));
        folder.select("--save r.json").meets(&[Accepts(&[name, "b"])]);
        folder.run("select t.csv --target y --trials 1").meets(&[Omits("error")]);
        let csv = folder.run("select t.csv --target y --trials 1 --format csv");
        assert!(!csv.ok().contains("\n=") && !csv.ok().contains('\x1b'));
        assert!(!folder.run("plot r.json --out -").ok().contains("<b>"));
    }
}

#[test]
fn four_classes_of_two_features_give_two_scores() {
    let table = Table::new(200).with("a", |row| uniform(0, row)).with("b", |row| uniform(1, row));
    let table = table.with("y", |row| usize::from(coin(row)) + 2 * usize::from(uniform(1, row) < 0.5));
    let results = check(table, "", &[Accepts(&["a", "b"])]).results();
    assert!(results.features.iter().all(|feature| feature.class_importance.len() == 4));
}

#[test]
fn lists_come_in_three_forms() {
    let folder = Folder::with(Table::plain());
    folder.write("names.txt", "\u{feff}n0\r\n\r\n\"n1\"\r\n");
    let expected = folder.select("--drop n0,n1");
    assert_eq!(expected.results().features.len(), 3);
    assert_eq!(folder.select("--drop n0 --drop n1").ok(), expected.ok());
    assert_eq!(folder.select("--drop @names.txt").ok(), expected.ok());
    folder.select("--drop @names.txt --save names.txt").meets(&[Refuses("never overwritten")]);
}

#[test]
fn a_column_may_have_two_roles() {
    let table = Table::plain().with("batch", |row| row % 4).with("who", |row| format!("s{}", row / 2));
    let flags = "--strata batch --keep batch --id who --groups who";
    let results = check(table, flags, &[Accepts(&["a", "b"]), Says("in 100 groups")]).results();
    assert_eq!((results.kept, results.id), (vec!["batch".to_owned()], Some("who".to_owned())));
}

#[test]
#[cfg(unix)]
fn other_forms_of_a_table_give_the_same_bytes() {
    let folder = Folder::with(Table::plain());
    let expected = folder.select("--keep n0,n1,n2 --subset t.parquet");
    let select = "shadowsel select --target y --format json --keep n0,n1,n2";
    let lines = [
        format!("gzip < t.csv | {select} -"),
        format!("tr ',.' ';,' < t.csv > u.csv && {select} u.csv"),
        format!("(printf 'A title\\n\\n'; tr , '\\t' < t.csv) > u.tsv && {select} u.tsv"),
        format!("{select} t.parquet"),
    ];
    for line in lines {
        assert_eq!(folder.shell(&line).ok(), expected.ok(), "{line}");
    }
}

#[test]
fn genes_in_rows_join_their_labels() {
    let sample = |row| format!("s{row}");
    let genes = Table::new(200)
        .with("gene", sample)
        .with("a", |row| uniform(0, row))
        .with("b", |row| uniform(1, row));
    let labels = Table::new(200).with("sample", sample).with("y", signal);
    let folder = Folder::with(genes.noise(3).transposed());
    folder.write("l.csv", labels.clone().rows((0..200).rev()).to_string());
    let joined = folder.select("--transpose --labels l.csv --id sample --save r.json");
    assert_eq!(joined.results().features, check(Table::plain(), "", &[]).results().features);
    assert!(!joined.out.contains("l.csv"));

    assert!(folder.run("subset r.json t.csv --labels l.csv --out -").ok().starts_with("sample,a,b,y\ns0,"));
    folder.run("subset r.json t.csv --out -").meets(&[Says("--labels")]);
    folder.run("report r.json --data t.csv --out r.html").meets(&[Refuses("--labels")]);
    folder.run("report r.json --data t.csv --labels l.csv --out r.html").ok();
    folder.write("l.csv", labels.rows(1..200).to_string());
    folder.select("--transpose --labels l.csv --id sample").meets(&[Refuses("\"s0\"")]);
}
