//! The short list: its names, and the curve of held-out score against the number of columns.

use std::collections::HashMap;

use super::parts::{chips, note, plain_table};
use super::take_away::take_away;
use crate::markup::{GRID, GUIDE, MUTED, MUTED_MIDDLE, element, label, line, svg};
use crate::number::{count, figure, plain};
use crate::plot::axis::Axis;
use crate::text::{quoted, shortened};
use crate::{Feature, Minimal, MinimalStep, Results};

const HEIGHT: f64 = 270.0;
const UP: [f64; 2] = [226.0, 26.0];

pub(super) fn short_list(results: &Results) -> String {
    let Some(list) = &results.minimal else { return String::new() };
    let mut html = element("p", &list.sentence());
    if list.steps.is_empty() {
        return html;
    }
    let features: HashMap<&String, &Feature> = results.features.iter().map(|it| (&it.name, it)).collect();
    let listed = Vec::from_iter(list.steps.iter().filter_map(|step| features.get(&step.feature).copied()));
    html += &format!("<p>{}</p>", chips(list.steps.iter().map(|step| &step.feature)));
    html += &take_away("short-list", &listed);
    let mut caption = String::from(
        "The curve is the score on held-out rows as columns are added, and its band one standard error either \
         way. Each fold selects and ranks on its own training rows.",
    );
    caption.extend(list.judge.as_ref().map(|judge| {
        format!(
            " They come from your own estimator, {}, so they differ from those of other sections.",
            quoted(judge)
        )
    }));
    if list.steps.iter().any(|step| !step.score.is_finite()) {
        caption += " Lengths with a dash were not scored.";
    }
    let [wide, narrow] = [840.0, 370.0].map(|width| chart(list, width));
    html += &format!(
        "{}<figure class=\"wide\">{wide}</figure><figure class=\"narrow\">{narrow}</figure>\n",
        note(&caption)
    );
    let rows = list.steps.iter().zip(1..).map(|(step, length)| {
        let error = figure(step.standard_error.unwrap_or(f64::NAN), 2);
        vec![count(length), chips([&step.feature].into_iter()), figure(step.score, 4), error]
    });
    html + &plain_table(&["length", "added", &shortened(&list.score, 20), "standard error"], rows)
}

fn chart(list: &Minimal, width: f64) -> String {
    let point = |(step, length): (&MinimalStep, usize)| {
        let error = step.standard_error.filter(|error| error.is_finite()).unwrap_or(0.0);
        step.score.is_finite().then_some((length, [step.score - error, step.score, step.score + error]))
    };
    let points: Vec<_> = list.steps.iter().chain(&list.further_steps).zip(1..).filter_map(point).collect();
    let Some(&(longest, _)) = points.last() else { return String::new() };
    let (chosen, ends) = (list.steps.len(), [64.0, width - 8.0]);
    let across = Axis::linear(&[0.5, longest.max(chosen) as f64 + 0.5], ends);
    let up = Axis::linear(&Vec::from_iter(points.iter().flat_map(|it| it.1).chain([list.all_accepted])), UP);
    let at = |&(length, scores): &(usize, [f64; 3]), which: usize| {
        [across.pixel(length as f64), up.pixel(scores[which])]
    };

    let mut body = label([(ends[0] + ends[1]) / 2.0, UP[0] + 38.0], MUTED_MIDDLE, "number of columns");
    let upright = format!(r#"{MUTED_MIDDLE} transform="rotate(-90)""#);
    body += &label([-(UP[0] + UP[1]) / 2.0, 11.0], &upright, &shortened(&list.score, 20));
    for tick in up.ticks(30.0) {
        body += &line(ends.map(|x| [x, up.pixel(tick)]), GRID);
        body +=
            &label([ends[0] - 6.0, up.pixel(tick) + 4.0], r#"class="muted" text-anchor="end""#, &plain(tick));
    }
    for tick in across.ticks(30.0).into_iter().filter(|tick| tick.fract() == 0.0) {
        body += &label([across.pixel(tick), UP[0] + 20.0], MUTED_MIDDLE, &plain(tick));
    }
    if list.all_accepted.is_finite() {
        let y = up.pixel(list.all_accepted);
        body +=
            &(line(ends.map(|x| [x, y]), GUIDE) + &label([ends[0] + 4.0, y - 5.0], MUTED, "all accepted"));
    }
    let x = across.pixel(chosen as f64);
    body += &line([[x, UP[0]], [x, 15.0]], r#"class="chosen""#);
    body +=
        &label([x.min(width - 44.0), 11.0], r#"text-anchor="middle""#, &format!("chosen: {}", count(chosen)));
    let outline = points.iter().map(|it| at(it, 0)).chain(points.iter().rev().map(|it| at(it, 2)));
    let mut marks =
        line(outline, r#"class="band""#) + &line(points.iter().map(|it| at(it, 1)), r#"class="curve""#);
    marks
        .extend(points.iter().filter(|it| it.0 <= chosen).map(|it| line([at(it, 1); 2], r#"class="point""#)));
    body += &format!("<g class=\"series0\">{marks}</g>");
    svg([width, HEIGHT], "Held-out score against the number of columns", &body)
}
