//! Input past a limit is refused within a cap on memory and processor time.
#![cfg(target_os = "linux")]

use std::io::{self, Read};
use std::process::Command;

use shadowsel_table::{Reader, Source, limits, write_atomically};

use crate::{assert_mentions, assert_refused, gzip, reader};

const CAPS: &str = "ulimit -v 700000; ulimit -t 60";

/// Runs the calling test again, in a process of its own that the shell commands `caps` restrict.
fn capped(caps: &str, test: impl FnOnce()) {
    if std::env::var_os("SHADOWSEL_CAPPED").is_some() {
        return test();
    }
    let output = Command::new("sh")
        .args(["-ec", &format!("{caps}; exec \"$0\" --exact \"$1\"")])
        .arg(std::env::current_exe().unwrap())
        .arg(std::thread::current().name().unwrap())
        .envs([("SHADOWSEL_CAPPED", "1"), ("RAYON_NUM_THREADS", "2"), ("MALLOC_ARENA_MAX", "1")])
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("1 passed"), "{output:?}");
}

#[test]
fn long_cells_and_endless_rows() {
    capped(CAPS, || {
        let table = |length| reader(format!("a,b\n1,{}\n", "x".repeat(length)));
        assert_eq!(table(limits::CELL_BYTES).read().unwrap().rows(), 1);
        assert_refused(&table(limits::CELL_BYTES + 1), &["line 2, column \"b\"", "1 MiB"]);
        let endless = b"a,b\n1,2\n\"".chain(io::repeat(b'x'));
        assert_refused(&Reader::new(Source::stream("endless", endless).unwrap()), &["line 3", "64 MiB"]);
    });
}

#[test]
fn columns() {
    capped(CAPS, || {
        let row: String = (0..120_000).map(|column| format!("{column},")).collect();
        assert_eq!(reader(format!("{row}y\n{row}1\n")).read().unwrap().names().len(), 120_001);
        assert_refused(&reader("a,".repeat(limits::COLUMNS + 1)), &["line 1", "2000000 columns"]);
    });
}

#[test]
fn levels() {
    capped(CAPS, || {
        let rows: String = (0..=limits::LEVELS).map(|row| format!("x{row}\n")).collect();
        assert_refused(&reader(format!("name\n{rows}")), &["column \"name\"", "levels", "--id"]);
    });
}

#[test]
fn gzip_that_expands_to_gigabytes() {
    capped(CAPS, || {
        let member = gzip(format!("{},1\n", "x".repeat(1000)).repeat(1000).as_bytes());
        assert_refused(&reader([gzip(b"a,b\n"), member.repeat(5000)].concat()), &["expands"]);
        // These rows would fill the memory long before the limit.
        let member = gzip("1,0\n".repeat(1_000_000).as_bytes());
        assert_refused(&reader([gzip(b"a,b\n"), member.repeat(400)].concat()), &["expands"]);
    });
}

#[test]
fn a_one_hot_table_is_within_the_limit() {
    let names: Vec<String> = (0..2000).map(|column| format!("c{column}")).collect();
    let rows = gzip(format!("{}1\n", "0,".repeat(1999)).repeat(1000).as_bytes());
    let file = [gzip(format!("{}\n", names.join(",")).as_bytes()), rows.repeat(20)].concat();
    let (free, ratio) = (shadowsel_table::limits::FREE_EXPANSION, shadowsel_table::limits::EXPANSION_RATIO);
    assert!(free + ratio * (file.len() as u64) < 2 * 2000 * 20_000, "it must need the allowance for cells");
    assert_eq!(reader(file).only(["c0"]).read().unwrap().rows(), 20_000);
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_that_expands_hugely() {
    capped(CAPS, || {
        assert_refused(&crate::fixture("bomb-rows.parquet"), &["expands"]);
        assert_refused(&crate::fixture("bomb-text.parquet"), &["expands"]);
    });
}

#[cfg(feature = "xlsx")]
#[test]
fn workbooks_that_expand_hugely() {
    capped(CAPS, || {
        assert_refused(&crate::fixture("bomb-zip.xlsx"), &["expands"]);
        assert_refused(&crate::fixture("bomb-sparse.xlsx"), &["expands"]);
    });
}

#[test]
fn a_disk_that_takes_no_more_keeps_the_good_file() {
    capped("trap '' XFSZ; ulimit -f 8", || {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        write_atomically(&path, |out| out.write_all(b"good")).unwrap();
        let failure = write_atomically(&path, |out| out.write_all(&[0; 20_000])).unwrap_err();
        assert_mentions(&failure.to_string(), &["cannot write"]);
        assert_eq!(std::fs::read(&path).unwrap(), b"good");
    });
}

#[test]
fn standard_output_that_is_appended_to_a_file_is_not_replaced() {
    // The test's own report goes to the same file, which the shell prints afterwards.
    let redirect = r#"f=$(mktemp); echo before >"$f"; "$0" --exact "$1" >>"$f"
        grep -q before "$f"; grep -q written "$f"; cat "$f"; rm "$f"; exit"#;
    capped(redirect, || write_atomically("/dev/stdout", |out| out.write_all(b"written\n")).unwrap());
}
