//! Runs that stop and carry on.

use shadowsel::{Column, Data, Selector};
use xxhash_rust::xxh3::xxh3_64;

use crate::folder::Expect::{Accepts, Refuses, Says};
use crate::folder::Folder;
use crate::tables::Table;

#[test]
fn a_checkpoint_cut_anywhere_resumes_to_the_same_bytes() {
    let folder = Folder::with(Table::plain());
    let expected = folder.select("--trees 5");
    assert_eq!(folder.select("--trees 5 --checkpoint c").ok(), expected.ok());
    let whole = folder.read("c");
    let line_ends = whole.match_indices('\n').take(4).flat_map(|(end, _)| [end, end + 1]);
    for length in [0, 7, 60, whole.len() / 2, whole.len() - 1, whole.len()].into_iter().chain(line_ends) {
        folder.write("c", &whole[..length]);
        assert_eq!(folder.select("--trees 5 --checkpoint c --threads 1").ok(), expected.ok(), "{length}");
        assert_eq!(folder.read("c"), whole);
    }
    folder.write("c", whole.replacen("\"real\":[0.", "\"real\":[9.", 1));
    assert_ne!(folder.read("c"), whole);
    assert_eq!(folder.select("--trees 5 --checkpoint c").ok(), expected.ok());
}

#[test]
fn more_trials_carry_on() {
    for (flags, fewer, more) in
        [("", 3, 30), ("--strict", 19, 45), ("--rough-fix", 3, 5), ("--fdr 0.1", 7, 30)]
    {
        let folder = Folder::with(Table::plain());
        let select = |trials, rest| folder.select(&format!("--trees 5 {flags} --trials {trials} {rest}"));
        select(fewer, "--checkpoint c").ok();
        let resumed = select(more, "--checkpoint c");
        resumed.meets(&[Says("resuming after")]);
        assert_eq!(resumed.ok(), select(more, "").ok());
        select(fewer, "--checkpoint c").meets(&[Refuses(&format!("trials was {more} and is now {fewer}"))]);
    }
}

#[test]
fn other_data_or_settings_are_refused_by_name() {
    let table =
        || Table::plain().with("w", |row| 1 + row % 2).with("g", |row| row / 2).with("s", |row| row / 100);
    let flags = "--checkpoint c --trials 3 --weights w --groups g --strata s";
    let folder = Folder::with(table());
    folder.select(&format!("{flags} --trees 7")).ok();
    let stored = folder.read("c");
    let cases = [
        (table(), "--trees 7 --seed 1", "seed was 0 and is now 1"),
        (table(), "--trees 7 --alpha 0.01", "alpha was 0.05"),
        (table(), "--trees 7 --min-leaf 33", "min-leaf was"),
        (table(), "--trees 7 --fdr 0.1", "fdr was unset and is now 0.1"),
        (table(), "", "trees was 7"),
        (table(), "--trees 7 --keep n0", "the list of features"),
        (table().rows(1..200), "--trees 7", "in the number of rows)"),
        (table().cell("a", 0, "-5"), "--trees 7", "in the features' values)"),
        (table().cell("y", 0, "5"), "--trees 7", "in the target)"),
        (table().cell("w", 0, "5"), "--trees 7", "in the weights)"),
        (table().cell("g", 0, "5"), "--trees 7", "in the groups or blocks)"),
        (table().cell("s", 0, "1"), "--trees 7", "in the strata)"),
    ];
    for (table, more, message) in cases {
        folder.write("t.csv", table.to_string());
        folder.select(&format!("{flags} {more}")).meets(&[Refuses(message)]);
        assert_eq!(folder.read("c"), stored);
    }
}

#[test]
fn other_files_are_left_alone() {
    let folder = Folder::with(Table::plain());
    let cases = [
        ("my notes", "not a shadowsel checkpoint"),
        ("shadowsel-checkpoint 2\n", "version 2"),
        ("shadowsel-checkpoint 1\n0 {}\n", "damaged"),
    ];
    for (text, message) in cases {
        folder.write("c", text);
        folder.select("--checkpoint c").meets(&[Refuses(message)]);
        assert_eq!(folder.read("c"), text);
    }
}

#[test]
fn one_run_at_a_time_has_a_checkpoint() {
    let folder = Folder::with(Table::plain());
    let column = || Column::Numbers((0..20).map(f64::from).collect());
    let data = Data::builder("y", column())
        .features([shadowsel::BinnedColumn::new("x", &column())])
        .build()
        .unwrap();
    let _run = Selector::new().resume(&data, folder.path("c")).unwrap();
    folder.select("--checkpoint c").meets(&[Refuses("another run")]);
}

#[test]
fn stored_settings_stand_in_for_automatic_ones() {
    let folder = Folder::with(Table::plain());
    let chosen = "--trees 7 --mtry 0.77 --min-shadows 11 --importance gain";
    folder.select(&format!("{chosen} --trials 3 --checkpoint c")).ok();
    // As if an older version had made these choices itself.
    let mut lines: Vec<String> = folder.read("c").lines().map(str::to_owned).collect();
    let automatic = r#""automatic":["trees","mtry","min-shadows","importance","#;
    let header = lines[1][17..].replace(r#""automatic":["#, automatic);
    lines[1] = format!("{:016x} {header}", xxh3_64(header.as_bytes()));
    folder.write("c", lines.join("\n") + "\n");
    assert_eq!(folder.select("--checkpoint c").ok(), folder.select(chosen).ok());
}

/// The fixture came from `shadowsel select version-1.csv --target y --trials 4 --checkpoint version-1.checkpoint`.
#[test]
fn version_1_opens() {
    let folder = Folder::with(include_str!("fixtures/version-1.csv"));
    folder.write("c", include_str!("fixtures/version-1.checkpoint"));
    let resumed = folder.select("--checkpoint c");
    resumed.meets(&[Says("resuming after 4 trials")]);
    let first_score = resumed.results().features[0].history[0];
    assert!(include_str!("fixtures/version-1.checkpoint").contains(&format!("\"real\":[{first_score:?},")));
}

/// The fixture has four trials under `--groups subject`, with scans that could not find what every subject shares.
#[test]
fn a_checkpoint_with_outdated_scans_keeps_its_trials_and_is_scanned_again() {
    let folder = Folder::with(include_str!("fixtures/visits.csv"));
    folder.write("c", include_str!("fixtures/visits.checkpoint"));
    let resumed = folder.select("--groups subject --checkpoint c");
    resumed.meets(&[Says("resuming after 4 trials"), Accepts(&["visit"])]);
    let first_score = resumed.results().features[0].history[0];
    assert!(include_str!("fixtures/visits.checkpoint").contains(&format!("\"real\":[{first_score:?},")));
    assert_eq!(folder.select("--groups subject --checkpoint c").ok(), resumed.ok());
}
