//! The plot's SVG read back with its text laid out, which is what a PNG and a PDF are drawn from.

use resvg::usvg::{Options, Tree};

pub(super) fn typeset(svg: &str) -> Tree {
    let mut options = Options::default();
    for font in [dejavu::sans::regular(), dejavu::sans::bold(), dejavu::sans::oblique()] {
        options.fontdb_mut().load_font_data(font.to_vec());
    }
    // Reading the system's fonts can take longer than all the rest.
    if svg.contains(|letter: char| !letter.is_ascii() && !"…†".contains(letter)) {
        options.fontdb_mut().load_system_fonts();
    }
    Tree::from_str(svg, &options).expect("the plot is well-formed SVG")
}
