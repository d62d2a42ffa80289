//! What a data frame's column of text holds. A reader leaves measurements as text if one cell is mistyped.

/// With at least this share of numbers, the other cells are mistakes and not levels.
const MOSTLY: f64 = 0.9;

/// How to read a column of text.
#[derive(Debug, PartialEq)]
pub enum TextMeaning {
    /// As categories. Whole numbers that were kept as text are codes, such as postcodes.
    Categories,
    /// As these numbers, one for each level.
    Measurements(Vec<f64>),
    /// Not at all: it holds numbers, but this row, counting from 0, does not.
    StrayText(usize),
}

impl TextMeaning {
    /// Each code is a place in `levels`, and one past the list is a missing value.
    pub fn of(codes: &[u32], levels: &[String]) -> Self {
        let numbers: Vec<Option<f64>> = levels.iter().map(|level| level.trim().parse().ok()).collect();
        let cells =
            || codes.iter().enumerate().filter_map(|(row, &code)| Some((row, *numbers.get(code as usize)?)));
        let is_mostly_numbers = || {
            cells().filter(|(_, number)| number.is_some()).count() as f64 >= MOSTLY * cells().count() as f64
        };
        match cells().find(|(_, number)| number.is_none()) {
            Some((row, _)) if is_mostly_numbers() => Self::StrayText(row),
            None if numbers.iter().flatten().any(|number| number.fract() != 0.0) => {
                Self::Measurements(numbers.iter().map(|number| number.unwrap_or(f64::NAN)).collect())
            }
            _ => Self::Categories,
        }
    }
}
