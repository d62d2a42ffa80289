//! The terminal table, the CSV, the notebook's fragment and the command.

use shadowsel_report::{Stop, terminal_safe};

use crate::samples::{HOSTILE, fixture, sized, worded};

#[test]
fn the_table_is_ranked_and_aligned() {
    let expected = include_str!("fixtures/version-1.txt");
    assert_eq!(fixture().to_table().lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

#[test]
fn a_long_list_of_rejected_features_is_cut() {
    assert!(sized(1015).to_table().contains("\nx1014 "));
    let table = sized(5000).to_table();
    assert!(table.contains("\nx64 ") && !table.contains("\nx65 "));
    assert!(table.contains("4,935 more rejected features; --format csv lists all"));
    assert_eq!(sized(5000).to_csv().lines().count(), 5001);
}

#[test]
fn an_empty_subset_and_an_interruption_are_explained() {
    let mut results = sized(20);
    assert!(!results.to_table().contains("subset is empty"));
    results.features.drain(..15);
    results.stopped = Stop::Interrupted;
    let table = results.to_table();
    assert!(table.contains("0 accepted, 0 tentative, 5 rejected") && table.contains("the subset is empty"));
    assert!(table.contains("Interrupted after 20 trials on 500 rows"));
}

#[test]
fn long_names_keep_both_ends() {
    let mut results = sized(1);
    results.features[0].name = format!("start{}end", "長".repeat(500));
    let table = results.to_table();
    let name = table.lines().nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(name, format!("start{}…{}end", "長".repeat(17), "長".repeat(18)));
}

#[test]
fn no_text_steers_a_terminal() {
    assert_eq!(
        terminal_safe("a\u{7}\u{9b}\u{202e}\u{2066}\r\t é長"),
        r"a\u{7}\u{9b}\u{202e}\u{2066}\r\t é長"
    );
    let results = worded(HOSTILE[7]);
    for text in [results.to_table(), results.to_csv(), results.command(), results.verdict()] {
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\0']), "{text:?}");
        assert!(text.contains("[2J"));
    }
}

#[test]
fn the_csv_holds_full_numbers() {
    let csv = fixture().to_csv();
    let header = "name,decision,hits,trials,median_importance,hit_p_value,adjusted_p_value,rough_fixed,\
                  stability,importance_ash,importance_elm,importance_oak";
    let first = "leaf width,accepted,4,4,0.41,0.0625,,false,1.0,0.5,0.33,0.4";
    assert_eq!(csv.lines().take(2).collect::<Vec<_>>(), [header, first]);
}

#[test]
fn names_in_the_csv_are_not_formulas() {
    let cases = [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("  =1", "'  =1"),
        ("\t=1", r"\t=1"),
        ("a;=1+1", "a;'=1+1"),
        ("a,\"b\" = c", "a,\"b\" = c"),
    ];
    for (name, cell) in cases {
        let csv = worded(name).to_csv();
        let row = csv::Reader::from_reader(csv.as_bytes()).into_records().next().unwrap().unwrap();
        assert_eq!(&row[0], cell);
    }
}

#[test]
fn the_command_holds_the_roles_and_the_settings() {
    let expected = "shadowsel select FILE --target species --keep age --id tag --groups plot --alpha 0.3 \
                    --drop 'field notes' --drop=-x --importance shap --minimal --percentile 100 --trials 4";
    assert_eq!(fixture().command(), expected);
}

#[cfg(unix)]
#[test]
fn bash_reads_the_command_back_word_for_word() {
    for name in ["it's", "$HOME `pwd` \\ *", "a\nb\u{202e}", "größe", "~", "a  b"] {
        let mut results = sized(0);
        results.target = name.into();
        let script = format!("shadowsel() {{ printf '%s|' \"$@\"; }}; {}", results.command());
        let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("select|FILE|--target|{name}|"));
    }
}

#[test]
fn the_notebook_fragment_is_short_and_holds_only_text() {
    let fragment = sized(500).to_html_fragment();
    assert_eq!(fragment.matches("<tr>").count(), 21);
    assert!(fragment.contains("10 accepted") && fragment.contains("480 more features"));

    let tags = |html: &str| roxmltree::Document::parse(html).unwrap().descendants().count();
    for name in HOSTILE {
        assert_eq!(tags(&worded(name).to_html_fragment()), tags(&worded("plain").to_html_fragment()));
    }
}
