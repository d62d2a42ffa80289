//! The self-contained HTML report: the page, and its sections of text.

mod answer;
mod charts;
mod classes;
mod curve;
mod effect;
mod groups;
mod hits;
mod left_out;
mod pairs;
mod parts;
mod scores;
mod signals;
mod table;
mod take_away;

use self::charts::Charts;
use self::parts::{chips, contents, copy_button, note, plain_table, prose, section};
use crate::markup::{element, escaped};
use crate::number::count;
use crate::plot::captions;
use crate::text::shortened;
use crate::{BoxPlot, Decision, Details, Feature, Results, Stop};

/// The browser itself then refuses any request that the page might make.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const NAMED_IN_A_SET: usize = 40;
const ADVISED: usize = 50;

impl Results {
    /// What a reader calls one of the things that were tested.
    fn tested_noun(&self) -> &'static str {
        if self.has_sets() { "set" } else { "column" }
    }

    /// The report: one HTML file that needs no network. `details` adds the sections that need the data.
    pub fn to_html(&self, details: Option<&Details>) -> String {
        let title = match self.quoted_targets() {
            None => "Which columns matter".into(),
            Some(targets) => format!("Which columns matter for {targets}"),
        };
        let charts = Charts::new(details);
        let mut sections = vec![
            ("Features", table::table(self, &charts)),
            ("Short list", curve::short_list(self)),
            ("What marks each class", classes::markers(self)),
            (
                if self.targets.is_empty() { "Importance by class" } else { "Importance by target" },
                classes::importances(self),
            ),
            ("Sets", sets(self)),
            match &self.signals {
                Some(signals) => ("Signals", signals::section(signals)),
                None => ("Correlated features", groups::correlated(self, details)),
            },
            ("How each feature acts", details.map(|_| charts.section(self)).unwrap_or_default()),
            ("Strongest pairs", details.map(pairs::strongest).unwrap_or_default()),
            ("Tentative features", advice(self)),
            ("Importance", importance(self)),
            ("Hits over the trials", hits::figure(self)),
            (
                "Cross-validated score",
                details.map(|details| scores::in_full(self, details)).unwrap_or_default(),
            ),
            ("Methods", methods(self)),
            ("Reproduce this run", reproduction(self)),
        ];
        sections.retain(|(_, content)| !content.is_empty());
        let mut body = answer::header(self, details, &title) + &contents(sections.iter().map(|it| it.0));
        body.extend(sections.iter().map(|(heading, content)| section(heading, content)));
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n{}\n<style>\n{}</style>\n</head>\n\
             <body>\n<main>\n{}</main>\n<script>\n{}</script>\n</body>\n</html>\n",
            element("title", &title),
            include_str!("report.css"),
            body,
            include_str!("report.js"),
        )
    }
}

fn sets(results: &Results) -> String {
    let is_set = |feature: &&Feature| feature.columns.len() > 1 && feature.decision != Decision::Rejected;
    let row = |set: &Feature| {
        let more = set.columns.len().saturating_sub(NAMED_IN_A_SET);
        let more = if more > 0 { format!("and {} more", count(more)) } else { String::new() };
        vec![chips([&set.name].into_iter()), chips(set.columns.iter().take(NAMED_IN_A_SET)) + &more]
    };
    let rows: Vec<_> = results.ranked().into_iter().filter(is_set).map(row).collect();
    if rows.is_empty() {
        return String::new();
    }
    note(
        "These sets are accepted or tentative. A set is decided as one, so not each of its columns need matter.",
    ) + &plain_table(&["set", "columns"], rows.into_iter())
}

fn advice(results: &Results) -> String {
    let advice = results.advice();
    if advice.is_empty() {
        return String::new();
    }
    let rows = advice.iter().take(ADVISED).map(|(feature, phrase)| {
        let hits = format!("{}/{}", feature.hits, feature.trials);
        vec![chips([&feature.name].into_iter()), hits, prose(phrase, results.spelling)]
    });
    let held_back = advice.iter().filter(|(feature, _)| feature.is_held_back()).count();
    let mut html = note(match held_back {
        0 => "The trials ended before these were decided. The advice assumes that their hit rates hold.",
        _ => {
            "A feature is accepted only if it wins on hits and its q-value is low enough. These did not do both."
        }
    });
    html += &plain_table(&["feature", "hits", "advice"], rows);
    if advice.len() > ADVISED {
        let what = if held_back == 0 { "advice" } else { "figures" };
        html += &note(&format!("The saved result has {what} for {} more.", count(advice.len() - ADVISED)));
    }
    html
}

fn importance(results: &Results) -> String {
    let mut caption = note(&format!(
        "Each feature's scores over the trials, beside those of the shadows. Boxes show the median and \
         quartiles, whiskers the whole range. {}",
        captions::dashed_line(results)
    ));
    let below_line = captions::below_line(results, &results.features);
    if !below_line.is_empty() {
        caption += &note(&below_line.join(" "));
    }
    let plot = BoxPlot::new(results);
    let ((wide, pooled), (narrow, _)) = (plot.to_inline_svg(840.0, 44), plot.to_inline_svg(370.0, 24));
    caption.extend(pooled.as_deref().map(note));
    format!("{caption}<figure class=\"wide\">{wide}</figure><figure class=\"narrow\">{narrow}</figure>\n")
}

fn methods(results: &Results) -> String {
    element("p", &results.methods()) + &copy_button("Copy the paragraph")
}

fn reproduction(results: &Results) -> String {
    let program = format!("shadowsel {}", shortened(&results.version, 30));
    let outcome = match results.stopped {
        Stop::Interrupted => "runs the same selection to its end",
        _ => "gives the same result",
    };
    let mut hint = format!("With {} and the same table as FILE, this command {outcome}.", program.trim());
    if results.settings.contains_key("labels") {
        hint += " LABELS stands for the second file, which was joined to it by the rows' IDs.";
    }
    if results.has_sets() {
        hint += " SETS stands for the file of sets.";
    }
    // Each flag stays whole on a line. The text of the element is still exactly the command.
    let flags = escaped(&results.command()).replace(" --", "</span> <span>--");
    format!(
        "{}<pre tabindex=\"0\" role=\"group\" aria-label=\"The command\"><code><span>{flags}</span></code></pre>\n{}",
        note(&hint),
        copy_button("Copy the command")
    )
}
