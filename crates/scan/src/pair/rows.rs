use shadowsel_core::Random;

use crate::Response;

/// A few very heavy rows must not thin out all the rest, so this share of the rows is always kept.
const ALWAYS_KEPT: f64 = 0.1;

/// Couples of rows in a random order: one from the lower side of the target, and then one of the same cell of the design
/// from the upper.
///
/// Then every row adds +1 or −1 to a sum, whose variance no strong column can change. Bits cannot carry weights, so
/// a row's weight becomes its chance to be drawn.
pub(super) fn balanced(response: &Response, most: Option<usize>, seed: u64) -> Vec<u32> {
    let mut random = Random::new(seed);
    let full_weight = response.relative_weights.clone().map(|mut weights| {
        let rank = (ALWAYS_KEPT * weights.len() as f64) as usize;
        *weights.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1
    });
    let weights = response.relative_weights.as_ref().zip(full_weight);
    let cell_of = response.design.cells().unwrap_or_else(|| vec![0; response.rows()]);
    let mut cells = vec![[Vec::new(), Vec::new()]; cell_of.iter().max().map_or(0, |last| last + 1)];
    for (row, (&cell, &side)) in cell_of.iter().zip(&response.sides).enumerate() {
        if weights.is_none_or(|(weights, full)| random.unit() * full < weights[row]) {
            cells[cell][usize::from(side)].push(row as u32);
        }
    }
    let mut couples = Vec::new();
    for [first, second] in &mut cells {
        let count = first.len().min(second.len());
        let (first, second) = (random.choose(first, count), random.choose(second, count));
        couples.extend(first.iter().zip(second).map(|(&first, &mut second)| [first, second]));
    }
    random.choose(&mut couples, most.unwrap_or(usize::MAX) / 2).as_flattened().to_vec()
}
