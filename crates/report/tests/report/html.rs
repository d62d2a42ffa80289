//! The report's content, as written.

use serde_json::json;
use shadowsel_report::{BinValues, Decision, Details, Direction, Validation};

use crate::samples::{HOSTILE, details, fixture, sized, with_evidence, worded};

fn headings(html: &str) -> Vec<&str> {
    html.split("<h2>").skip(1).map(|rest| rest.split_once("</h2>").unwrap().0).collect()
}

#[test]
fn sections_appear_when_they_have_content() {
    let plain = ["Features", "Importance", "Hits over the trials", "Methods", "Reproduce this run"];
    assert_eq!(headings(&sized(5).to_html(None)), plain);
    assert!(sized(5).to_html(Some(&Details::default())).contains("No chart for 5 accepted columns"));

    let html = fixture().to_html(Some(&details("depth", 1)));
    assert_eq!(headings(&html).len(), 11);
    let phrases =
        ["A tenth of the rows", "Those selected in each fold", "4.123", "(missing)", ">2001-09-09<"];
    for phrase in phrases {
        assert!(html.contains(phrase), "{phrase}");
    }
}

#[test]
fn no_name_adds_a_tag_or_an_attribute() {
    let marks = |name: &str| {
        let html = worded(name).to_html(Some(&details(name, 3)));
        (html.matches('<').count(), html.matches("=\"").count())
    };
    for name in HOSTILE {
        // A harmless name of the same width gets the same layout.
        assert_eq!(marks(name), marks(&name.replace(['<', '>', '"', '&'], "#")), "{name}");
    }
}

#[test]
fn many_classes_and_levels_are_cut_with_a_remark() {
    let mut details = details("depth", 9);
    let level = details.effects[1].bins[0].clone();
    // One of the bins holds the missing values, which are no level.
    details.effects[1].bins.resize(41, level);
    let html = fixture().to_html(Some(&details));
    assert!(html.contains("The 6 of 9 classes") && html.contains("The 16 commonest of 40 levels"));
}

#[test]
fn twenty_thousand_features_make_a_file_that_fits_in_an_email() {
    let html = sized(20_000).to_html(None);
    assert!(html.len() < 1_500_000, "{} bytes", html.len());
    assert_eq!(html.matches("<tr data-decision").count(), 25);
}

#[track_caller]
fn assert_says(html: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(html.contains(phrase), "{phrase}");
    }
}

#[test]
fn the_first_screen_says_what_matters_how_surely_and_at_what_cost() {
    let header = |score: &str, all: f64, selected: f64| {
        let mut scores = Validation::default();
        (scores.score, scores.higher_is_better, scores.baseline) = (score.into(), true, Some(0.5));
        (scores.all, scores.selected, scores.standard_error) = (all, selected, Some(0.004));
        let mut details = details("depth", 1);
        details.familiar_validation = Some(scores);
        with_evidence().to_html(Some(&details)).split_once("</header>").unwrap().0.to_owned()
    };
    let answers = [
        "These 7 columns matter",
        "Expect at most 5% of the accepted to be noise",
        "Without the 5 other columns, a model predicts less well: its AUC goes from 0.845 to 0.831.",
        "<td>No columns (the baseline)</td><td>0.500</td>",
    ];
    assert_says(&header("auc", 0.845, 0.831), &answers);
    assert_says(&header("accuracy", 0.8, 0.812), &["better: its accuracy goes from 80.0% to 81.2%."]);
    assert_says(&header("r2", 0.71, 0.7), &["about as well: its R² is 0.700, against 0.710"]);
    assert_says(&sized(20).to_html(None), &["with --data", "no figure on how many of them are noise"]);
}

#[test]
fn the_short_list_draws_the_lengths_that_were_scored_and_groups_need_no_data() {
    let mut results = sized(5);
    let step =
        |name: &str, score: Option<f64>| json!({"feature": name, "score": score, "standard_error": 0.01});
    let list = json!({"score": "auc", "all_accepted": 0.9, "judge": "Ridge", "further_steps": [step("x3", Some(0.9))],
        "steps": [step("x0", Some(0.7)), step("x2", None), step("x1", Some(0.89))]});
    results.minimal = serde_json::from_value(list).unwrap();
    results.correlated = Some(vec![vec!["x0".into(), "x4".into()]]);
    let html = results.to_html(None);
    let curve = html.split_once("class=\"curve\"").unwrap().0.rsplit_once("d=\"M").unwrap().1;
    let across: Vec<&str> = curve.split('L').map(|point| point.split_once(' ').unwrap().0).collect();
    assert_eq!(across, ["160.0", "544.0", "736.0"]);
    let phrases = [">chosen: 3<", ">all accepted<", "your own estimator", r#""copy":"x0\nx2\nx1""#];
    assert_says(&html, &phrases);
    assert_says(&html, &["association of 0.7 or more", "x0</span> <span class=\"chip\">x4"]);
}

#[test]
fn each_accepted_row_leads_to_its_chart_or_is_named_as_having_none() {
    let mut results = sized(150);
    results.features.iter_mut().for_each(|feature| feature.decision = Decision::Accepted);
    let mut details = details("", 1);
    details.effects = vec![details.effects[0].clone(); 149];
    details.effects.iter_mut().zip(1..).for_each(|(effect, index)| effect.feature = format!("x{index}"));
    let phrases = [
        "<a href=\"#chart-149\">x149</a>",
        "id=\"chart-149\" tabindex=\"-1\"><h3>x149</h3>",
        "<summary>137 more charts</summary>",
        "No chart for 1 accepted column: &quot;x0&quot;.",
    ];
    assert_says(&results.to_html(Some(&details)), &phrases);
}

#[test]
fn long_levels_stay_apart_and_are_given_in_full() {
    let mut details = details("depth", 1);
    for (bin, side) in details.effects[1].bins.iter_mut().zip(["north", "south", "east", "west"]) {
        bin.values = BinValues::Level(format!("Regional office {side} of the sales division"));
    }
    details.effects[1].levels = Some(300);
    let phrases =
        [">…ice north of t…</text>", "is Regional office west of the", "The 4 commonest of 300 levels"];
    assert_says(&fixture().to_html(Some(&details)), &phrases);
}

#[test]
fn a_small_classs_marker_shows_at_that_class_with_its_direction() {
    let mut results = sized(1);
    results.classes = ["big", "mid", "small"].map(String::from).into();
    let marker = &mut results.features[0];
    marker.class_importance = vec![0.3, 0.2, 0.1];
    (marker.marks, marker.direction) = (Some("small".into()), Some(Direction::Lower));
    let phrases = [
        "<td>0.30</td><td>0.20</td><td>0.10\u{a0}▼</td>",
        "small</span> </td><td></td><td><span class=\"chip\">x0",
    ];
    assert_says(&results.to_html(None), &phrases);
}
