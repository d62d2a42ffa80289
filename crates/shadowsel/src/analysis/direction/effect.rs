//! The target where a column is low and where it is high, with no model in between.

use rayon::prelude::*;
use shadowsel_core::Codes;
use shadowsel_report::{Direction, EffectSize, Through};

use super::trend::Trend;
use crate::dataset::{Observations, Response};

/// A figure on fewer rows would mean little, and might give one away.
const FEWEST_ROWS: f64 = 5.0;
const ROWS_AT_ONCE: usize = 1 << 15;

/// Each row's part in a ratio: a mean, the share of a class, or the events in a unit of time.
pub(super) struct Measure(Vec<[f64; 2]>);

/// The sums of some rows' parts, and their number.
#[derive(Clone, Copy, Default)]
struct Sums([f64; 3]);

impl Sums {
    fn of<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        parts.into_iter().fold(Self::default(), |sum, part| Self([0, 1, 2].map(|it| sum.0[it] + part.0[it])))
    }

    fn rows(self) -> f64 {
        self.0[2]
    }

    fn ratio(self) -> Option<f64> {
        Some(self.0[0] / self.0[1]).filter(|ratio| ratio.is_finite() && self.rows() >= FEWEST_ROWS)
    }
}

impl Measure {
    /// Classes without a `class` must have an order.
    pub fn new(Observations { response, weights, design }: &Observations, class: Option<usize>) -> Self {
        let target = response.columns();
        let times_at_risk = response.events().map(|events| times_at_risk(&**response, events));
        let parts = |row: usize| match (response.events().zip(times_at_risk.as_ref()), target.labels()) {
            (Some((events, times)), _) => [events[row].into(), times[row]],
            (_, None) => [target.value(row, 0), 1.0],
            (_, Some(labels)) => match (class, response.grades()) {
                (None, Some(grades)) => [grades[labels[row] as usize], 1.0],
                _ => [f64::from(class == Some(labels[row] as usize)), 1.0],
            },
        };
        let weighted = |row: usize| parts(row).map(|part| part * weights.as_ref().map_or(1.0, |it| it[row]));
        Self((0..design.rows()).into_par_iter().with_min_len(ROWS_AT_ONCE).map(weighted).collect())
    }

    /// The squared distances from the mean, whose effect is one on the variance.
    pub fn of_squares(&self) -> Self {
        let [sum, weight] = [0, 1].map(|part| self.0.iter().map(|parts| parts[part]).sum::<f64>());
        Self(
            self.0
                .iter()
                .map(|&[above, below]| [below * (above / below - sum / weight).powi(2), below])
                .collect(),
        )
    }

    pub fn effect(&self, codes: &Codes, trend: &Trend, through: Option<Through>) -> Option<EffectSize> {
        let of_part = |(codes, parts): (&[u8], &[[f64; 2]])| {
            let mut by_code = [Sums::default(); 256];
            for (&code, [above, below]) in codes.iter().zip(parts) {
                let Sums(sums) = &mut by_code[usize::from(code)];
                *sums = [sums[0] + above, sums[1] + below, sums[2] + 1.0];
            }
            by_code
        };
        let cells = codes.to_dense();
        let parts: Vec<_> =
            cells.par_chunks(ROWS_AT_ONCE).zip(self.0.par_chunks(ROWS_AT_ONCE)).map(of_part).collect();
        let mut by_code: [Sums; 256] =
            std::array::from_fn(|code| Sums::of(parts.iter().map(|part| &part[code])));
        let missing = std::mem::take(&mut by_code[usize::from(Codes::MISSING)]);
        let mut parts: Vec<Sums> = by_code.into_iter().filter(|sums| sums.rows() > 0.0).collect();
        let [low, middle, high] = match trend.level {
            _ if through == Some(Through::Missing) => [Sums::of(&parts), Sums::default(), Sums::of(&parts)],
            Some(level) => {
                let at_level = std::mem::take(&mut by_code[usize::from(level)]);
                [Sums::of(&by_code), Sums::default(), at_level]
            }
            None if codes.is_categorical() => {
                // With no level to name, the levels go in the order of their own figures.
                parts.retain(|sums| sums.ratio().is_some());
                parts.sort_by(|a, b| a.ratio().partial_cmp(&b.ratio()).expect("they are finite"));
                thirds(&parts)?
            }
            None => thirds(&parts)?,
        };
        let mut effect = EffectSize::default();
        (effect.low, effect.high) = (low.ratio()?, high.ratio()?);
        effect.middle = middle.ratio().filter(|_| trend.direction == Direction::Neither);
        effect.missing = missing.ratio().filter(|_| through.is_some_and(|it| it != Through::Values));
        Some(effect)
    }
}

/// With late entry, rows are at risk at different times, such as ages. Their time is then weighted by the hazard of
/// those times, which is the indirect standardisation of epidemiology.
fn times_at_risk(response: &dyn Response, events: &[bool]) -> Vec<f64> {
    let ends = (0..events.len()).map(|row| response.columns().value(row, 0));
    let Some(entries) = response.entries() else { return ends.collect() };
    let expected = Vec::from_iter(response.event_counts().into_iter().map(|[_, expected]| expected));
    let time_an_event =
        ends.zip(entries).map(|(end, entry)| end - entry).sum::<f64>() / expected.iter().sum::<f64>();
    expected.iter().map(|expected| expected * time_an_event).collect()
}

/// The parts at each end that come nearest to a third of the rows, and those between them.
fn thirds(parts: &[Sums]) -> Option<[Sums; 3]> {
    let third = Sums::of(parts).rows() / 3.0;
    let nearest = |parts: &mut dyn Iterator<Item = &Sums>| {
        let totals = parts.scan(0.0, |total, part| {
            *total += part.rows();
            Some(*total)
        });
        let enough = (1..).zip(totals).filter(|&(_, total)| total >= FEWEST_ROWS);
        enough.min_by(|a, b| (a.1 - third).abs().total_cmp(&(b.1 - third).abs())).map(|it| it.0)
    };
    let last_possible = (0..parts.len()).rfind(|&first| Sums::of(&parts[first..]).rows() >= FEWEST_ROWS)?;
    let low: usize = nearest(&mut parts[..last_possible].iter())?;
    let high = parts.len() - nearest(&mut parts[low..].iter().rev())?;
    Some([&parts[..low], &parts[low..high], &parts[high..]].map(Sums::of))
}
