//! One table and seed give the same bytes.

use crate::folder::{Folder, in_repository};
use crate::tables::Table;

const VARIATIONS: [&str; 13] = [
    "",
    "--strict --trials 19",
    "--learner extra-trees --importance permutation --seed 5",
    "--learner boosting --importance gain --rough-fix --percentile 90",
    "--learner tree --importance split-count --patience 3",
    "--importance oob-shap --sample isolation --correction two-step",
    "--sample kmeans --mtry sqrt --cuts all --min-shadows 9",
    "--repeats 2 --minimal --score r2",
    "--block 10 --keep n0",
    "--preset r",
    "--preset borutapy",
    "--preset borutashap --strict --trials 19",
    if cfg!(feature = "smartcore") { "--learner smartcore" } else { "--seed 1" },
];

fn brief(flags: &str) -> String {
    format!("{flags} --trees 8 {}", if flags.contains("--trials") { "" } else { "--trials 10" })
}

#[test]
fn threads_change_nothing() {
    let folder = Folder::with(Table::plain());
    for flags in VARIATIONS.map(brief) {
        let on = |threads| folder.select(&format!("{flags} --threads {threads}"));
        assert_eq!(on(1).ok(), on(2).ok(), "{flags}");
    }
    let ozone = Folder::with(std::fs::read_to_string(in_repository("datasets/ozone.csv")).unwrap());
    let on =
        |threads| ozone.run(&format!("select t.csv --target V4 --report {threads}.html --threads {threads}"));
    assert_eq!(on(1).ok(), on(3).ok());
    assert_eq!(ozone.read("1.html"), ozone.read("3.html"));
}

#[test]
fn the_seed_changes_the_scores() {
    let folder = Folder::with(Table::plain());
    assert_ne!(folder.select("--seed 1").results().features, folder.select("--seed 2").results().features);
}

#[test]
#[cfg(unix)]
fn the_recorded_command_gives_the_same_bytes() {
    let repeat = |folder: &Folder, flags: &str| {
        let first = folder.shell(&format!("shadowsel select t.csv --format json {flags}"));
        let command = first.results().command().replacen("FILE", "t.csv", 1) + " --format json";
        assert_eq!(folder.shell(&command).ok(), first.ok(), "{command}");
    };
    let folder = Folder::with(Table::plain().with("same", |_| 1).with("also", |_| 2));
    repeat(&folder, "--target y");
    for flags in VARIATIONS.map(brief) {
        repeat(&folder, &format!("--target y {flags}"));
    }

    let table =
        Table::plain().with("@home", |row| row % 3).with("w", |row| 1 + row % 2).with("who", |row| row / 2);
    let table =
        table.rename("n0", "cost, \"net\"").rename("n1", "it's, $5").rename("y", "-y").cell("a", 0, "-999");
    let flags = r#"--target=-y --drop '"cost, ""net"""' --keep "\"it's, \$5\"" --categorical '"@home"' \
                   --weights w --groups who --na -999 --delimiter , --encoding latin1 --header-line 1 --decimal point"#;
    repeat(&Folder::with(table), flags);
}

#[test]
fn half_samples_keep_the_whole_tables_settings() {
    let folder = Folder::with(std::fs::read_to_string(in_repository("datasets/ozone.csv")).unwrap());
    let first = folder.run("select t.csv --target V4 --repeats 3 --trials 30 --format json");
    let command = first.results().command().replacen("shadowsel select FILE", "select t.csv", 1);
    assert_eq!(folder.run(&format!("{command} --format json")).ok(), first.ok());
}

#[test]
fn rows_of_weight_zero_are_as_if_deleted() {
    let table = || Table::plain().with("w", |row| if row < 60 { 1 + row % 3 } else { 0 });
    let select = |table: Table| {
        Folder::with(table).select("--weights w --block 5 --repeats 2 --minimal").ok().to_owned()
    };
    assert_eq!(select(table().cell("a", 100, "1e9").cell("y", 101, "-1e9")), select(table().rows(0..60)));
}

#[test]
fn long_ids_of_groups_and_strata_stay_apart() {
    for flag in ["--groups id", "--strata id"] {
        let from = |first: usize| {
            Folder::with(Table::plain().with("id", |row| first + row / 10)).select(flag).ok().to_owned()
        };
        assert_eq!(from(1_500_000_000_000_000_000), from(0));
    }
}
