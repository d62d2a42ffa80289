//! Subsets, and files that are replaced whole or not at all.

use std::path::Path;
use std::{fs, io};

use shadowsel_table::{Reader, Source, check_output, write_atomically};

use crate::formats::SURVEY;
use crate::{assert_mentions, fixture, reader, show, source};

fn subset(reader: &Reader, names: &[&str], file: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    reader.write_subset(names, folder.path().join(file)).unwrap();
    fs::read_to_string(folder.path().join(file)).unwrap()
}

#[test]
fn a_subset_keeps_cells_as_typed() {
    let stream = reader("Title\n;a;b;c\nr1;007;x;1,50\nr2; 1E3 ;y;n/a\nr3;\"say \"\"hi\"\"\";z;-0,0\n")
        .categorical(["a"]);
    stream.read().unwrap();
    assert_eq!(
        subset(&stream, &["c", "a"], "out.CSV"),
        ",a,c\nr1,007,\"1,50\"\nr2, 1E3 ,n/a\nr3,\"say \"\"hi\"\"\",\"-0,0\"\n"
    );
    let study =
        reader("gene,s1,s2\ng1,1.10,2\ng2,3,4\n").transpose(true).labels(source("l", "id,y\ns2,B\ns1,a\n"));
    assert_eq!(subset(&study, &["g1", "y"], "out.tsv"), "id\tg1\ty\ns1\t1.10\ta\ns2\t2\tB\n");
}

#[test]
fn any_format_becomes_any_other() {
    let (parquet, xlsx) = (cfg!(feature = "parquet"), cfg!(feature = "xlsx"));
    let enabled = |name: &&str| (parquet || !name.ends_with("parquet")) && (xlsx || !name.ends_with("xlsx"));
    let folder = tempfile::tempdir().unwrap();
    for input in ["survey-german.csv", "survey-indexed.parquet", "sheets.xlsx"].into_iter().filter(enabled) {
        for output in ["a.csv", "a.tsv.gz", "a.parquet"].into_iter().filter(enabled) {
            let path = folder.path().join(output);
            fixture(input).write_subset(fixture(input).read().unwrap().names(), &path).unwrap();
            assert_eq!(show(&Reader::new(Source::open(path).unwrap())), SURVEY, "{input} to {output}");
        }
    }
    assert_mentions(&Reader::check_subset_format("a.xlsx").unwrap_err().to_string(), &["a.xlsx", ".csv"]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result.json");
    write_atomically(&path, |out| out.write_all(b"good")).unwrap();
    let failure = write_atomically(&path, |out| {
        out.write_all(&[0; 1 << 20])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_mentions(&failure.unwrap_err().to_string(), &["result.json", "cannot write"]);
    assert_eq!(fs::read(&path).unwrap(), b"good");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn outputs_are_checked_without_leaving_a_trace() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("data.csv");
    fs::write(&input, "a\n1\n").unwrap();
    fs::hard_link(&input, folder.path().join("alias.csv")).unwrap();
    let check =
        |name: &str| check_output(folder.path().join(name), [&input]).map_err(|error| error.to_string());
    assert_eq!(check("new.csv"), Ok(()));
    for (name, reason) in [
        ("./data.csv", "also an input"),
        ("alias.csv", "also an input"),
        (".", "a folder"),
        ("no/a.csv", "does not exist"),
    ] {
        assert_mentions(&check(name).unwrap_err(), &[reason]);
    }
    assert!(check_output(folder.path().join("part.parquet"), [folder.path()]).is_err());
    assert!(check_output("-", [Path::new("-")]).is_ok());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, target, ordinary] = ["link", "target", "ordinary"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("target", &link).unwrap();
    fs::write(&ordinary, "").unwrap();
    write_atomically(&link, |out| out.write_all(b"one")).unwrap();
    assert_eq!(mode(&target), mode(&ordinary));

    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    write_atomically(&link, |out| out.write_all(b"two")).unwrap();
    assert!(link.is_symlink());
    assert_eq!((fs::read(&target).unwrap(), mode(&target)), (b"two".to_vec(), 0o640));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_and_not_replaced() {
    use std::os::unix::fs::FileTypeExt;

    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    check_output(&pipe, ["data.csv"]).unwrap();
    let received = std::thread::spawn({
        let pipe = pipe.clone();
        || show(&Reader::new(Source::open(pipe).unwrap()))
    });
    write_atomically(&pipe, |out| out.write_all(b"a\n1\n")).unwrap();
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
    assert_eq!(received.join().unwrap(), "a: Number 1");
}

#[test]
fn no_subset_is_made_of_a_table_that_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let [input, other, out] = ["in.csv", "other.csv", "out.csv"].map(|name| folder.path().join(name));
    let overwrite = || fs::write(&input, "a\n3\n4\n5\n").unwrap();
    let replace = || fs::write(&other, "a\n3\n").and_then(|()| fs::rename(&other, &input)).unwrap();
    for change in [&overwrite as &dyn Fn(), &replace] {
        fs::write(&input, "a\n1\n2\n").unwrap();
        let reader = Reader::new(Source::open(&input).unwrap());
        reader.clone().read().unwrap();
        change();
        assert_mentions(
            &reader.write_subset(["a"], &out).unwrap_err().to_string(),
            &["in.csv", "has changed"],
        );
        assert!(!out.exists());
    }
}
