//! A bounded part of a long table, in which shuffles still have something to exchange.

use shadowsel_core::derive_seed;

use crate::{Design, Draw};

/// Among fewer groups or blocks, a shuffle leaves a noticeable share of them where they were.
const FEWEST_UNITS: f64 = 64.0;
/// A shuffle moves values only within a stratum, so each stratum needs several units.
const FEWEST_UNITS_A_STRATUM: f64 = 8.0;
/// Whole units of unequal size meet a count only on average. Past this many times the count, they are thinned.
const MOST_OVERSHOOT: usize = 2;

impl Design {
    /// About `rows` distinct rows, ascending, on which to compare columns with their shuffles. If
    /// `balanced`, classes share them as [`Draw::balanced`] describes.
    ///
    /// Usually these are whole units. But a few large groups are all kept and thinned, and small
    /// strata, such as matched pairs, are drawn whole.
    pub fn pool(&self, rows: usize, balanced: bool, seed: u64) -> Vec<u32> {
        let draw = |design: &Design, count: f64, seed: u64| {
            let draw = Draw::without_replacement(count.round() as usize);
            design.bag(if balanced { draw.balanced() } else { draw }, seed).rows().to_vec()
        };
        let among = |kept: &[u32], chosen: Vec<u32>| -> Vec<u32> {
            chosen.into_iter().map(|index| kept[index as usize]).collect()
        };

        // The share of the rows is the product of three: of the strata, of their units, and of those units' rows.
        let (all_rows, units) = (self.rows as f64, self.units() as f64);
        let share = rows as f64 / all_rows;
        let fewest_units = if self.clusters.is_some() { FEWEST_UNITS } else { FEWEST_UNITS.min(rows as f64) };
        let units_in_strata = self.strata.as_ref().map_or(0.0, |it| it.len() as f64 * FEWEST_UNITS_A_STRATUM);
        let unit_share = share.max(fewest_units.max(units_in_strata) / units).min(1.0);
        let stratum_share = (share / unit_share).max(fewest_units / (units * unit_share)).min(1.0);

        let whole_units = if self.strata.is_some() && unit_share > share && stratum_share < 1.0 {
            let kept = draw(&self.strata_as_groups(), all_rows * stratum_share, derive_seed(seed, 1));
            among(&kept, draw(&self.subset(&kept), kept.len() as f64 * unit_share, seed))
        } else {
            draw(self, all_rows * unit_share, seed)
        };
        if whole_units.len() <= MOST_OVERSHOOT * rows {
            return whole_units;
        }
        // Thinning must leave each unit a row or two, however few rows were asked for.
        let thinned = self.subset(&whole_units);
        let count = (rows as f64).max(MOST_OVERSHOOT as f64 * fewest_units.min(thinned.units() as f64));
        among(&whole_units, draw(&thinned.ungrouped(), count, derive_seed(seed, 2)))
    }
}
