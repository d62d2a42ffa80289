//! Drawing the plot's shapes and text with PDF's operators.

use std::collections::BTreeMap;

use pdf_writer::{Content, Name, Str};
use resvg::tiny_skia::{PathSegment, Point, Transform};
use resvg::usvg::{Group, Node, Paint, Path, Text, Tree};

use super::fonts::Fonts;

pub(super) struct Page<'a> {
    pub(super) content: Content,
    pub(super) fonts: Fonts<'a>,
    /// The opacities of fill and stroke, under the names by which the content calls for them.
    pub(super) opacities: BTreeMap<String, [f32; 2]>,
}

impl<'a> Page<'a> {
    pub(super) fn draw(tree: &'a Tree, to_page: [f32; 6]) -> Self {
        let mut page = Self { content: Content::new(), fonts: Fonts::new(tree), opacities: BTreeMap::new() };
        page.content.transform(to_page);
        page.group(tree.root(), 1.0);
        page
    }

    fn group(&mut self, group: &Group, opacity: f32) {
        // A translucent group of the plot holds one line, so its opacity can go to what it holds.
        let opacity = opacity * group.opacity().get();
        self.content.save_state().transform(matrix(group.transform()));
        for node in group.children() {
            match node {
                Node::Group(group) => self.group(group, opacity),
                Node::Path(path) => self.path(path, opacity),
                Node::Text(text) => self.text(text, opacity),
                Node::Image(_) => {}
            }
        }
        self.content.restore_state();
    }

    fn path(&mut self, path: &Path, opacity: f32) {
        let (fill, stroke) = (path.fill(), path.stroke());
        let opacities = [fill.map(|it| it.opacity()), stroke.map(|it| it.opacity())]
            .map(|own| opacity * own.map_or(1.0, |own| own.get()));
        self.content.save_state();
        if opacities != [1.0; 2] {
            let name = format!("A{:.2}-{:.2}", opacities[0], opacities[1]);
            self.content.set_parameters(Name(name.as_bytes()));
            self.opacities.insert(name, opacities);
        }
        // PDF would draw a hairline for the fill of a straight line, where SVG draws nothing.
        let fill = fill.filter(|_| path.data().points().len() > 2);
        if let Some([red, green, blue]) = fill.map(|fill| colour(fill.paint())) {
            self.content.set_fill_rgb(red, green, blue);
        }
        if let Some(stroke) = stroke {
            let [red, green, blue] = colour(stroke.paint());
            self.content.set_stroke_rgb(red, green, blue).set_line_width(stroke.width().get());
            self.content.set_dash_pattern(stroke.dasharray().unwrap_or_default().iter().copied(), 0.0);
        }
        self.outline(path);
        match (fill, stroke) {
            (Some(_), Some(_)) => self.content.fill_nonzero_and_stroke(),
            (Some(_), None) => self.content.fill_nonzero(),
            (None, Some(_)) => self.content.stroke(),
            (None, None) => self.content.end_path(),
        };
        self.content.restore_state();
    }

    fn outline(&mut self, path: &Path) {
        let mut from = Point::zero();
        for segment in path.data().segments() {
            match segment {
                PathSegment::MoveTo(to) => self.content.move_to(to.x, to.y),
                PathSegment::LineTo(to) => self.content.line_to(to.x, to.y),
                PathSegment::QuadTo(pull, to) => {
                    // PDF has only cubic curves. This one has the same shape.
                    let [a, b] =
                        [from, to].map(|end| [(end.x + 2.0 * pull.x) / 3.0, (end.y + 2.0 * pull.y) / 3.0]);
                    self.content.cubic_to(a[0], a[1], b[0], b[1], to.x, to.y)
                }
                PathSegment::CubicTo(a, b, to) => self.content.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
                PathSegment::Close => self.content.close_path(),
            };
            if let PathSegment::MoveTo(to)
            | PathSegment::LineTo(to)
            | PathSegment::QuadTo(_, to)
            | PathSegment::CubicTo(_, _, to) = segment
            {
                from = to;
            }
        }
    }

    fn text(&mut self, text: &Text, opacity: f32) {
        let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
        if !glyphs.all(|glyph| self.fonts.can_embed(glyph.font)) {
            return self.group(text.flattened(), opacity);
        }
        self.content.begin_text();
        for span in text.layouted() {
            let [red, green, blue] = span.fill.as_ref().map_or([0.0; 3], |fill| colour(fill.paint()));
            self.content.set_fill_rgb(red, green, blue);
            for glyph in &span.positioned_glyphs {
                let Some((font, code, units_an_em)) = self.fonts.encode(glyph) else { continue };
                self.content.set_font(Name(font.as_bytes()), glyph.font_size());
                let scale = units_an_em / glyph.font_size();
                self.content.set_text_matrix(matrix(glyph.outline_transform().pre_scale(scale, scale)));
                self.content.show(Str(&code.to_be_bytes()));
            }
        }
        self.content.end_text();
    }
}

fn matrix(transform: Transform) -> [f32; 6] {
    [transform.sx, transform.ky, transform.kx, transform.sy, transform.tx, transform.ty]
}

/// The plot paints in plain colours only.
fn colour(paint: &Paint) -> [f32; 3] {
    let Paint::Color(colour) = paint else { return [0.0; 3] };
    [colour.red, colour.green, colour.blue].map(|part| f32::from(part) / 255.0)
}
