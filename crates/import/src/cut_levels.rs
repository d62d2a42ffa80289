//! XGBoost 3.1 to 3.3 store the levels of a pandas category by their lengths in characters, as if each took a
//! byte. With accents, the levels are then cut in the wrong places, and the end of their text is lost.

/// Stands for each character that was lost.
const LOST: char = char::REPLACEMENT_CHARACTER;

/// The levels that were meant, from the stored bytes and the length of each level.
pub(crate) fn recounted(bytes: &[u8], lengths: impl Iterator<Item = usize>) -> Vec<String> {
    let kept = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let mut characters = kept.chars().chain(std::iter::repeat(LOST));
    lengths.map(|length| characters.by_ref().take(length).collect()).collect()
}

/// A file does not tell whether its levels were cut, as long as each piece is text. These are the levels if so.
pub(crate) fn if_cut(levels: &[String]) -> Option<Vec<String>> {
    let text = levels.concat();
    (!text.is_ascii() && !text.contains(LOST))
        .then(|| recounted(text.as_bytes(), levels.iter().map(String::len)))
}

pub(crate) fn has_loss(level: &str) -> bool {
    level.ends_with(LOST)
}

pub(crate) fn is_all_lost(level: &str) -> bool {
    level.starts_with(LOST)
}

/// Whether the label could be this level.
pub(crate) fn fits(label: &str, level: &str) -> bool {
    label.starts_with(level.trim_end_matches(LOST)) && label.chars().count() == level.chars().count()
}
