//! The self-contained HTML report: the page, and its sections of text.

mod details;
mod effect;
mod hits;
mod parts;
mod table;

use self::parts::{chips, note, plain_table, prose, section};
use crate::markup::{element, escaped};
use crate::number::{count, counted, figure};
use crate::plot::captions;
use crate::text::{listed, shortened};
use crate::{BoxPlot, Decision, Details, Feature, Results, Rule, Stop, Task};

/// The browser itself then refuses any request that the page might make.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const NAMED_AT_TOP: usize = 40;
const ADVISED: usize = 50;

impl Results {
    /// The report: one HTML file that needs no network. `details` adds the sections that need the data.
    pub fn to_html(&self, details: Option<&Details>) -> String {
        let title = match self.quoted_targets() {
            None => "Which columns matter".into(),
            Some(targets) => format!("Which columns matter for {targets}"),
        };
        let sections = [
            header(self, &title),
            section("Features", &table::table(self)),
            section("Sets", &sets(self)),
            section("Tentative features", &advice(self)),
            section("Importance", &importance(self)),
            section("Hits over the trials", &hits::figure(self)),
            section("Minimal subset", &minimal(self)),
            details.map(details::sections).unwrap_or_default(),
            section("Reproduce this run", &reproduction(self)),
        ];
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n{}\n<style>\n{}</style>\n</head>\n\
             <body>\n<main>\n{}</main>\n<script>\n{}</script>\n</body>\n</html>\n",
            element("title", &title),
            include_str!("report.css"),
            sections.concat(),
            include_str!("report.js"),
        )
    }
}

fn header(results: &Results, title: &str) -> String {
    let task = match results.task {
        Task::Regression => "Regression".into(),
        Task::Survival => {
            format!("Survival ({})", counted(results.event.as_ref().map_or(0, |event| event.count), "event"))
        }
        Task::MultiTarget => counted(results.targets.len(), "target"),
        Task::Classification => {
            format!("Classification ({})", listed(results.classes.iter().map(|name| shortened(name, 30))))
        }
    };
    let rule = match results.rule {
        Rule::Binomial if results.applied_q_limit().is_some() => "binomial rule and q-values",
        Rule::Binomial => "binomial rule",
        Rule::MaxT => "strict max-T rule",
        Rule::Fdr => "false discovery rate rule",
    };
    let mut html = format!("<header>\n{}\n", element("h1", title));
    html += &format!("<p class=\"verdict\">{}</p>\n", escaped(&results.tally()));
    let assurances = results.assurances();
    if !assurances.is_empty() {
        html += &element("p", &assurances.join(" "));
    }
    html += &note(&format!("{task}, by Boruta with the {rule}. {}", results.why_stopped()));

    let accepted = results.with_decision(Decision::Accepted).count();
    if accepted > 0 {
        let ranked = results.ranked();
        let names = chips(ranked.iter().take(accepted.min(NAMED_AT_TOP)).map(|feature| &feature.name));
        let more = (accepted > NAMED_AT_TOP).then(|| format!("and {} more", count(accepted - NAMED_AT_TOP)));
        html += "<div class=\"card\"><h3>Accepted, most important first</h3>";
        html += &format!("<p>{names}{}</p></div>\n", more.unwrap_or_default());
    }
    for warning in &results.warnings {
        html += &format!("<p class=\"warning\"><strong>Warning:</strong> {}</p>\n", escaped(warning));
    }
    let notes: String = results.notes().iter().map(|note| element("li", note)).collect();
    if !notes.is_empty() {
        html += &format!("<ul>{notes}</ul>\n");
    }
    html + "</header>\n"
}

fn sets(results: &Results) -> String {
    let is_set = |feature: &&Feature| feature.columns.len() > 1 && feature.decision != Decision::Rejected;
    let row = |set: &Feature| {
        let more = set.columns.len().saturating_sub(NAMED_AT_TOP);
        let more = if more > 0 { format!("and {} more", count(more)) } else { String::new() };
        vec![chips([&set.name].into_iter()), chips(set.columns.iter().take(NAMED_AT_TOP)) + &more]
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
    let held_back = advice.iter().filter(|(feature, _)| results.is_held_back(feature)).count();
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

fn minimal(results: &Results) -> String {
    let Some(minimal) = &results.minimal else { return String::new() };
    let mut html = element("p", &minimal.sentence());
    if !minimal.steps.is_empty() {
        html += &note("These scores are optimistic, since the same rows chose the features.");
        let rows = minimal.steps.iter().zip(1..).map(|(step, size)| {
            vec![counted(size, "feature"), chips([&step.feature].into_iter()), figure(step.score, 4)]
        });
        html += &plain_table(&["subset", "added", &minimal.score], rows);
    }
    html
}

fn reproduction(results: &Results) -> String {
    let program = format!("shadowsel {}", shortened(&results.version, 30));
    let outcome = match results.stopped {
        Stop::Interrupted => "runs the same selection to its end",
        _ => "gives the same result",
    };
    let hint = format!("With {} and the same table as FILE, this command {outcome}.", program.trim());
    // Each flag stays whole on a line. The text of the element is still exactly the command.
    let flags = escaped(&results.command()).replace(" --", "</span> <span>--");
    format!("{}<pre><code><span>{flags}</span></code></pre>\n", note(&hint))
}
