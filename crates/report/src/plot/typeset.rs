//! The plot's SVG read back with its text laid out, which is what a PNG and a PDF are drawn from.

use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

pub(super) fn typeset(svg: &str) -> Tree {
    // Reading the system's fonts can take longer than all the rest.
    let has_other_scripts = svg.contains(|letter: char| !letter.is_ascii() && !"…†".contains(letter));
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
    Tree::from_str(svg, &Options::default(), &resolvers).expect("the plot is well-formed SVG")
}
