//! The box plot as pixels.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

use super::BoxPlot;

impl BoxPlot<'_> {
    /// The plot as a PNG file. It brings its own font, which covers Latin, Greek, Cyrillic, Hebrew and
    /// Arabic; other scripts use the system's fonts.
    pub fn to_png(&self) -> Vec<u8> {
        let svg = self.to_svg();
        // Reading the system's fonts can take longer than all the rest.
        let has_other_scripts = svg.contains(|letter: char| !letter.is_ascii() && letter != '…');
        let fonts = FontdbResolver::new(move || {
            let mut fonts = Database::new();
            for font in [dejavu::sans::regular(), dejavu::sans::bold(), dejavu::sans::oblique()] {
                fonts.load_font_data(font.to_vec());
            }
            if has_other_scripts {
                fonts.load_system_fonts();
            }
            fonts
        });
        let resolvers = Resolvers { font: &fonts, ..Resolvers::default() };
        let tree =
            Tree::from_str(&svg, &Options::default(), &resolvers).expect("the plot is well-formed SVG");
        let zoom = if tree.size().width() < 1600.0 { 2.0 } else { 1.5 };
        let pixels = tree.size().to_int_size().scale_by(zoom);
        let mut image = pixels
            .and_then(|size| Pixmap::new(size.width(), size.height()))
            .expect("the layout bounds the plot's size");
        resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut image.as_mut());
        image.encode_png().expect("an image always encodes to memory")
    }
}
