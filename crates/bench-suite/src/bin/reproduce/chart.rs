//! The two kinds of chart that the experiments need besides the box plot. Their text is our own.

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
pub const COLOURS: [&str; 4] = ["#0072b2", "#e69f00", "#d55e00", "#009e73"];
const MARGIN: [f64; 2] = [70.0, 60.0];
const GUTTER: [f64; 2] = [95.0, 95.0];

/// One series for each name of the legend, on logarithmic axes.
pub struct Panel {
    pub title: String,
    pub x_label: &'static str,
    pub x: Vec<usize>,
    pub series: Vec<Vec<f64>>,
}

/// Panels of seconds, two to a row, all on one scale.
pub fn log_lines(panels: &[Panel], legend: &[&str]) -> String {
    let (width, height) = (320.0, 220.0);
    let powers =
        || panels.iter().flat_map(|panel| panel.series.iter().flatten()).map(|y| y.max(1e-9).log10());
    let (low, high) = (powers().fold(f64::MAX, f64::min).floor(), powers().fold(f64::MIN, f64::max).ceil());
    let y_of = |power: f64| height * (high - power) / (high - low).max(1.0);
    let draw = |panel: &Panel| {
        let (first, last) = (panel.x[0] as f64, panel.x[panel.x.len() - 1] as f64);
        let x_of = |x: usize| 15.0 + (width - 30.0) * (x as f64 / first).log(last / first);
        let seconds = |power: i32| (y_of(power.into()), duration(power));
        let mut svg = axes(
            [width, height],
            [&panel.title, panel.x_label, "Time"],
            panel.x.iter().map(|&x| (x_of(x), x.to_string())),
            (low as i32..=high as i32).map(seconds),
        );
        for (series, colour) in panel.series.iter().zip(COLOURS) {
            let mut path = String::new();
            for (x, y) in panel.x.iter().zip(series).map(|(&x, y)| (x_of(x), y_of(y.max(1e-9).log10()))) {
                path += &format!("{x:.1},{y:.1} ");
                svg += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#);
            }
            svg += &format!(r#"<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>"#);
        }
        svg
    };
    sheet(panels.iter().map(draw).collect(), [width, height], legend)
}

/// Ten to this power of seconds, in a unit that makes it whole.
fn duration(power: i32) -> String {
    let thousands = (-power.div_euclid(3)).clamp(0, 3);
    format!("{} {}", 10_f64.powi(power + 3 * thousands), ["s", "ms", "µs", "ns"][thousands as usize])
}

/// A bar for each count from 0, given as its chance and its place in the legend.
pub fn distribution(title: &str, x_label: &str, bars: &[(f64, usize)], legend: &[&str]) -> String {
    let (width, height, tick) = (620.0, 240.0, 0.05);
    let ticks = (bars.iter().map(|bar| bar.0).fold(0.0, f64::max) / tick).ceil();
    let (step, y_of) = (width / bars.len() as f64, |chance: f64| height * (1.0 - chance / (ticks * tick)));
    let mut svg = axes(
        [width, height],
        [title, x_label, "Chance"],
        (0..bars.len()).map(|count| (step * (count as f64 + 0.5), count.to_string())),
        (0..=ticks as u8).map(|n| f64::from(n) * tick).map(|chance| (y_of(chance), format!("{chance:.2}"))),
    );
    for (count, &(chance, kind)) in bars.iter().enumerate() {
        let (x, colour) = (step * count as f64, COLOURS[kind]);
        // The tails are too low to see, so each region is tinted as well.
        svg += &rectangle([x, 0.0, step, height], colour, 0.15);
        svg += &rectangle([x + 3.0, y_of(chance), step - 6.0, height - y_of(chance)], colour, 1.0);
    }
    sheet(vec![svg], [width, height], legend)
}

fn axes(
    [width, height]: [f64; 2],
    [title, x_label, y_label]: [&str; 3],
    x_ticks: impl Iterator<Item = (f64, String)>,
    y_ticks: impl Iterator<Item = (f64, String)>,
) -> String {
    let mut svg = format!(r#"<g font-weight="bold">{}</g>"#, text(0.0, -12.0, "start", title));
    svg += &text(width / 2.0, height + 38.0, "middle", x_label);
    svg += &format!(r#"<g transform="rotate(-90)">{}</g>"#, text(-height / 2.0, -58.0, "middle", y_label));
    svg.extend(x_ticks.map(|(x, label)| text(x, height + 18.0, "middle", &label)));
    for (y, label) in y_ticks {
        svg += &(rectangle([0.0, y - 0.5, width, 1.0], "#d8dee4", 1.0) + &text(-5.0, y + 4.0, "end", &label));
    }
    svg
}

fn sheet(panels: Vec<String>, size: [f64; 2], legend: &[&str]) -> String {
    let corner =
        |cell: [usize; 2]| [0, 1].map(|axis| MARGIN[axis] + cell[axis] as f64 * (size[axis] + GUTTER[axis]));
    let [right, bottom] = corner([panels.len().min(2), panels.len().div_ceil(2)]);
    let (width, height) = (right - GUTTER[0] + 20.0, bottom - GUTTER[1] + 52.0);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" fill="#1f2328">"##
    );
    svg += &rectangle([0.0, 0.0, width, height], "#fff", 1.0);
    for (position, (name, colour)) in legend.iter().zip(COLOURS).enumerate() {
        let x = MARGIN[0] + 120.0 * position as f64;
        svg += &(rectangle([x, 10.0, 12.0, 12.0], colour, 1.0) + &text(x + 18.0, 20.0, "start", name));
    }
    for (position, panel) in panels.iter().enumerate() {
        let [x, y] = corner([position % 2, position / 2]);
        svg += &format!("\n<g transform=\"translate({x} {y})\">{panel}</g>");
    }
    svg + "\n</svg>\n"
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}

fn rectangle([x, y, width, height]: [f64; 4], colour: &str, opacity: f64) -> String {
    format!(
        r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" fill="{colour}" opacity="{opacity}"/>"#
    )
}
