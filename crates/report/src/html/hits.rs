//! The chart of hits over the trials.

use std::collections::{HashMap, HashSet};

use super::parts::note;
use crate::markup::{GRID, GUIDE, MUTED_MIDDLE, element, label, line, svg};
use crate::number::{count, plain};
use crate::plot::axis::Axis;
use crate::text::{listed, shortened};
use crate::{Decision, Feature, Results, Rule};

const SIZE: [f64; 2] = [885.0, 344.0];
const ACROSS: [f64; 2] = [64.0, 740.0];
const UP: [f64; 2] = [298.0, 12.0];
/// More lines of one colour would only blot the chart.
const LINES_A_DECISION: usize = 120;
const POINTS_A_LINE: usize = 200;

/// Features of one decision whose hits fell in the same trials share a line.
struct Track<'a> {
    totals: Vec<usize>,
    features: Vec<&'a Feature>,
}

pub(super) fn figure(results: &Results) -> String {
    let trials = results.shadows.len() as f64;
    if trials == 0.0 || results.features.is_empty() {
        return String::new();
    }
    let [across, up] = [ACROSS, UP].map(|pixels| Axis::linear(&[0.0, trials], pixels));
    let point = |trial: f64, hits: f64| [across.pixel(trial), up.pixel(hits)];
    let mut body = frame(&across, &up);
    let mut caption = String::from(
        "Each line is a feature's running total of hits, until it left the model. Point at a line for its name.",
    );

    let mut end_labels = Vec::new();
    if results.method.rule() == Rule::Binomial {
        body += &line([point(0.0, 0.0), point(trials, trials / 2.0)], GUIDE);
        caption += match results.applied_q_limit() {
            Some(_) => {
                " Features well above the dashed line are accepted if their q-value is low enough, and \
                        those well below it rejected."
            }
            None => " Features well above the dashed line are accepted, and those well below it rejected.",
        };
        end_labels.push((up.pixel(trials / 2.0), "half of the trials".to_string()));
    }
    if results.method.rule() == Rule::Fdr {
        caption += " The hits decided nothing in this run.";
    }
    let (mut legend, mut left_out) = (String::new(), 0);
    // Rejected lines go first, so that the others lie on top.
    for decision in Decision::ALL.into_iter().rev() {
        let tracks = tracks(results, decision);
        let class = decision.as_str();
        for track in tracks.iter().take(LINES_A_DECISION) {
            let last = track.totals.len() - 1;
            let steps = (0..last).step_by(last.div_ceil(POINTS_A_LINE).max(1)).chain([last]);
            let path = line(steps.map(|trial| point(trial as f64, track.totals[trial] as f64)), "");
            let names = listed(track.features.iter().map(|feature| shortened(&feature.name, 40)));
            body += &format!("<g class=\"track {class}\">{}{path}</g>\n", element("title", &names));

            let y = up.pixel(track.totals[last] as f64);
            if last == results.shadows.len() && end_labels.iter().all(|(other, _)| (y - other).abs() >= 13.0)
            {
                end_labels.push((y, track.label()));
            }
        }
        left_out += tracks.iter().skip(LINES_A_DECISION).map(|track| track.features.len()).sum::<usize>();
        if !tracks.is_empty() {
            legend.insert_str(0, &format!("<span><b class=\"{class}\">●</b>{class}</span>"));
        }
    }
    body.extend(
        end_labels.iter().map(|(y, text)| label([ACROSS[1] + 6.0, y + 4.0], r#"class="muted end""#, text)),
    );
    if left_out > 0 {
        caption += &format!(" Features ranked too low to be drawn: {}.", count(left_out));
    }
    let chart = svg(SIZE, "Running total of each feature's hits", &body);
    format!("{}<p class=\"legend\">{legend}</p><figure class=\"hits\">{chart}</figure>\n", note(&caption))
}

impl Track<'_> {
    fn label(&self) -> String {
        match self.features.len() {
            1 => shortened(&self.features[0].name, 18),
            many => format!("{} features", count(many)),
        }
    }
}

/// The distinct tracks of one decision, best ranked first.
fn tracks(results: &Results, decision: Decision) -> Vec<Track<'_>> {
    let mut tracks: Vec<Track> = Vec::new();
    let mut positions = HashMap::new();
    for feature in results.ranked().into_iter().filter(|feature| feature.decision == decision) {
        let scan_hits: HashSet<_> = feature.scan_hits.iter().collect();
        let mut totals = vec![0];
        for (trial, is_model_hit) in results.model_hits(feature).enumerate() {
            totals.push(totals[trial] + usize::from(is_model_hit || scan_hits.contains(&trial)));
        }
        let position = *positions.entry(totals).or_insert_with_key(|totals| {
            tracks.push(Track { totals: totals.clone(), features: Vec::new() });
            tracks.len() - 1
        });
        tracks[position].features.push(feature);
    }
    tracks
}

fn frame(across: &Axis, up: &Axis) -> String {
    let whole = |axis: &Axis, gap: f64| axis.ticks(gap).into_iter().filter(|tick| tick.fract() == 0.0);
    let mut drawn = String::new();
    for tick in whole(up, 40.0) {
        drawn += &line(ACROSS.map(|x| [x, up.pixel(tick)]), GRID);
        drawn += &label(
            [ACROSS[0] - 8.0, up.pixel(tick) + 4.0],
            r#"class="muted" text-anchor="end""#,
            &plain(tick),
        );
    }
    for tick in whole(across, 60.0) {
        drawn += &label([across.pixel(tick), UP[0] + 18.0], MUTED_MIDDLE, &plain(tick));
    }
    drawn += &label([(ACROSS[0] + ACROSS[1]) / 2.0, UP[0] + 36.0], MUTED_MIDDLE, "trial");
    let upright = format!(r#"{MUTED_MIDDLE} transform="rotate(-90)""#);
    drawn + &label([-(UP[0] + UP[1]) / 2.0, 14.0], &upright, "hits so far")
}

#[cfg(test)]
mod tests {
    use crate::{Decision, Feature, Results, ShadowScores};

    #[test]
    fn a_hit_is_strictly_above_its_own_trials_threshold_or_comes_from_a_scan() {
        let feature = |history: &[f64]| Feature { history: history.into(), ..Feature::default() };
        let mut results = Results::default();
        results.shadows =
            [1.0, 5.0, 2.0].map(|threshold| ShadowScores { threshold, ..Default::default() }).into();
        results.features = vec![feature(&[2.0, 5.0, 3.0]), feature(&[0.0, 6.0]), feature(&[9.0, 4.0, 9.0])];
        let tracks = super::tracks(&results, Decision::Tentative);
        let found: Vec<_> = tracks.iter().map(|track| (track.totals.clone(), track.features.len())).collect();
        assert_eq!(found, [(vec![0, 1, 1, 2], 2), (vec![0, 0, 1], 1)]);

        results.features[1].scan_hits = vec![0];
        assert_eq!(super::tracks(&results, Decision::Tentative)[1].totals, [0, 1, 2]);
    }
}
