//! Bad usage, bad input and limits.

use crate::folder::Expect::{Accepts, Refuses, Says};
use crate::folder::{Folder, check};
use crate::tables::Table;

#[test]
fn bad_flags_are_refused_before_the_table_is_read() {
    let cases = [
        ("--trials 0", "--trials is 0"),
        ("--alpha 0.7", "--alpha is 0.7"),
        ("--alpha -1", "--alpha is -1"),
        ("--alpha nan", "--alpha is NaN"),
        ("--percentile 101", "--percentile is 101"),
        ("--trees 0", "--trees is 0"),
        ("--max-depth 0", "--max-depth is 0"),
        ("--mtry 1.5", "--mtry is 1.5"),
        ("--sample some", "kmeans"),
        ("--min-shadows 2000000", "--min-shadows is 2000000"),
        ("--patience 0", "--patience is 0"),
        ("--threads 0", "--threads"),
        ("--learner svm", "extra-trees"),
        ("--learner \x1b[2J", "extra-trees"),
        ("--strict --rough-fix", "--strict cannot be combined with --rough-fix"),
        ("--strict --percentile 90", "--percentile below 100"),
        ("--strict --patience 5", "--patience"),
        ("--strict --min-shadows 9", "--min-shadows"),
        ("--strict --correction none", "--correction"),
        ("--strict --trials 10", "at least 19 trials"),
        ("--fdr 0", "--fdr is 0"),
        ("--fdr 5", "--fdr is 5, but must be above 0 and at most 0.5"),
        ("--fdr 0.05 --strict", "--fdr cannot be combined with --strict"),
        ("--fdr 0.05 --rough-fix", "--fdr cannot be combined with --rough-fix"),
        ("--fdr 0.05 --percentile 90", "--percentile below 100"),
        ("--fdr 0.05 --correction none", "--correction"),
        ("--drop y", "both --target and --drop"),
        ("--keep a --drop a", "both --keep and --drop"),
        ("--weights y", "both --weights and --target"),
        ("--keep @absent.txt", "--keep @absent.txt"),
        ("--plot p.jpg", ".svg or .png"),
        ("--subset s.docx", ".csv"),
        ("--save absent/r.json", "folder does not exist"),
        ("--save .", "folder"),
        ("--save -", "--format"),
        ("--subset ./t.csv", "never overwritten"),
        ("--checkpoint t.csv", "never overwritten"),
        ("--save r --checkpoint ./r", "--save and --checkpoint both name"),
    ];
    let folder = Folder::with("");
    for (flags, message) in cases {
        folder.select(flags).meets(&[Refuses(message)]);
    }
    assert_eq!(folder.names(), ["t.csv"]);
}

#[test]
fn bad_tables_are_refused_by_place() {
    let plain = Table::plain;
    let weighted = || plain().with("w", |_| 1).cell("y", 0, "");
    let batched = || plain().with("s", |row| row / 50);
    let ended = || plain().with("e", |row| row % 2);
    let flat = || batched().with("y", |row| 0.1 * (row / 50) as f64);
    let cases = [
        (flat().to_string(), "--strata s", "never varies within a stratum of \"s\""),
        (batched().with("y", |row| row / 100).to_string(), "--strata s", "never varies"),
        (
            flat().cell("y", 0, "9").with("w", |row| row.min(1)).to_string(),
            "--strata s --weights w",
            "never varies",
        ),
        (batched().to_string(), "--strata s --block 100", "a single block"),
        (batched().to_string(), "--strata s --block 50", "a single block"),
        (plain().with("y", |row| format!("{row}e-300")).to_string(), "", "rescale it"),
        (plain().with("y", |row| format!("{row}e300")).to_string(), "", "rescale it"),
        (String::new(), "", "no rows"),
        ("a,y\n".into(), "", "no rows"),
        (plain().rows(0..3).to_string(), "", "at least 5 rows"),
        (plain().to_string() + "1,2,3,4,5,6,7\n", "", "t.csv, line 202"),
        (plain().with("y", |_| "cat").to_string(), "", "only one class"),
        (plain().with("y", |_| "NA").to_string(), "", "no value in any row"),
        (plain().with("y", |row| format!("p{}", row.min(50))).to_string(), "", "50 classes"),
        (plain().with("e", |row| ["1", ""][row % 2]).to_string(), "--event e", "every censored row"),
        (ended().with("y", |row| format!("{}-01-01", 1900 + row)).to_string(), "--event e", "holds dates"),
        (ended().with("y", |_| 365).to_string(), "--event e", "the same survival time"),
        (
            plain().with("y", |row| ["cat", "dog"][row % 2]).to_string(),
            "--task regression",
            "must hold numbers",
        ),
        (plain().rename("b", "a").to_string(), "", "two columns"),
        (plain().rename("y", "Y").to_string(), "", "did you mean \"Y\""),
        (plain().cell("a", 5, "oops").to_string(), "", "line 7, column \"a\""),
        (plain().cell("y", 0, "").cell("y", 5, "inf").to_string(), "", "line 7, column \"y\""),
        (weighted().cell("w", 5, "-2").to_string(), "--weights w", "line 7, column \"w\": the weight is -2"),
        (weighted().cell("w", 5, "").to_string(), "--groups w", "line 7, column \"w\""),
        (weighted().to_string(), "--groups w --block 5", "--groups and --block"),
        (plain().to_string(), "--block 200", "--block is 200"),
        (plain().to_string(), "--keep n00", "did you mean \"n0\""),
        (plain().to_string(), "--drop a,b,n0 --keep n1,n2", "no column to test"),
        (plain().to_string(), "--score auc", "--score is auc"),
        (plain().to_string(), "--repeats 1", "--repeats is 1"),
    ];
    for (table, flags, message) in cases {
        check(table, flags, &[Refuses(message)]);
    }
    Folder::with("").run("select absent.csv --target y").meets(&[Refuses("absent.csv")]);
}

