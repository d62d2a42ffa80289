//! The size of a figure, in the units that journals and screens use.

use std::str::FromStr;

use crate::number::plain;
use crate::text::quoted;

/// An SVG pixel is this part of an inch.
pub(super) const PIXELS_AN_INCH: f64 = 96.0;

/// Each unit with its pixels, and the least and greatest side in it. A smaller figure has no room for its text,
/// and a larger one makes a PNG of hundreds of megabytes in memory.
const UNITS: [(&str, f64, [f64; 2]); 5] = [
    ("in", PIXELS_AN_INCH, [1.5, 20.0]),
    ("cm", PIXELS_AN_INCH / 2.54, [4.0, 50.0]),
    ("mm", PIXELS_AN_INCH / 25.4, [40.0, 500.0]),
    ("pt", PIXELS_AN_INCH / 72.0, [108.0, 1440.0]),
    ("px", 1.0, [150.0, 6000.0]),
];

/// The width and height of a plot, read from text such as `6x4in`, `120x80mm` or `1200x800px`.
///
/// ```
/// use shadowsel_report::PlotSize;
///
/// assert!("8.5x6cm".parse::<PlotSize>().is_ok());
/// assert!("6x4".parse::<PlotSize>().unwrap_err().to_string().contains("unit"));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlotSize {
    sides: [f64; 2],
    unit: &'static str,
    pixels_a_unit: f64,
}

/// Text that is not a usable [`PlotSize`].
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the size {given} {fault}")]
pub struct PlotSizeError {
    given: String,
    fault: String,
}

impl PlotSize {
    pub(super) fn pixels(self) -> [f64; 2] {
        self.sides.map(|side| side * self.pixels_a_unit)
    }

    /// The sides as SVG lengths.
    pub(super) fn lengths(self) -> [String; 2] {
        self.sides.map(|side| format!("{}{}", plain(side), self.unit))
    }

    #[cfg(feature = "png")]
    pub(super) fn is_for_print(self) -> bool {
        self.unit != "px"
    }
}

impl FromStr for PlotSize {
    type Err = PlotSizeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let refuse = |fault: String| PlotSizeError { given: quoted(text), fault };
        let lower = text.trim().to_lowercase();
        let read = |(unit, pixels_a_unit, range): (&'static str, f64, [f64; 2])| {
            // The unit may follow each side, as in 6inx4in.
            let sides = lower.strip_suffix(unit)?.replacen(unit, "", 1);
            let (width, height) = sides.split_once(['x', '×'])?;
            let sides = [width.trim().parse().ok()?, height.trim().parse().ok()?];
            Some((Self { sides, unit, pixels_a_unit }, range))
        };
        let Some((size, [least, most])) = UNITS.into_iter().find_map(read) else {
            let form = "must be a width, x, a height and a unit (in, cm, mm, pt or px), such as 6x4in";
            return Err(refuse(form.into()));
        };
        if size.sides.iter().all(|side| (least..=most).contains(side)) {
            return Ok(size);
        }
        Err(refuse(format!("must have sides from {least} to {most} {}", size.unit)))
    }
}
