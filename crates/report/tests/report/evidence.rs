//! How q-values and what found a feature show in the tables, the plot and the report.

use shadowsel_report::{BoxPlot, Decision, Method, Results};

use crate::samples::{HOSTILE, sized, with_evidence};

fn plot_labels(plot: BoxPlot) -> Vec<String> {
    let svg = plot.to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let labels = document.descendants().filter(|node| node.has_tag_name("text"));
    labels.filter_map(|label| label.text()).map(String::from).collect()
}

/// The names beside which a dagger stands.
fn marked(plot: BoxPlot) -> Vec<String> {
    plot_labels(plot).windows(2).filter(|pair| pair[1] == "†").map(|pair| pair[0].clone()).collect()
}

fn with_partner_and_remark(text: &str) -> Results {
    let mut results = with_evidence();
    (results.features[5].partner, results.remarks) = (Some(text.into()), vec![text.into()]);
    results
}

#[test]
fn the_table_leads_with_the_q_value_and_what_found_a_feature() {
    let expected = include_str!("fixtures/with-evidence.txt");
    assert_eq!(with_evidence().to_table().lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

#[test]
fn the_csv_ends_with_the_evidence_and_the_direction() {
    let mut results = with_partner_and_remark("=1+1");
    results.features[0].stability = Some(1.0);
    let csv = results.to_csv();
    let lines: Vec<_> = csv.lines().collect();
    assert!(
        lines[0]
            .contains(",rough_fixed,stability,q_value,found_by,partner,direction,marks,level,target,reason,"),
        "{csv}"
    );
    assert!(lines[1].contains(",false,1.0,0.0004,model alone,,,,,,"), "{csv}");
    assert!(lines[5].contains(",false,,0.001,pair,'=1+1,,,,,"), "{csv}");
}

#[test]
fn the_notebook_fragment_shows_and_explains_the_evidence() {
    let fragment = with_evidence().to_html_fragment();
    let phrases = [
        "<th>decision</th><th>q-value</th><th>found by</th>",
        "<td>pair with channel</td>",
        "rejected.</strong> Expect at most 5%",
        "related to the target by itself",
        "given its ranks",
    ];
    for phrase in phrases {
        assert!(fragment.contains(phrase), "{phrase}");
    }
}

#[test]
fn the_plot_marks_what_was_accepted_below_the_line_and_says_what_found_it() {
    let results = with_evidence();
    assert_eq!(marked(BoxPlot::new(&results)), ["tenure", "branch", "channel", "past fraud"]);
    let labels = plot_labels(BoxPlot::new(&results));
    let expected = [
        "† Accepted, though below the line in at least half of the trials: 4 features.",
        "Found by \"pair\" (2): it and a partner tell more together than apart.",
        "pair with channel",
        "importance (shap; log scale)",
    ];
    for label in expected {
        assert!(labels.iter().any(|each| each == label), "{label}");
    }
    assert!(!BoxPlot::new(&results).only(Decision::Rejected).to_svg().contains('†'));
}

#[test]
fn on_one_metric_only_a_q_value_gets_a_feature_marked() {
    let mut results = sized(20);
    results.features[19].decision = Decision::Accepted;
    assert!(!BoxPlot::new(&results).to_svg().contains('†'));

    (results.method, results.q_limit, results.features[19].q_value) =
        (Method::ClassicFdr, Some(0.05), Some(0.01));
    assert_eq!(marked(BoxPlot::new(&results)), ["x19"]);
    assert!(BoxPlot::new(&results).to_svg().contains("against all the shadows"));
    assert!(results.to_table().lines().next().unwrap().contains("q-value"));
}

#[cfg(feature = "html")]
#[test]
fn the_report_explains_the_evidence() {
    let html = with_evidence().to_html(None);
    let phrases = [
        "That rate is measured, not proved. The model itself relies on 3 of the 7 accepted.",
        "<dt>residual</dt>",
        "<td>pair with channel</td>",
        "more trials cannot change that",
        "<p class=\"note\">† Accepted, though below the line",
        "<li>The target has heavy tails",
        // With the scans' hits, these six won every trial and so share a line in the chart of hits.
        "<title>income, age, debt ratio, branch, channel, past fraud</title>",
    ];
    for phrase in phrases {
        assert!(html.contains(phrase), "{phrase}");
    }
}

#[test]
fn partners_and_remarks_stay_text() {
    let marks = |markup: &str| (markup.matches('<').count(), markup.matches("=\"").count());
    for text in HOSTILE {
        let results = with_partner_and_remark(text);
        let harmless = with_partner_and_remark(&text.replace(['<', '>', '"', '&'], "#"));
        assert!(!(results.to_table() + &results.to_csv()).contains(['\u{1b}', '\u{9b}', '\u{202e}', '\0']));
        assert_eq!(marks(&results.to_html_fragment()), marks(&harmless.to_html_fragment()), "{text}");
        assert_eq!(plot_labels(BoxPlot::new(&results)).len(), plot_labels(BoxPlot::new(&harmless)).len());
        #[cfg(feature = "html")]
        assert_eq!(marks(&results.to_html(None)), marks(&harmless.to_html(None)), "{text}");
    }
}
