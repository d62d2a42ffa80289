//! Laying out and drawing the box plot's rows, in one panel or several side by side.

use super::axis::Axis;
use super::captions::MARK;
use super::rows::{Choice, Group, Limits, Row, groups, summary};
use crate::Results;
use crate::markup::{GRID, GUIDE, MUTED, MUTED_MIDDLE, element, label, label_width, line};
use crate::number::{figure, plain};
use crate::text::{shortened, shortened_apart};

/// A panel takes this many rows before another opens beside it.
const PANEL_ROWS: usize = 80;
const ABOVE_ROWS: f64 = 20.0;
const BELOW_ROWS: f64 = 38.0;
/// Room between the boxes and what stands on either side of them.
const PADDING: f64 = 18.0;
/// In a given height, rows are no closer than their text allows, and no further apart than looks well.
const ROW_HEIGHTS: [f64; 2] = [12.5, 40.0];
const HEADING: &str = r#"text-anchor="end" font-weight="bold""#;

/// The room that a plot has.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    pub(super) limits: Limits,
    pub(super) most_panels: usize,
    /// The width of the names and the boxes together, when there is one panel.
    pub(super) width: f64,
    /// A height to fill. With one, `width` is that of all panels with their padding.
    pub(super) height: Option<f64>,
    /// Longer names are shortened.
    pub(super) name_cells: usize,
}

pub(super) struct Panels {
    groups: Vec<Group>,
    axis: Axis,
    axis_title: String,
    threshold: Option<f64>,
    panel_count: usize,
    panel_rows: usize,
    row_height: f64,
    names_width: f64,
    panel_width: f64,
}

impl Panels {
    pub(super) fn new(results: &Results, choice: Choice, layout: Layout) -> Self {
        let (Layout { limits, most_panels, width, height, name_cells }, is_linear) =
            (layout, choice.is_linear);
        let mut groups = groups(results, choice, limits);
        let names = Vec::from_iter(groups.iter().flat_map(|group| &group.rows).map(|row| row.name.as_str()));
        let labels = shortened_apart(&names, name_cells);
        groups.iter_mut().flat_map(|group| &mut group.rows).zip(labels).for_each(|(row, it)| row.label = it);

        let rows = || groups.iter().flat_map(|group| &group.rows);
        let slots = (groups.len() + rows().count()).max(1);
        let room = height.map(|height| height - ABOVE_ROWS - BELOW_ROWS);
        let most_rows = room.map_or(PANEL_ROWS, |room| ((room / ROW_HEIGHTS[0]) as usize).max(1));
        let panel_count = slots.div_ceil(most_rows).min(most_panels);
        let panel_rows = slots.div_ceil(panel_count);
        let row_height = match room {
            Some(room) => (room / panel_rows as f64).clamp(ROW_HEIGHTS[0], ROW_HEIGHTS[1]),
            None if slots <= 45 => 20.0,
            None => 15.0,
        };

        let names = rows().map(|row| label_width(&row.label));
        let headings = groups.iter().map(|group| 1.15 * label_width(&group.heading));
        let names_width = names.chain(headings).fold(96.0, f64::max).ceil();
        let boxes_width = match height {
            Some(_) => width / panel_count as f64 - names_width - 2.5 * PADDING,
            None if panel_count == 1 => (width - names_width).max(width / 2.0),
            None => 400.0,
        };
        let pixels = [names_width + PADDING, names_width + PADDING + boxes_width];

        let threshold = summary(results.shadows.iter().map(|trial| trial.threshold)).map(|five| five[2]);
        let mut values: Vec<f64> = rows().filter_map(|row| row.summary).flatten().chain(threshold).collect();
        values.extend(is_linear.then_some(0.0));
        let axis = if is_linear { Axis::linear(&values, pixels) } else { Axis::log(&values, pixels) };
        let metric = results.settings.get("importance").and_then(|name| name.as_str());
        // A run on several kinds of evidence names no metric. The scores that it keeps are SHAP's.
        let shap = if results.has_sets() || results.event.is_some() || !results.adjusted_for.is_empty() {
            "oob-shap"
        } else {
            "shap"
        };
        let metric =
            metric.map(|name| if name == "auto" && !results.evidence.is_empty() { shap } else { name });
        let metric = metric.map_or(String::new(), |name| format!("{}; ", shortened(name, 16)));
        Self {
            axis_title: format!("importance ({metric}{})", axis.description()),
            axis,
            threshold,
            panel_count,
            panel_rows,
            row_height,
            names_width,
            panel_width: pixels[1] + 1.5 * PADDING,
            groups,
        }
    }

    pub(super) fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub(super) fn size(&self) -> [f64; 2] {
        let height = ABOVE_ROWS + self.panel_rows as f64 * self.row_height + BELOW_ROWS;
        [self.panel_count as f64 * self.panel_width, height]
    }

