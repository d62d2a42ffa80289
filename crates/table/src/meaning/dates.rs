//! Dates and times as seconds since 1970. A time without an offset is taken as UTC.

use jiff::civil::{Date, DateTime, Time, date};
use jiff::fmt::strtime::BrokenDownTime;

use crate::DateOrder;

/// Formats that leave no doubt. `%Y` must be a year of four digits.
const CLEAR: [&str; 12] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d%b%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%d %b %y",
];
const DAY_FIRST: [&str; 6] = ["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%y"];
/// Nobody puts the month first between points.
const MONTH_FIRST: [&str; 4] = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y"];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
const MONTHS: [&str; 4] = ["%Y-%m", "%m/%Y", "%b %Y", "%B %Y"];

/// How many distinct words are tried before a column is given up.
const SAMPLE: usize = 32;

pub(super) struct Dates {
    /// The time of each distinct text; NaN if it is none.
    pub times: Vec<f64>,
    /// A text whose day and month could be swapped, if nothing in the column tells their order.
    pub ambiguous: Option<usize>,
}

/// Reads a column's distinct words, unless they are plainly not dates.
pub(super) fn read_column<'a>(
    words: impl Iterator<Item = Option<&'a str>> + Clone,
    order: Option<DateOrder>,
) -> Option<Dates> {
    let read_all = |read: &dyn Fn(&str) -> Option<f64>| {
        let read =
            |word: &str| if word.len() < 48 && word.contains(char::is_numeric) { read(word) } else { None };
        let is_likely = words.clone().flatten().take(SAMPLE).any(|word| read(word).is_some());
        is_likely
            .then(|| words.clone().map(|word| word.and_then(read).unwrap_or(f64::NAN)).collect::<Vec<_>>())
    };
    let count = |times: &Vec<f64>| times.iter().filter(|time| !time.is_nan()).count();
    let is_complete = |times: &Vec<f64>| count(times) == words.clone().flatten().count();
    let settled = |times| Some(Dates { times, ambiguous: None });

    let clear = read_all(&|word| moment(word, &CLEAR));
    let in_order = |formats: &[&str], unless| {
        let mut times = (order != Some(unless)).then(|| read_all(&|word| moment(word, formats)))??;
        times.iter_mut().zip(clear.iter().flatten()).for_each(|(time, &clear)| *time = time.max(clear));
        Some(times)
    };
    match (in_order(&DAY_FIRST, DateOrder::MonthFirst), in_order(&MONTH_FIRST, DateOrder::DayFirst)) {
        (Some(days), Some(months)) if count(&days) == count(&months) => {
            let ambiguous = days.iter().zip(&months).position(|(a, b)| a.to_bits() != b.to_bits());
            Some(Dates { times: days, ambiguous })
        }
        (None, None) => match clear {
            Some(times) => settled(times),
            // These also look like codes and scores, so they count only if the whole column fits.
            None => settled(read_all(&month).or_else(|| read_all(&elapsed)).filter(is_complete)?),
        },
        (days, months) => settled(days.into_iter().chain(months).max_by_key(count)?),
    }
}

fn moment(text: &str, formats: &[&str]) -> Option<f64> {
    formats.iter().find_map(|&format| {
        let (parts, used) = BrokenDownTime::parse_prefix(format, text).ok()?;
        // Databases write `0001-01-01` for a day that is not known.
        let is_iso = format == CLEAR[0] && used == "2024-01-31".len();
        let day = parts.to_date().ok().filter(|day| day.year() >= 1000 || is_iso)?;
        // `1.2.10` is a version, and `1-2-10` a code.
        if format.ends_with("%y") && !format.contains(['/', 'b']) && used != "31.01.24".len() {
            return None;
        }
        let time = match text.get(used..)? {
            "" => 0.0,
            rest => time_with_offset(rest.strip_prefix(['T', ' ', ','])?.trim_start())?,
        };
        Some(midnight(day) + time)
    })
}

fn midnight(day: Date) -> f64 {
    DateTime::from(day).duration_since(date(1970, 1, 1).into()).as_secs_f64()
}

fn month(text: &str) -> Option<f64> {
    let parts = MONTHS.iter().find_map(|format| BrokenDownTime::parse(format, text).ok())?;
    Date::new(parts.year().filter(|year| (1800..2200).contains(year))?, parts.month()?, 1).ok().map(midnight)
}

fn time_with_offset(text: &str) -> Option<f64> {
    let text = text.strip_suffix('Z').or(text.strip_suffix(" UTC")).unwrap_or(text);
    let Some(sign) = text.find(['+', '-']) else { return time_of_day(text) };
    let offset =
        ["%:z", "%z", "%:::z"].iter().find_map(|format| BrokenDownTime::parse(format, &text[sign..]).ok())?;
    Some(time_of_day(text[..sign].trim_end())? - f64::from(offset.offset()?.seconds()))
}

fn time_of_day(text: &str) -> Option<f64> {
    // Minutes have two digits, which a score or a ratio such as `2:1` has not.
    text.split_once(':').filter(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count() == 2)?;
    let time = TIMES.iter().find_map(|format| Time::strptime(format, text).ok())?;
    Some(time.duration_since(Time::midnight()).as_secs_f64())
}

/// A time of day, or one that has run past midnight. Without its seconds, `25:21` is more likely a score.
fn elapsed(text: &str) -> Option<f64> {
    time_of_day(text).or_else(|| {
        let (hours, rest) = text.split_once(':').filter(|(_, rest)| rest.contains(':'))?;
        Some(f64::from(hours.parse::<u16>().ok()?) * 3600.0 + time_of_day(&format!("00:{rest}"))?)
    })
}
