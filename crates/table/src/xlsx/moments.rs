//! A workbook holds dates and times as numbers of days, which only their formats tell from other numbers. One
//! column's cells may have several formats, and must all be spelled in one way.

use jiff::SignedDuration;
use jiff::civil::date;

use crate::store::spell_float;

/// A column whose dates all fall in the calendar's first year holds times, some of which have passed 24 hours.
const DAYS_OF_TIMES: f64 = 366.0;
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Number,
    Moment,
    Duration,
}

/// How the numbers of a column with dates or times are spelled.
pub(super) struct Calendar {
    starts_in_1904: bool,
    has_durations: bool,
    holds_times: bool,
    /// The plain numbers that are dates without their format: those near the others, where these are the rule.
    unformatted: std::ops::Range<f64>,
}

impl Calendar {
    pub fn of(cells: impl Iterator<Item = (f64, Format)> + Clone, starts_in_1904: bool) -> Self {
        let formatted = || cells.clone().filter(|cell| cell.1 != Format::Number).map(|cell| cell.0);
        let (low, high) = (formatted().fold(f64::MAX, f64::min), formatted().fold(f64::MIN, f64::max));
        let is_the_rule = 2 * formatted().count() > cells.clone().count();
        let holds_times = low >= 0.0 && high < DAYS_OF_TIMES;
        Self {
            starts_in_1904,
            has_durations: holds_times && cells.clone().any(|cell| cell.1 == Format::Duration),
            holds_times,
            unformatted: if is_the_rule {
                (2.0 * low - high).max(low / 2.0)..2.0 * high - low
            } else {
                0.0..0.0
            },
        }
    }

    /// A date or a time in ISO form. A duration, a plain number and a date past the year 9999 have none.
    pub fn spell(&self, days: f64, format: Format) -> Option<String> {
        let is_number = format == Format::Number && !self.unformatted.contains(&days);
        if is_number || format == Format::Duration || self.has_durations {
            return None;
        }
        let milliseconds = (days * MILLISECONDS_A_DAY).round() as i64;
        if self.holds_times {
            let (hours, minutes) = (milliseconds / 3_600_000, milliseconds / 60_000 % 60);
            let seconds = (milliseconds % 60_000) as f64 / 1000.0;
            let padding = if seconds < 10.0 { "0" } else { "" };
            return Some(format!("{hours:02}:{minutes:02}:{padding}{}", spell_float(seconds)));
        }
        let first_day = match self.starts_in_1904 {
            true => date(1904, 1, 1),
            // Excel counts a 29 February 1900, which never was.
            false if (1.0..60.0).contains(&days) => date(1899, 12, 31),
            false => date(1899, 12, 30),
        };
        let moment = first_day.at(0, 0, 0, 0).checked_add(SignedDuration::from_millis(milliseconds)).ok()?;
        Some(match milliseconds % MILLISECONDS_A_DAY as i64 {
            0 => moment.date().to_string(),
            _ => format!("{} {}", moment.date(), moment.time()),
        })
    }
}

/// Whether a format has places for digits and a bare unit, as `0.0 kg` has. calamine takes its letters for a date's.
pub(super) fn is_number_with_unit(format: &str) -> bool {
    let first_section = format.split(';').next().unwrap_or_default();
    let bare: String = first_section.split(['"', '[', ']']).step_by(2).collect::<String>().to_lowercase();
    let bare = bare.replace("\\", "");
    // Seconds may have decimals.
    bare.contains(['0', '#']) && bare.contains(char::is_alphabetic) && !bare.contains("s.0")
}