    pub(super) fn draw(&self, [left, top]: [f64; 2]) -> String {
        if self.groups.iter().flat_map(|group| &group.rows).all(|row| row.summary.is_none()) {
            return label([left, top + ABOVE_ROWS], MUTED, "There are no scores to draw.");
        }
        let slots = self.groups.iter().flat_map(|group| {
            std::iter::once(None).chain(group.rows.iter().map(Some)).map(move |row| (group, row))
        });
        let slots: Vec<(&Group, Option<&Row>)> = slots.collect();
        let mut drawn = String::new();
        for (panel, slots) in slots.chunks(self.panel_rows).enumerate() {
            let left = left + panel as f64 * self.panel_width;
            drawn += &format!("<g transform=\"translate({left:.0} {:.0})\">\n", top + ABOVE_ROWS);
            drawn += &self.frame();
            if let Some((group, Some(_))) = slots.first() {
                drawn += &label([self.names_width, -6.0], HEADING, &format!("more {}", group.class));
            }
            for (index, &(group, row)) in slots.iter().enumerate() {
                let y = (index as f64 + 0.5) * self.row_height;
                drawn += &row.map_or_else(|| self.heading(group, y), |row| self.row(group, row, y));
            }
            drawn += "</g>\n";
        }
        drawn
    }

    /// The grid, with its labels above and below, and the hit threshold.
    fn frame(&self) -> String {
        let bottom = self.panel_rows as f64 * self.row_height + 2.0;
        let upright = |value: f64| [0.0, bottom].map(|y| [self.axis.pixel(value), y]);
        let mut drawn = String::new();
        for tick in self.axis.ticks(52.0) {
            drawn += &line(upright(tick), GRID);
            drawn.extend(
                [-6.0, bottom + 13.0].map(|y| label([self.axis.pixel(tick), y], MUTED_MIDDLE, &plain(tick))),
            );
        }
        drawn.extend(self.threshold.map(|threshold| line(upright(threshold), GUIDE)));
        drawn + &label([self.title_centre(), bottom + 31.0], MUTED_MIDDLE, &self.axis_title)
    }

    /// Under the middle of the boxes, unless the title would then leave the panel.
    fn title_centre(&self) -> f64 {
        let middle = (self.names_width + self.panel_width) / 2.0;
        middle.min(self.panel_width - label_width(&self.axis_title) / 2.0)
    }

    fn heading(&self, group: &Group, y: f64) -> String {
        let rule = [self.names_width + 8.0, self.panel_width - PADDING].map(|x| [x, y]);
        let stroke =
            format!(r#"class="{}" color="{}" stroke="currentColor" opacity=".4""#, group.class, group.colour);
        label([self.names_width, y + 4.0], HEADING, &group.heading) + &line(rule, &stroke)
    }

    fn row(&self, group: &Group, row: &Row, y: f64) -> String {
        let style =
            if row.is_feature { r#"text-anchor="end""# } else { r#"text-anchor="end" font-style="italic""# };
        let name = label([self.names_width, y + 4.0], style, &row.label);
        let Some(summary) = row.summary else { return name };
        let [low, lower, median, upper, high] = summary.map(|value| self.axis.pixel(value));
        let half = (0.32 * self.row_height).min(9.0);
        let tip = format!("{}: median {}", shortened(&row.name, 200), figure(summary[2], 3));
        // A box of equal scores would vanish under its median, and its colour with it.
        let width = (upper - lower).max(5.0);
        let left = (lower + upper - width) / 2.0;
        let opacity = if row.is_below_line { "0" } else { ".6" };
        let shapes = [
            line([[self.names_width + 8.0, y], [low, y]], r#"opacity=".3" stroke-dasharray="1 3""#),
            line([[low, y], [high, y]], r#"stroke-width="1.3""#),
            format!(
                r#"<rect x="{left:.1}" y="{:.1}" width="{width:.1}" height="{:.1}" rx="1" fill="currentColor" fill-opacity="{opacity}"/>"#,
                y - half,
                2.0 * half
            ),
            line(
                [[median, y - half], [median, y + half]],
                r##"class="median" stroke="#1f2328" stroke-width="1.5""##,
            ),
        ];
        format!(
            "<g>{}{name}<g class=\"{}\" color=\"{}\" stroke=\"currentColor\">{}</g>{}</g>\n",
            element("title", &tip),
            group.class,
            group.colour,
            shapes.concat(),
            if row.is_below_line { self.below_line_labels(row, [high, y]) } else { String::new() }
        )
    }

    /// The mark beside the name and, where there is room to the right of the line, what found the feature.
    fn below_line_labels(&self, row: &Row, [whisker_end, y]: [f64; 2]) -> String {
        let mark = label([self.names_width + 1.5, y + 4.0], "", MARK);
        let start = self.threshold.map_or(whisker_end, |line| whisker_end.max(self.axis.pixel(line))) + 8.0;
        if row.found_by.is_empty() || start + label_width(&row.found_by) > self.panel_width {
            return mark;
        }
        mark + &label([start, y + 4.0], MUTED, &row.found_by)
    }
}
