//! The box plot, read back by an XML parser.

use std::num::NonZeroUsize;

use roxmltree::{Document, Node};
use shadowsel_report::{BoxPlot, Decision, PlotSize, Results};

use crate::samples::{HOSTILE, sized, worded};

struct DrawnBox {
    name: String,
    class: String,
    left: f64,
    width: f64,
}

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

fn boxes(plot: BoxPlot) -> Vec<DrawnBox> {
    let svg = plot.to_svg();
    let document = Document::parse(&svg).unwrap();
    let drawn = |rect: Node| {
        let group = rect.parent()?;
        let name = group.prev_sibling_element()?.text()?.into();
        let class = group.attribute("class")?.into();
        Some(DrawnBox { name, class, left: number(rect, "x"), width: number(rect, "width") })
    };
    document.descendants().filter(|node| node.has_tag_name("rect")).filter_map(drawn).collect()
}

fn size(plot: BoxPlot) -> [f64; 2] {
    ["width", "height"].map(|side| number(Document::parse(&plot.to_svg()).unwrap().root_element(), side))
}

#[test]
fn filters_keep_their_features_and_the_four_shadows() {
    let results = sized(40);
    let [accepted, tentative, rejected] =
        [Decision::Accepted, Decision::Tentative, Decision::Rejected].map(Some);
    let cases = [(None, [10, 5, 25]), (accepted, [10, 0, 0]), (tentative, [0, 5, 0]), (rejected, [0, 0, 25])];
    for (only, counts) in cases {
        let boxes = boxes(BoxPlot::new(&results).only(only));
        let count = |class: &str| boxes.iter().filter(|drawn| drawn.class == class).count();
        assert_eq!((["accepted", "tentative", "rejected"].map(count), count("shadow")), (counts, 4));
    }
}

#[test]
fn boxes_span_the_quartiles_on_either_axis() {
    let mut results = sized(2);
    results.shadows.clear();
    results.features[0].history = vec![1.0, 10.0, 50.0, 100.0, 1000.0];
    results.features[1].history = vec![1.0, 100.0, 500.0, 1000.0, 1000.0];
    for (is_linear, ratio) in [(false, 1.0), (true, 10.0)] {
        let boxes = boxes(BoxPlot::new(&results).linear(is_linear));
        assert!((boxes[1].width / boxes[0].width - ratio).abs() < 0.02);
        assert!((boxes[0].left + boxes[0].width - boxes[1].left).abs() < 0.2);
    }
}

#[test]
fn five_hundred_features_each_get_a_box_on_a_page_of_sane_shape() {
    let results = sized(500);
    assert_eq!(boxes(BoxPlot::new(&results)).len(), 504);
    let [width, height] = size(BoxPlot::new(&results));
    assert!((0.5..2.0).contains(&(width / height)), "{width} by {height}");
}

#[test]
fn of_twenty_thousand_features_the_worst_share_a_box() {
    let boxes = boxes(BoxPlot::new(&sized(20_000)));
    assert_eq!((boxes.len(), boxes[79].name.as_str()), (80, "medians of 19,925 others"));
}

#[test]
fn a_plot_of_nothing_says_so() {
    assert!(BoxPlot::new(&sized(5)).only(Decision::Rejected).to_svg().contains(">Rejected (none)<"));
    assert!(BoxPlot::new(&Results::default()).to_svg().contains(">There are no scores to draw.<"));
}

#[test]
fn names_stay_text() {
    for name in HOSTILE {
        let shown = boxes(BoxPlot::new(&worded(name))).remove(0).name;
        let (head, tail) = shown.split_once('…').unwrap_or((&shown, &shown));
        let safe = shadowsel_report::terminal_safe(name);
        assert!(head.len() > 3 && safe.starts_with(head) && safe.ends_with(tail), "{shown}");
    }
}

#[cfg(feature = "png")]
#[test]
fn the_png_draws_names_with_its_own_font() {
    // A plot in ASCII loads no system font, and these names get the same room: only their glyphs differ.
    let [first, second] = ["abc", "xyz"].map(|name| {
        let mut results = sized(1);
        results.features[0].name = name.into();
        results.shadows.clear();
        BoxPlot::new(&results).to_png()
    });
    assert!(first.starts_with(b"\x89PNG") && first[..24] == second[..24]);
    assert_ne!(first, second);
}

fn of_size<'a>(results: &'a Results, size: &str) -> BoxPlot<'a> {
    BoxPlot::new(results).size(size.parse::<PlotSize>().unwrap())
}

#[test]
fn a_count_keeps_the_best_and_says_how_many_are_left_out() {
    let results = sized(40);
    let plot = BoxPlot::new(&results).top(NonZeroUsize::new(3)).title("A <b>title</b>");
    assert_eq!(
        Vec::from_iter(boxes(plot).into_iter().map(|it| it.name))[..4],
        ["x0", "x1", "x2", "maximum shadow"]
    );
    for phrase in ["top 3 features, of 40 tested. Left out: 37.", "Accepted (3 of 10)", ">A &lt;b&gt;title"] {
        assert!(plot.to_svg().contains(phrase), "{phrase}");
    }
}

#[test]
fn a_size_drops_features_rather_than_shrink_text_below_six_points_unless_a_count_is_given() {
    let results = sized(500);
    let svg = of_size(&results, "120x80mm").to_svg();
    let document = Document::parse(&svg).unwrap();
    let attribute = |name: &str| document.root_element().attribute(name).unwrap();
    assert_eq!([attribute("width"), attribute("height")], ["120mm", "80mm"]);
    let drawn_width: f64 = attribute("viewBox").split(' ').nth(2).unwrap().parse().unwrap();
    assert!(11.0 * (120.0 / 25.4 * 72.0) / drawn_width >= 6.0 && svg.contains("Shown:"));
    assert!((12..30).contains(&boxes(of_size(&results, "120x80mm")).len()));
    assert_eq!(boxes(of_size(&results, "40x40mm").top(NonZeroUsize::new(90))).len(), 94);
}

#[test]
fn a_size_needs_two_sane_sides_and_a_unit() {
    assert_eq!("6in x 4IN".parse::<PlotSize>(), "6x4in".parse());
    for (text, fault) in
        [("6x4", "unit"), ("6in", "unit"), ("0x4in", "1.5 to 20 in"), ("NaNx900px", "150 to")]
    {
        assert!(text.parse::<PlotSize>().unwrap_err().to_string().contains(fault), "{text}");
    }
}

#[cfg(feature = "png")]
#[test]
fn a_png_has_the_pixels_asked_for_or_three_hundred_to_the_inch() {
    for (size, pixels) in [("500x300px", [500u32, 300]), ("2x1.5in", [600, 450])] {
        assert_eq!(of_size(&sized(2), size).to_png()[16..24], pixels.map(u32::to_be_bytes).concat());
    }
}

#[cfg(feature = "pdf")]
#[test]
fn a_pdf_has_its_size_and_embeds_its_text() {
    let results = sized(3);
    let plot = of_size(&results, "6x4in").title("Ω) Tj");
    let pdf = plot.to_pdf();
    assert!(pdf == plot.to_pdf() && pdf.len() < 60_000);
    // 03A9 is the omega, in the map by which a viewer searches and copies.
    for phrase in ["%PDF-", "/MediaBox [0 0 432 288]", "/FontFile2", "+DejaVuSans-Bold", "<03A9>"] {
        assert!(String::from_utf8_lossy(&pdf).contains(phrase), "{phrase}");
    }
}
