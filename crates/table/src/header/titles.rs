//! Tells a header from what stands above it, by the shapes of the rows.

use crate::block::{Block, Row, usual_width};

/// Counts the comments, titles and export details at the top: rows much emptier than the table's.
pub(super) fn count_titles(head: &Block, rows: &[&Row]) -> usize {
    let is_comment = |row: &Row| head.is_marked(row);
    let plain: Vec<&Row> = rows.iter().copied().filter(|row| !is_comment(row)).collect();
    let (width, _) =
        usual_width(&plain.iter().copied().filter(|row| row.cells.len() > 1).collect::<Vec<_>>());
    let usual = plain.iter().filter(|row| row.cells.len() == width);
    let full = usual.map(|row| head.filled(row).count()).max().unwrap_or(0);
    let has_number = |row: &Row| head.filled(row).any(|cell| head.is_number(cell));
    let is_title = |row: &Row, next: &Row| {
        let filled = head.filled(row).count();
        if filled + 1 == full && !is_comment(row) {
            // A header has this shape too, when one column has no name.
            return filled <= 2
                && head.cells(row)[..filled].iter().all(|&cell| !head.is_blank(cell))
                && (!has_number(next) || next.line > row.line + 1);
        }
        (is_comment(row) && row.cells.len() + 1 != width && row.cells.len() != width)
            || (filled < full && (filled <= 2 || 2 * filled <= full))
    };
    let titles = rows.windows(2).take_while(|pair| is_title(pair[0], pair[1])).count();
    let Some(header) = rows.get(titles).filter(|_| titles > 0) else { return 0 };
    // If a row of data comes next, the last title was the header, and its faults are reported as such.
    let above = rows[titles - 1];
    let numbers = head.filled(header).filter(|&cell| head.is_number(cell)).count();
    let stands_apart = is_comment(above) || head.filled(above).count() == 1 || header.line > above.line + 1;
    let is_data = numbers == head.filled(header).count() || (numbers > 0 && !stands_apart);
    titles - usize::from(is_data)
}
