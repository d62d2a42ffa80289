//! The box plot as pixels.

use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::BoxPlot;
use super::size::PIXELS_AN_INCH;
use super::typeset::typeset;

/// What journals ask of a figure.
const PRINTED_DOTS_AN_INCH: f64 = 300.0;
const METRES_AN_INCH: f64 = 0.0254;

impl BoxPlot<'_> {
    /// The plot as a PNG file. It brings its own font, which covers Latin, Greek, Cyrillic, Hebrew and
    /// Arabic; other scripts use the system's fonts. A [size](Self::size) in `px` gives just those pixels, and
    /// any other 300 to the inch.
    pub fn to_png(&self) -> Vec<u8> {
        let tree = typeset(&self.to_svg());
        let is_for_print = self.size.is_some_and(|size| size.is_for_print());
        let zoom = match self.size {
            _ if is_for_print => (PRINTED_DOTS_AN_INCH / PIXELS_AN_INCH) as f32,
            Some(_) => 1.0,
            None if tree.size().width() < 1600.0 => 2.0,
            None => 1.5,
        };
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|it| (it * zoom).round() as u32);
        let mut image = Pixmap::new(width, height).expect("the layout bounds the plot's size");
        // Being opaque to its last pixel, the image needs no division by its alpha.
        image.fill(Color::WHITE);
        resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut image.as_mut());

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgba);
        // Most rows of a plot repeat the one above, so trying each filter on each row gains nothing.
        encoder.set_filter(png::FilterType::Up);
        let dots = (PRINTED_DOTS_AN_INCH / METRES_AN_INCH).round() as u32;
        let density = png::PixelDimensions { xppu: dots, yppu: dots, unit: png::Unit::Meter };
        encoder.set_pixel_dims(is_for_print.then_some(density));
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(image.data()));
        written.expect("an image always encodes to memory");
        file
    }
}
