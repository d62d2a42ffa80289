//! Numbers as people dress them: `1,234.5`, `1 234,5`, `12%`, `$5`, `(17)`, `3 kg`.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// A number, and what it shows of its file's decimal mark.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Numeral {
    /// The same under either mark.
    Neutral(f64),
    /// Only valid with a decimal point.
    Point(f64),
    /// Only valid with a decimal comma.
    Comma(f64),
    /// Its one mark, a comma or a point, either starts decimals or separates thousands.
    Either { comma: bool, decimal: f64, grouped: f64 },
}

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺'];

/// Reads a column's distinct words, and returns their unit too. A unit counts only if every number has
/// it, and a currency only if there is no other.
pub(super) fn read_column<'a>(
    words: impl Iterator<Item = Option<&'a str>>,
    has_plain_numbers: bool,
) -> (Vec<Option<Numeral>>, Option<String>) {
    let read: Vec<Option<(Numeral, String)>> = words.map(|word| read(word?)).collect();
    let mut units = read.iter().flatten().map(|(_, unit)| unit);
    let shared = units.clone().find(|unit| !unit.is_empty()).filter(|&first| {
        let is_optional = first.starts_with(CURRENCIES);
        (is_optional || !has_plain_numbers)
            && units.all(|unit| unit == first || (is_optional && unit.is_empty()))
    });
    let numerals = read.iter().map(|cell| {
        cell.as_ref().filter(|(_, unit)| unit.is_empty() || Some(unit) == shared).map(|&(numeral, _)| numeral)
    });
    (numerals.collect(), shared.cloned())
}

/// A numeral and its unit or currency, which may be empty.
fn read(text: &str) -> Option<(Numeral, String)> {
    if let Ok(number) = text.parse::<f64>()
        && !text.contains('.')
    {
        return Some((Numeral::Neutral(number), String::new()));
    }
    // Full-width digits and no-break spaces become plain. A superscript is not a digit of the number.
    let plain: Cow<str> = if text.is_ascii() {
        text.into()
    } else {
        let widen = |c| {
            if matches!(c, '\u{ff01}'..='\u{ff5e}') || char::is_whitespace(c) {
                c.nfkc().next().unwrap_or(c)
            } else {
                c
            }
        };
        text.chars().map(widen).map(|c| if matches!(c, '−' | '–') { '-' } else { c }).collect()
    };
    let is_numeric = |c: char| c.is_ascii_digit();
    let start = plain.find(|c| is_numeric(c) || c == '.')?;
    let end = plain.rfind(is_numeric).filter(|&last| last >= start)? + 1;
    let (before, body, mut after) = (&plain[..start], &plain[start..end], &plain[end..]);
    after = after.strip_prefix('.').filter(|rest| rest.is_empty()).unwrap_or(after);

    let mut unit = String::new();
    if let Some(word) = after.strip_prefix(' ').filter(|word| is_unit(word)) {
        (unit, after) = (word.to_owned(), "");
    }
    let mut signs = String::new();
    for c in before.chars().chain(['#']).chain(after.chars()).filter(|&c| c != ' ') {
        if CURRENCIES.contains(&c) && unit.is_empty() { unit.push(c) } else { signs.push(c) }
    }
    let (sign, percent) = match signs.as_str() {
        "#" | "+#" => ("", false),
        "-#" | "(#)" | "#-" => ("-", false),
        "#%" | "+#%" => ("", true),
        "-#%" | "(#%)" => ("-", true),
        _ => return None,
    };
    let value = |mark, group| {
        let digits = ungroup(body, mark, group)?;
        format!("{sign}{digits}{}", if percent { "e-2" } else { "" }).parse::<f64>().ok()
    };
    let numeral = match (value('.', ','), value(',', '.')) {
        (Some(point), Some(comma)) if point == comma => Numeral::Neutral(point),
        (Some(grouped), Some(decimal)) if body.contains(',') => {
            Numeral::Either { comma: true, decimal, grouped }
        }
        (Some(decimal), Some(grouped)) => Numeral::Either { comma: false, decimal, grouped },
        (Some(point), None) => Numeral::Point(point),
        (None, Some(comma)) => Numeral::Comma(comma),
        (None, None) => return None,
    };
    Some((numeral, unit))
}

fn is_unit(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '°')
        && word.chars().count() <= 8
        && word.chars().all(|c| c.is_alphanumeric() || "°/".contains(c))
}

/// The number in the form that `str::parse` reads, if its thousands are grouped properly.
fn ungroup(body: &str, mark: char, group: char) -> Option<String> {
    let (whole, decimals) = body.split_once(mark).map_or((body, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> = whole.split([group, ' ', '\'', '’']).collect();
    if let [first, middle @ .., last] = &groups[..] {
        // Indian groups have two digits, all but the last.
        let is_indian = mark == '.' && !whole.contains(' ') && middle.iter().all(|group| group.len() == 2);
        let is_proper = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && last.len() == 3
            && (is_indian || middle.iter().all(|group| group.len() == 3))
            && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
        if !is_proper {
            return None;
        }
    }
    Some(groups.concat() + &decimals.map(|decimals| format!(".{decimals}")).unwrap_or_default())
}
