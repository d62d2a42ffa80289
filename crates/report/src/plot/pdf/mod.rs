//! The box plot as a PDF page of paths and text.
//!
//! The converters from SVG to PDF each need another version of the SVG library than the PNG does, and would
//! double the time that it takes to build. The plot needs little of them: plain colours, lines and glyphs.

mod fonts;
mod page;

use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref};

use super::BoxPlot;
use super::size::PIXELS_AN_INCH;
use super::typeset::typeset;
use fonts::compressed;
use page::Page;

const POINTS_A_PIXEL: f32 = 72.0 / PIXELS_AN_INCH as f32;

impl BoxPlot<'_> {
    /// The plot as a PDF file of one page. It is all vectors, and its text can be searched and copied. The glyphs
    /// that it uses are embedded, from DejaVu Sans or, for scripts which that lacks, from the system's fonts.
    pub fn to_pdf(&self) -> Vec<u8> {
        let tree = typeset(&self.to_svg());
        let [width, height] = [tree.size().width(), tree.size().height()].map(|side| side * POINTS_A_PIXEL);
        // SVG counts down from the top of the page, and PDF up from its foot.
        let Page { content, fonts, opacities } =
            Page::draw(&tree, [POINTS_A_PIXEL, 0.0, 0.0, -POINTS_A_PIXEL, 0.0, height]);

        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        let [catalog, pages, page, drawing] = [(); 4].map(|()| next.bump());
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        pdf.stream(drawing, &compressed(&content.finish())).filter(Filter::FlateDecode);
        let fonts = fonts.embed(&mut pdf, &mut next);

        let mut page = pdf.page(page);
        page.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(drawing);
        let mut resources = page.resources();
        resources.fonts().pairs(fonts.iter().map(|(name, font)| (Name(name.as_bytes()), *font)));
        let mut states = resources.ext_g_states();
        for (name, [fill, stroke]) in &opacities {
            let mut state =
                states.insert(Name(name.as_bytes())).start::<pdf_writer::writers::ExtGraphicsState>();
            state.non_stroking_alpha(*fill).stroking_alpha(*stroke);
        }
        states.finish();
        resources.finish();
        page.finish();
        pdf.finish()
    }
}