#[test]
fn saved_results_are_checked() {
    let folder = Folder::with(Table::plain());
    folder.select("--save r.json").ok();
    folder.write("cut.json", &folder.read("r.json")[..100]);
    folder.write("short.csv", Table::plain().rows(0..50).to_string());
    folder.write("other.csv", Table::plain().rename("a", "aa").to_string());
    let cases = [
        ("plot absent.json --out p.svg", "absent.json"),
        ("plot t.csv --out p.svg", "not a shadowsel result"),
        ("report cut.json --out r.html", "cut off"),
        ("report r.json --out r.json", "never overwritten"),
        ("report r.json --out r.html --data short.csv", "the same table"),
        ("report r.json --out r.html --data other.csv", "\"a\""),
        ("subset r.json t.csv --out t.csv", "never overwritten"),
        ("subset r.json other.csv --out s.csv", "no column \"a\""),
    ];
    for (arguments, message) in cases {
        folder.run(arguments).meets(&[Refuses(message)]);
    }
    assert_eq!(folder.names(), ["cut.json", "other.csv", "r.json", "short.csv", "t.csv"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    check(Table::plain().cell("a", 3, &"x".repeat(2 << 20)), "", &[Refuses("limit of 1 MiB")]);
    let classes = |count: usize| Table::new(2 * count).noise(1).with("y", |row| format!("c{}", row / 2));
    check(classes(1001), "", &[Refuses("limit of 1000")]);
    check(classes(1000), "--trials 1 --trees 1 --importance gain", &[Says("1000 classes")]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_file_that_expands_hugely_is_refused_under_caps() {
    let line =
        "head -c 16000000 /dev/zero | tr '\\0' 1 | gzip > part; for _ in $(seq 500); do cat part; done > t.gz
                ulimit -d 1000000 -t 60; shadowsel select t.gz --target y --threads 2";
    Folder::with("").shell(line).meets(&[Refuses("limit")]);
}

#[test]
fn a_hundred_thousand_columns_are_ordinary() {
    let table = Table::new(6).noise(100_000).with("y", |row| row % 2);
    let folder = Folder::with(table);
    folder.write("drop.txt", (0..50_000).map(|column| format!("n{column}\n")).collect::<String>());
    let ran = folder.run("select t.csv --target y --drop @drop.txt --trials 1 --trees 1 --format csv");
    assert_eq!(ran.ok().lines().count(), 50_001);
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_too_large_for_the_memory_is_refused_before_it_is_read() {
    // The file claims 8 GB, though only its first rows take room on the disk.
    let folder = Folder::with(format!("a,b,y\n{}", "1,2,0\n3,4,1\n".repeat(200_000)));
    std::fs::File::options().write(true).open(folder.path("t.csv")).unwrap().set_len(8 << 30).unwrap();
    let ran = folder.shell("ulimit -v 2000000; shadowsel select t.csv --target y --threads 1");
    ran.meets(&[Refuses("GB of memory"), Refuses("--drop")]);
}

#[cfg(target_os = "linux")]
#[test]
fn any_want_of_memory_or_disk_is_an_error_and_leaves_no_file() {
    let folder = Folder::with(format!("a,y\n{}", "1,0\n2,1\n".repeat(1_500_000)));
    let ran = folder.shell("ulimit -v 400000; shadowsel select t.csv --target y --threads 1");
    ran.meets(&[Refuses("memory")]);
    let folder = Folder::with(Table::plain());
    let ran = folder.shell("ulimit -f 1; shadowsel select t.csv --target y --save r.json > /dev/null");
    ran.meets(&[Refuses("cannot write")]);
    assert_eq!(folder.names(), ["t.csv"]);
}

#[test]
fn a_class_of_one_row_is_noted() {
    let classes = |row| if crate::tables::signal(row) > 1.0 { "cat" } else { "dog" };
    check(
        Table::plain().with("y", classes).cell("y", 9, "emu"),
        "",
        &[Says("\"emu\""), Accepts(&["a", "b"])],
    );
}

#[test]
fn gene_sets_are_read_with_any_line_ends_and_without_descriptions() {
    let folder = Folder::with(Table::plain());
    let select = |text: &str| {
        folder.write("sets.gmt", text);
        folder.select("--sets sets.gmt").results()
    };
    let clean = select("one\tna\ta\tb\ntwo\tna\tn0\tn1\n");
    assert_eq!(select("one\tna\ta\tb\rtwo\tna\tn0\tn1\r"), clean);
    assert_eq!(select("one\ta\tb\r\ntwo\tn0\tn1\r\n"), clean);
}
