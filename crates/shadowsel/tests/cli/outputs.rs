//! Every output, and the commands that start from a saved result.

use std::fs;

use crate::folder::Expect::{Accepts, Says};
use crate::folder::Folder;
use crate::tables::{Table, uniform};

#[test]
fn three_formats_hold_the_decisions() {
    let folder = Folder::with(Table::plain());
    let print = |format| folder.run(&format!("select t.csv --target y --format {format}")).ok().to_owned();
    assert!(print("table").contains("2 accepted"));
    assert_eq!(print("csv").matches(",accepted,").count(), 2);
    let json: serde_json::Value = serde_json::from_str(&print("json")).unwrap();
    assert_eq!(
        (&json["format_version"], &json["rows"], &json["rule"]),
        (&1.into(), &200.into(), &"binomial".into())
    );
    assert!(json["features"][0]["adjusted_p_value"].is_null());
    assert!(folder.select("--strict").results().features[0].adjusted_p_value.unwrap() <= 0.05);
}

#[test]
fn commands_write_what_the_flags_of_select_do() {
    let table =
        Table::plain().with("code", |row| row % 3).with("junk", |row| if row == 5 { "x" } else { "1" });
    let folder = Folder::with(table.cell("a", 7, "lost"));
    let flags = "--na lost --drop junk --categorical code --keep code";
    let ran = folder.select(&format!("{flags} --save r.json --plot 1.svg --report 1.html --subset 1.csv"));
    assert_eq!(folder.read("r.json"), ran.ok());
    for (arguments, extension) in
        [("plot r.json", "svg"), ("report r.json --data t.csv", "html"), ("subset r.json t.csv", "csv")]
    {
        assert_eq!(folder.run(&format!("{arguments} --out 2.{extension}")).ok(), "");
        assert_eq!(folder.read(&format!("1.{extension}")), folder.read(&format!("2.{extension}")));
    }
    let bare = folder.run("report r.json --out -");
    assert!(bare.ok().contains("2 accepted") && bare.ok().len() < folder.read("1.html").len());
}

#[test]
fn plots_take_a_filter_an_axis_and_a_format() {
    let folder = Folder::with(Table::plain());
    folder.select("--save r.json").ok();
    let plot = |flags| folder.run(&format!("plot r.json --out - {flags}")).ok().to_owned();
    assert!(plot("").contains(">n0<") && !plot("--which accepted").contains(">n0<"));
    assert!(plot("--which accepted").contains(">a<") && !plot("--which rejected").contains(">a<"));
    assert_ne!(plot(""), plot("--linear"));
    folder.run("plot r.json --out p.PNG").ok();
    assert!(fs::read(folder.path("p.PNG")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_subset_keeps_cells_as_typed() {
    let table = Table::plain().with("id", |row| format!("{row:04}")).with("w", |_| "1.50").cell("y", 0, "NA");
    let folder = Folder::with(&table);
    folder.select("--id id --weights w --keep n2 --save r.json").meets(&[Accepts(&["a", "b"])]);
    let first =
        format!("a,b,n2,y,id,w\n{},{},{},NA,0000,1.50\n", uniform(0, 0), uniform(1, 0), uniform(102, 0));
    assert!(folder.run("subset r.json t.csv --out -").ok().starts_with(&first));

    folder.write("new.csv", table.rename("y", "z").to_string());
    let new_rows = folder.run("subset r.json new.csv --out -");
    new_rows.meets(&[Says("no column \"y\"")]);
    assert!(new_rows.out.starts_with("a,b,n2,id,w\n"));
}

#[test]
fn tentative_features_join_a_subset_on_request() {
    let folder = Folder::with(Table::plain());
    folder.select("--trials 2 --save r.json").meets(&[Accepts(&[])]);
    let empty = folder.run("subset r.json t.csv --out -");
    empty.meets(&[Says("no feature was accepted")]);
    assert!(empty.out.starts_with("y\n"));
    assert!(folder.run("subset r.json t.csv --out - --tentative").ok().starts_with("a,b,n0,n1,n2,y\n"));
}

#[test]
fn stability_and_a_minimal_subset_reach_the_result() {
    let results = Folder::with(Table::plain()).select("--repeats 3 --minimal --score r2").results();
    assert_eq!((results.stability.unwrap().repeats, results.features[0].stability), (3, Some(1.0)));
    let minimal = results.minimal.unwrap();
    assert_eq!((minimal.score.as_str(), minimal.steps.len()), ("r2", 2));
}

#[test]
fn help_version_and_completions() {
    let folder = Folder::with("");
    for command in ["", "select", "plot", "report", "subset", "explain", "completions"] {
        assert!(folder.run(&format!("{command} --help")).ok().contains("\nExample"), "{command}");
    }
    assert_eq!(folder.run("--version").ok(), format!("shadowsel {}\n", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.run(&format!("completions {shell}")).ok().contains("rough-fix"));
    }
    assert_eq!(folder.run("").status, Some(2));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(Table::plain());
    for arguments in
        ["select t.csv --target y --save r.json", "subset r.json t.csv --out -", "completions bash", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder.command(arguments).stderr(writer.try_clone().unwrap()).stdout(writer).status();
        assert_eq!(status.unwrap().code(), Some(0), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_keeps_the_old_file_and_the_other_outputs() {
    let folder = Folder::with(Table::plain());
    folder.write("r.html", "old");
    let select = "shadowsel select t.csv --target y --trials 2 --save r.json";
    let ran = folder.shell(&format!("trap '' XFSZ; ulimit -f 6; {select} --report r.html"));
    assert!(ran.status == Some(2) && ran.err.contains("r.html") && ran.out.contains("tentative"), "{ran:?}");
    assert_eq!(folder.read("r.html"), "old");
    assert_eq!(folder.names(), ["r.html", "r.json", "t.csv"]);
    assert_eq!(folder.shell(&format!("{select} > /dev/full")).status, Some(2));
}

#[test]
#[cfg(unix)]
fn links_do_not_hide_a_clash() {
    let folder = Folder::with(Table::plain());
    std::os::unix::fs::symlink("t.csv", folder.path("input")).unwrap();
    std::os::unix::fs::symlink("r.json", folder.path("output")).unwrap();
    assert!(folder.select("--save input").err.contains("never overwritten"));
    assert!(folder.select("--save r.json --report output").err.contains("both name"));
}
