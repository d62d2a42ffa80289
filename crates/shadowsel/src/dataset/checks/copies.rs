//! Columns that restate the target.

use shadowsel_core::{Codes, Target};

use crate::dataset::target_number;

/// Nearly every column shows within this many rows that it is no copy.
const GLANCE: usize = 24;
/// Fewer bins than this may follow a number's order by chance.
const MIN_ORDERED_BINS: usize = 12;
/// Codes may match the target's values by chance unless this many rows repeat one.
const MIN_REPEATS: usize = 20;

/// Whether the codes rename the target's values one to one, or, in regression, follow their order.
pub(super) fn is_copy(codes: &Codes, target: &Target) -> bool {
    let glance =
        Spans::of(&Vec::from_iter((0..GLANCE.min(target.rows())).map(|row| codes.code(row))), target);
    // A sparse column may show one code here. Beside several targets, that is no copy either.
    let is_flat = codes.sparse().is_some() && glance.spans.len() == 1;
    if !glance.are_one_to_one() && (is_flat || !glance.are_in_order()) {
        return false;
    }
    let all = Spans::of(&codes.to_dense(), target);
    let is_numeric = !codes.is_categorical() && target.labels().is_none();
    let renames = all.spans.len() > 1 && all.rows >= all.spans.len() + MIN_REPEATS && all.are_one_to_one();
    let rescales = is_numeric && all.spans.len() >= MIN_ORDERED_BINS && all.are_in_order();
    2 * all.rows > target.rows() && (renames || rescales)
}

/// The target's lowest and highest value at each code that occurs, in the codes' order.
struct Spans {
    spans: Vec<[f64; 2]>,
    rows: usize,
}

impl Spans {
    fn of(cells: &[u8], target: &Target) -> Self {
        let codes = cells.iter().fold(0, |highest, &code| code.max(highest)) as usize + 1;
        let (mut spans, mut rows) = (vec![[f64::INFINITY, f64::NEG_INFINITY]; codes], 0);
        for (row, &code) in cells.iter().enumerate().filter(|&(_, &code)| code != Codes::MISSING) {
            let value = target_number(target, row);
            let [low, high] = &mut spans[usize::from(code)];
            (*low, *high, rows) = (low.min(value), high.max(value), rows + 1);
        }
        spans.retain(|[low, high]| low <= high);
        Self { spans, rows }
    }

    fn are_one_to_one(&self) -> bool {
        self.spans.iter().all(|[low, high]| low == high) && {
            let mut values: Vec<f64> = self.spans.iter().map(|span| span[0]).collect();
            values.sort_by(f64::total_cmp);
            values.is_sorted_by(|a, b| a < b)
        }
    }

    /// Neighbours may touch, as when the target is a rounded copy.
    fn are_in_order(&self) -> bool {
        self.spans.is_sorted_by(|a, b| a[1] <= b[0]) || self.spans.is_sorted_by(|a, b| a[0] >= b[1])
    }
}
