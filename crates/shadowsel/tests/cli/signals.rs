//! Ctrl-C, SIGTERM and SIGKILL.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use shadowsel::Results;
use shadowsel::report::Stop;

use crate::folder::Expect::Says;
use crate::folder::{Folder, Ran};
use crate::tables::Table;

/// The strict rule accepts nothing before its last trial.
const ENDLESS: &str = "select t.csv --target y --format json --strict --trials 100000 --checkpoint c";

/// Waits until the checkpoint holds this many trials, or the run ends.
fn await_trials(folder: &Folder, child: &mut Child, trials: usize) {
    let recorded =
        || std::fs::read_to_string(folder.path("c")).unwrap_or_default().matches("\"trial\"").count();
    while recorded() < trials && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(1));
    }
}

fn interrupt(child: Child) -> Ran {
    signal(child, "INT", 130)
}

fn signal(child: Child, name: &str, status: i32) -> Ran {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("bash").args(["-c", &kill]).status().unwrap().success());
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.status, Some(status), "{}", ran.err);
    ran
}

#[test]
fn sigterm_saves_what_is_decided_and_leaves_no_draft() {
    let folder = Folder::with(Table::plain());
    let mut child = folder.command(&format!("{ENDLESS} --save r.json")).spawn().unwrap();
    await_trials(&folder, &mut child, 2);
    let ran = signal(child, "TERM", 143);
    assert_eq!(Results::from_json(&ran.out).unwrap().stopped, Stop::Interrupted);
    assert_eq!(
        (folder.read("r.json"), folder.names()),
        (ran.out, ["c", "r.json", "t.csv"].map(String::from).into())
    );
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    let folder = Folder::with(Table::plain());
    let arguments = "select t.csv --target y --format json --strict --trials 150";
    for trials in [0, 1, 20, 60] {
        let mut child = folder.command(&format!("{arguments} --checkpoint c")).spawn().unwrap();
        await_trials(&folder, &mut child, trials);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let resumed = folder.run(&format!("{arguments} --checkpoint c"));
    resumed.meets(&[Says("resuming after")]);
    assert_eq!(resumed.ok(), folder.run(arguments).ok());
}

#[test]
fn ctrl_c_prints_what_is_decided_and_replaces_no_file() {
    let folder = Folder::with(Table::plain());
    let stop_after = |trials| {
        let mut child = folder.command(&format!("{ENDLESS} --save r.json --subset s.csv")).spawn().unwrap();
        await_trials(&folder, &mut child, trials);
        let ran = interrupt(child);
        let results = Results::from_json(&ran.out).unwrap();
        assert!(results.stopped == Stop::Interrupted && results.trials >= trials);
        (ran, results.trials)
    };
    folder.write("s.csv", "old");
    let (first, trials) = stop_after(2);
    let (second, _) = stop_after(trials + 2);
    assert!(second.err.contains("nothing was written for --save, --subset"));
    assert_eq!((folder.read("r.json"), folder.read("s.csv")), (first.out, "old".to_owned()));
    folder.run("plot r.json --out p.svg").meets(&[Says("partial")]);
}

#[test]
fn ctrl_c_does_not_wait_for_a_slow_trial() {
    let folder = Folder::with(Table::plain());
    let mut child = folder.command(&format!("{ENDLESS} --trees 100000 --threads 1")).spawn().unwrap();
    let mut opening = BufReader::new(child.stderr.take().unwrap());
    opening.read_line(&mut String::new()).unwrap();
    assert_eq!(Results::from_json(interrupt(child).out).unwrap().trials, 0);
}

#[test]
fn ctrl_c_during_the_repeats_keeps_the_selection() {
    let folder = Folder::with(Table::plain());
    let arguments = "select t.csv --target y --format json --trials 3 --repeats 10000 --checkpoint c";
    let mut child = folder.command(arguments).spawn().unwrap();
    await_trials(&folder, &mut child, 3);
    let results = Results::from_json(interrupt(child).out).unwrap();
    assert_eq!((results.trials, results.stability), (3, None));
}

#[test]
fn ctrl_c_ends_a_read_that_never_would() {
    let folder = Folder::with("");
    let mut child = folder.command("select - --target y").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so the program is reading by the time that this returns.
    input.write_all(Table::plain().rows((0..20_000).map(|row| row % 200)).to_string().as_bytes()).unwrap();
    assert_eq!(interrupt(child).out, "");
}
