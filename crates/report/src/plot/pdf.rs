//! The box plot as a PDF page of paths and text.

use krilla::Document;
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};

use super::BoxPlot;
use super::size::PIXELS_AN_INCH;
use super::typeset::typeset;

const POINTS_A_PIXEL: f32 = 72.0 / PIXELS_AN_INCH as f32;

impl BoxPlot<'_> {
    /// The plot as a PDF file of one page. It is all vectors, and its text can be searched and copied. The glyphs
    /// that it uses are embedded, from DejaVu Sans or, for scripts which that lacks, from the system's fonts.
    pub fn to_pdf(&self) -> Vec<u8> {
        let tree = typeset(&self.to_svg());
        let [width, height] = [tree.size().width(), tree.size().height()].map(|side| side * POINTS_A_PIXEL);
        let size = Size::from_wh(width, height).expect("a plot has an area");
        let draw = |embed_text: bool| {
            let mut document = Document::new();
            let settings = SvgSettings { embed_text, ..SvgSettings::default() };
            document.start_page_with(PageSettings::new(size)).surface().draw_svg(&tree, size, settings);
            document.finish()
        };
        // A system font may be of a kind that cannot be embedded.
        draw(true).or_else(|_| draw(false)).expect("outlines need no font")
    }
}
