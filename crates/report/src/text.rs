//! Showing users' text as text.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Makes text safe to print on one line of a terminal. Control characters (escape codes, line breaks)
/// and the marks that reorder text are spelled out; all else is unchanged.
///
/// ```
/// assert_eq!(shadowsel_report::terminal_safe("größe\x1b[2J\n"), r"größe\u{1b}[2J\n");
/// ```
pub fn terminal_safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for letter in text.chars() {
        if is_unsafe(letter) { safe.extend(letter.escape_default()) } else { safe.push(letter) }
    }
    Cow::Owned(safe)
}

/// Controls, direction marks, line separators, and the two code points that XML forbids besides.
pub(crate) fn is_unsafe(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(letter, '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Safe text of at most `width` terminal cells. The middle goes, since long names often differ at the end.
pub(crate) fn shortened(text: &str, width: usize) -> String {
    let safe = terminal_safe(text);
    if safe.width() <= width {
        return safe.into_owned();
    }
    let fitting = |letters: &mut dyn Iterator<Item = char>, room: usize| -> usize {
        let mut used = 0;
        let fits = |letter: &char| {
            used += letter.width().unwrap_or(0).max(1);
            used <= room
        };
        letters.take_while(fits).map(char::len_utf8).sum()
    };
    let room = width.saturating_sub(1);
    let head = fitting(&mut safe.chars(), room - room / 2);
    let tail = fitting(&mut safe[head..].chars().rev(), room / 2);
    format!("{}…{}", &safe[..head], &safe[safe.len() - tail..])
}

/// Each name shortened, such that no two look alike. Where the middle is what tells names apart, it stays.
pub(crate) fn shortened_apart(names: &[&str], width: usize) -> Vec<String> {
    let mut labels: Vec<String> = names.iter().map(|name| shortened(name, width)).collect();
    for alike in clashes(names, &labels) {
        let letters: Vec<Vec<char>> = alike.iter().map(|&index| names[index].chars().collect()).collect();
        let is_shared =
            |&position: &usize| letters.iter().all(|it| it.get(position) == letters[0].get(position));
        // A little of what they share leads into the difference.
        let start = (0..letters[0].len()).take_while(is_shared).count().saturating_sub(width / 4);
        for (&index, letters) in alike.iter().zip(&letters) {
            let part: String = letters.iter().skip(start).take(width.saturating_sub(2)).collect();
            let [before, after] = [start > 0, start + part.chars().count() < letters.len()]
                .map(|is_cut| if is_cut { "…" } else { "" });
            labels[index] = shortened(&format!("{before}{part}{after}"), width);
        }
    }
    for alike in clashes(names, &labels) {
        for (index, number) in alike.into_iter().zip(1..) {
            let number = format!(" ({number})");
            labels[index] = shortened(&labels[index], width.saturating_sub(number.len())) + &number;
        }
    }
    labels
}

/// The indices of each set of different names that have one label.
fn clashes(names: &[&str], labels: &[String]) -> Vec<Vec<usize>> {
    let mut holders: HashMap<&String, Vec<usize>> = HashMap::new();
    labels.iter().enumerate().for_each(|(index, label)| holders.entry(label).or_default().push(index));
    holders.into_values().filter(|alike| alike.iter().any(|&index| names[index] != names[alike[0]])).collect()
}

/// A name as it stands in a sentence.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", shortened(name, 60))
}

/// The first few names in quotes, and how many more there are. It is safe to print on a terminal.
pub fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    listed(names.into_iter().map(|name| quoted(name.as_ref())))
}

/// The first few items, separated by commas, and how many more there are.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(10).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {} more", crate::number::count(more)),
    }
}
