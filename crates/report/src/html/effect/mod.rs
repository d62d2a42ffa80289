//! One feature's chart: its dependence curve, and its SHAP distribution on the same upright axis.

mod places;

use super::parts::note;
use crate::markup::{GRID, GUIDE, MUTED_MIDDLE, element, escaped, label, line, svg};
use crate::number::plain;
use crate::plot::axis::Axis;
use crate::text::{shortened, shortened_apart};
use crate::{Effect, OutputEffect};
use places::Places;

const WIDTH: f64 = 420.0;
const CURVE: [f64; 2] = [70.0, 356.0];
const HISTOGRAM: [f64; 2] = [366.0, 418.0];
const UP: [f64; 2] = [166.0, 8.0];
/// The style sheet has this many colours that are easy to tell apart.
const MOST_OUTPUTS: usize = 6;

pub(super) fn figure(
    effect: &Effect,
    number: usize,
    marks: Option<&String>,
    remark: Option<String>,
) -> String {
    let outputs = strongest(&effect.outputs, marks);
    let classes = shortened_apart(&Vec::from_iter(outputs.iter().map(|output| output.class.as_str())), 24);
    let places = Places::new(effect, CURVE, UP[0]);
    let mut heights = vec![0.0];
    for output in &outputs {
        heights.extend(output.range);
        heights.extend((0..effect.bins.len()).filter_map(|bin| spread(output, bin)).flatten());
    }
    let axis = Axis::linear(&heights, UP);

    let mut body = frame(&axis) + &places.labels;
    let mut legend = String::new();
    for (series, output) in outputs.iter().enumerate() {
        // Classes stand side by side at a level, so that none hides another.
        let shift = 3.5 * (series as f64 - (outputs.len() - 1) as f64 / 2.0);
        let marks = dependence(output, &places, &axis, shift) + &histogram(output, &axis);
        body += &format!("<g class=\"series{series}\">{marks}</g>\n");
        if !output.class.is_empty() {
            let class = escaped(&classes[series]);
            legend += &format!("<span><b class=\"series{series}\">●</b>towards {class}</span>");
        }
    }
    let cut = (outputs.len() < effect.outputs.len()).then(|| {
        format!(
            "The {MOST_OUTPUTS} of {} classes that it moves most. \"Importance by class\" has all.",
            effect.outputs.len()
        )
    });
    let remarks: String =
        places.remarks.iter().chain(&cut).chain(&remark).map(|remark| note(remark)).collect();
    let name = shortened(&effect.feature, 100);
    let chart = svg([WIDTH, UP[0] + places.depth], &format!("SHAP values of {name}"), &body);
    format!(
        "<figure id=\"chart-{number}\" tabindex=\"-1\">{}<p class=\"legend\">{legend}</p>{chart}{remarks}</figure>\n",
        element("h3", &name)
    )
}

/// The class that the feature marks and the outputs with the widest range of SHAP values, in their own order.
fn strongest<'a>(outputs: &'a [OutputEffect], marks: Option<&String>) -> Vec<&'a OutputEffect> {
    let width = |&index: &usize| match &outputs[index] {
        output if Some(&output.class) == marks => f64::INFINITY,
        output => output.range[1] - output.range[0],
    };
    let mut chosen: Vec<usize> = (0..outputs.len()).collect();
    chosen.sort_by(|a, b| width(b).total_cmp(&width(a)));
    chosen.truncate(MOST_OUTPUTS);
    chosen.sort_unstable();
    chosen.into_iter().map(|index| &outputs[index]).collect()
}

/// A bin's mean, between one deviation below and one above.
fn spread(output: &OutputEffect, bin: usize) -> Option<[f64; 3]> {
    let mean = *output.means.get(bin).filter(|mean| mean.is_finite())?;
    let deviation = output.deviations.get(bin).filter(|deviation| deviation.is_finite()).unwrap_or(&0.0);
    Some([mean - deviation, mean, mean + deviation])
}

fn frame(axis: &Axis) -> String {
    let upright = format!(r#"{MUTED_MIDDLE} transform="rotate(-90)""#);
    let mut drawn = label([-(UP[0] + UP[1]) / 2.0, 10.0], &upright, "SHAP value");
    for tick in axis.ticks(24.0) {
        let y = axis.pixel(tick);
        drawn += &line([[CURVE[0], y], [HISTOGRAM[1], y]], if tick == 0.0 { GUIDE } else { GRID });
        drawn += &label([CURVE[0] - 5.0, y + 4.0], r#"class="muted" text-anchor="end""#, &plain(tick));
    }
    drawn + &label([(HISTOGRAM[0] + HISTOGRAM[1]) / 2.0, UP[0] + 16.0], MUTED_MIDDLE, "overall")
}

fn dependence(output: &OutputEffect, places: &Places, axis: &Axis, shift: f64) -> String {
    let columns = |places: &[(usize, f64)], shift: f64| -> Vec<[[f64; 2]; 3]> {
        let column =
            |&(bin, x): &(usize, f64)| Some(spread(output, bin)?.map(|y| [x + shift, axis.pixel(y)]));
        places.iter().filter_map(column).collect()
    };
    let (mut joined, mut apart) = (columns(&places.joined, 0.0), columns(&places.apart, shift));
    // A curve through two values, such as 0 and 1, would suggest values between them.
    if joined.len() < 3 {
        joined.clear();
        apart.extend(columns(&places.joined, shift));
    }
    let outline = joined.iter().map(|column| column[0]).chain(joined.iter().rev().map(|column| column[2]));
    let mut drawn = line(outline, r#"class="band""#);
    drawn += &line(joined.iter().map(|column| column[1]), r#"class="curve""#);
    for [below, mean, above] in apart {
        drawn += &line([below, above], r#"class="spread""#);
        drawn += &line([mean, mean], r#"class="point""#);
    }
    drawn
}

fn histogram(output: &OutputEffect, axis: &Axis) -> String {
    let Some(&tallest) = output.histogram.iter().max().filter(|&&rows| rows > 0) else {
        return String::new();
    };
    let [low, high] = output.range.map(|end| axis.pixel(end));
    let edge = |part: usize| low + (high - low) * part as f64 / output.histogram.len() as f64;
    let steps = output.histogram.iter().enumerate().flat_map(|(part, &rows)| {
        let x = HISTOGRAM[0] + (HISTOGRAM[1] - HISTOGRAM[0]) * rows as f64 / tallest as f64;
        [[x, edge(part)], [x, edge(part + 1)]]
    });
    let outline = [[HISTOGRAM[0], low]].into_iter().chain(steps).chain([[HISTOGRAM[0], high]]);
    line(outline, r#"class="histogram""#)
}
