//! The report's content, as written.

use shadowsel_report::Details;

use crate::samples::{HOSTILE, details, fixture, sized, worded};

fn headings(html: &str) -> Vec<&str> {
    html.split("<h2>").skip(1).map(|rest| rest.split_once("</h2>").unwrap().0).collect()
}

#[test]
fn sections_appear_when_they_have_content() {
    let plain = ["Features", "Importance", "Hits over the trials", "Reproduce this run"];
    assert_eq!(headings(&sized(5).to_html(None)), plain);
    assert_eq!(headings(&sized(5).to_html(Some(&Details::default()))), plain);

    let html = fixture().to_html(Some(&details("depth", 1)));
    assert_eq!(headings(&html).len(), 9);
    let phrases =
        ["A tenth of the rows", "Selected columns (optimistic)", "4.123", "(missing)", ">2001-09-09<"];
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
    details.effects[1].bins.resize(40, level);
    let html = fixture().to_html(Some(&details));
    assert!(html.contains("The 6 of 9 classes") && html.contains("The 16 commonest of 40 levels"));
}

#[test]
fn twenty_thousand_features_make_a_file_that_fits_in_an_email() {
    let html = sized(20_000).to_html(None);
    assert!(html.len() < 1_500_000, "{} bytes", html.len());
    assert_eq!(html.matches("<tr data-decision").count(), 25);
}
