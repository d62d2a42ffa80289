//! The report in headless Chromium, served from a loopback port that records every request.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::samples::{HOSTILE, details, sized, with_evidence};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --dump-dom";

/// Runs before the page's own content. The page's policy would block a request before the server saw it,
/// so blocked requests are recorded here, with script errors.
const WATCHER: &str = "<head><script>const faults = [];
    addEventListener('securitypolicyviolation', (event) => faults.push(event.blockedURI));
    addEventListener('error', (event) => faults.push(event.message ?? 'failed to load'), true);</script>";

fn chromium() -> Option<Command> {
    let names = ["chromium", "chromium-browser"];
    let name = names.into_iter().find(|name| Command::new(name).arg("--version").output().is_ok())?;
    let mut command = Command::new(name);
    command.args(FLAGS.split_whitespace());
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        command.arg("--no-sandbox");
    }
    Some(command)
}

/// Writes past the test harness, which hides what a passing test prints.
fn report_skip() {
    std::io::stderr().write_all(b"SKIPPED a browser test: no chromium on PATH\n").unwrap();
}

/// What the script saw on the page, and the requests that the server got.
fn visit(mut chromium: Command, html: &str, script: &str) -> (Value, Vec<String>) {
    let script = format!("<script>{script}</script></body>");
    let page = html.replacen("<head>", WATCHER, 1).replacen("</body>", &script, 1);
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/report.html", server.local_addr().unwrap());
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            if head.first().is_some_and(|request| sender.send(request.clone()).is_ok()) {
                let _ = write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}");
            }
        }
    });

    let profile = tempfile::tempdir().unwrap();
    let output =
        chromium.arg(format!("--user-data-dir={}", profile.path().display())).arg(address).output().unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let Some(seen) = dom.split("<!--seen ").nth(1).and_then(|rest| rest.split("-->").next()) else {
        panic!("the visit did not finish: {}\n{dom:.2000}", String::from_utf8_lossy(&output.stderr));
    };
    (serde_json::from_str(seen).unwrap(), requests.try_iter().collect())
}

#[test]
fn the_report_sorts_filters_shows_names_as_text_and_fetches_nothing() {
    let Some(chromium) = chromium() else { return report_skip() };
    let mut results = sized(20_000);
    for (feature, name) in results.features[1..].iter_mut().zip(HOSTILE) {
        feature.name = name.into();
    }
    results.target = HOSTILE[1].into();
    results.features[12].median_importance = f64::NAN;
    let (seen, requests) =
        visit(chromium, &results.to_html(Some(&details(HOSTILE[3], 3))), include_str!("fixtures/visit.js"));

    assert_eq!(requests, ["GET /report.html HTTP/1.1"]);
    assert_eq!(seen["faults"], json!([]));
    assert_eq!(seen["foreignElements"], 0);
    assert_eq!(seen["title"], format!("Which columns matter for \"{}\"", HOSTILE[1]));
    assert_eq!(
        seen["opening"].as_array().unwrap()[1..9],
        HOSTILE.map(|name| json!(shadowsel_report::terminal_safe(name)))
    );
    assert_eq!(seen["openingCount"], "Showing 25 of 20,000.");
    assert_eq!(seen["command"], results.command());

    assert_eq!(seen["highest"], "x0");
    assert_eq!(seen["lowest"], json!(["x19999", "x19998"]));
    assert_eq!(seen["tentativeRising"], json!(["x14", "x13", "x11", "x10", "x12"]));
    assert_eq!(seen["lastByName"], "x19999");
    assert_eq!(seen["searched"], json!(["x1999", "x19990", "x19991"]));
    assert_eq!(seen["searchedCount"], "Showing 11 of 11 that match the filter.");
    assert_eq!(seen["unmatchedCount"], "No feature matches.");
    assert_eq!(seen["afterMore"], 525);
}

#[test]
fn the_report_sorts_by_q_value_and_by_what_found_a_feature() {
    let Some(chromium) = chromium() else { return report_skip() };
    let mut results = with_evidence();
    results.features[9].q_value = None;
    let (seen, _) = visit(chromium, &results.to_html(None), include_str!("fixtures/sort-evidence.js"));
    let order = |key: &str| serde_json::from_value::<Vec<String>>(seen[key].clone()).unwrap();

    assert_eq!(seen["faults"], json!([]));
    assert_eq!(order("surestFirst")[..3], ["past fraud", "income", "age"]);
    assert_eq!(order("surestLast")[..2], ["title", "browser"]);
    assert_eq!([&order("surestFirst")[11], &order("surestLast")[11]], ["weekday"; 2]);
    assert_eq!(order("byEvidence")[..3], ["past fraud", "dependants", "debt ratio"]);
    assert_eq!(order("byEvidenceReversed")[..3], ["tenure", "branch", "channel"]);
    assert_eq!(order("alignments")[..5], ["left", "left", "right", "left", "right"]);
}

#[test]
fn a_reader_on_a_phone_comes_back_takes_the_list_and_reaches_a_chart() {
    let Some(mut chromium) = chromium() else { return report_skip() };
    chromium.arg("--window-size=400,800");
    let mut results = with_evidence();
    results.features[0].name = "=1+1".into();
    // This makes the table wider than the window.
    results.features[4].partner = Some("the channel of the first sale".into());
    results.features[4].stability = Some(1.0);
    // Back hands the page the state that it left in the history.
    let back = "<body><script>history.replaceState({ query: 'age' }, '')</script>";
    let html = results.to_html(Some(&details("age", 1))).replacen("<body>", back, 1);
    let (seen, _) = visit(chromium, &html, include_str!("fixtures/take-away.js"));

    assert_eq!(seen["faults"], json!([]));
    assert_eq!(seen["restored"], json!(["age", "Showing 1 of 1 that match the filter."]));
    let names = "'=1+1\nage\ndebt ratio\ntenure\nbranch\nchannel\npast fraud";
    assert_eq!(seen["copied"], json!([names, results.command()]));
    assert_eq!([&seen["focused"], &seen["chart"]], ["PRE", "age"]);
    assert_eq!([&seen["nameStays"], &seen["fitsWindow"]], [true, true]);
}
