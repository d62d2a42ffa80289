//! Where each bin stands along a dependence chart, and the labels under them.

use jiff::Timestamp;

use crate::markup::{MUTED_MIDDLE, label, label_width};
use crate::number::{count, figure, plain};
use crate::plot::axis::Axis;
use crate::text::{shortened, shortened_apart};
use crate::{BinValues, Effect};

const MOST_LEVELS: usize = 16;
/// The room that a level or the missing values take beside a curve.
const SLOT: f64 = 46.0;

/// Bins as pairs of their number and their pixel.
#[derive(Default)]
pub(super) struct Places {
    /// Numbers and times, which a curve joins.
    pub(super) joined: Vec<(usize, f64)>,
    /// Levels and missing values, which stand alone.
    pub(super) apart: Vec<(usize, f64)>,
    pub(super) labels: String,
    /// The height that the labels take.
    pub(super) depth: f64,
    pub(super) remarks: Vec<String>,
}

impl Places {
    pub(super) fn new(effect: &Effect, [left, right]: [f64; 2], bottom: f64) -> Self {
        let bins = &effect.bins;
        let mut places = Self { depth: 22.0, ..Self::default() };
        let (mut numbers, mut named) = (Vec::new(), Vec::new());
        for (index, bin) in bins.iter().enumerate().filter(|(_, bin)| bin.rows > 0) {
            match &bin.values {
                BinValues::Number(value) | BinValues::Time(value) => numbers.push((index, *value)),
                BinValues::Level(name) => named.push((index, name.as_str())),
                BinValues::Missing => named.push((index, "(missing)")),
            }
        }
        numbers.retain(|(_, value)| value.is_finite());
        let is_level = |index: usize| bins[index].values != BinValues::Missing && !bins[index].is_pooled;
        let levels = effect.levels.unwrap_or_else(|| named.iter().filter(|it| is_level(it.0)).count());
        let others = named.iter().filter(|it| !is_level(it.0)).count();
        named.sort_by_key(|&(index, _)| (is_level(index), std::cmp::Reverse(bins[index].rows)));
        named.truncate(others + MOST_LEVELS);
        named.sort();
        if named.len() - others < levels {
            places.remarks.push(match named.len() - others {
                0 => format!("None of its {} levels has enough rows to stand alone.", count(levels)),
                shown => format!("The {shown} commonest of {} levels.", count(levels)),
            });
        }
        let labels = shortened_apart(&Vec::from_iter(named.iter().map(|it| it.1)), 16);
        let in_full = named.iter().zip(&labels).filter(|(it, label)| shortened(it.1, 120) != **label);
        places.remarks.extend(in_full.map(|(it, label)| format!("{label} is {}", shortened(it.1, 120))));
        let named: Vec<(usize, String)> = named.iter().map(|it| it.0).zip(labels).collect();
        let width = right - left;
        let split = right
            - if numbers.is_empty() { width } else { (1.3 * SLOT * named.len() as f64).min(width / 2.0) };
        let is_time = bins.iter().any(|bin| matches!(bin.values, BinValues::Time(_)));
        places.join(&numbers, is_time, [left + 10.0, split - 12.0], bottom + 16.0);
        places.set_apart(&named, [split, right], bottom + 16.0);
        places
    }

    fn join(&mut self, numbers: &[(usize, f64)], is_time: bool, pixels: [f64; 2], y: f64) {
        let values: Vec<f64> = numbers.iter().map(|&(_, value)| value).collect();
        let Some(last) = values.len().checked_sub(1) else { return };
        let axis = Axis::linear(&values, pixels);
        // On a true scale, a long tail would squeeze most of the bins into a corner.
        let is_crowded =
            axis.pixel(values[last * 3 / 4]) - axis.pixel(values[last / 4]) < 0.12 * (pixels[1] - pixels[0]);
        let is_even = is_crowded || last < 3;
        let even =
            |place: usize| pixels[0] + (pixels[1] - pixels[0]) * (place as f64 + 0.5) / values.len() as f64;
        let pixel = |place: usize| if is_even { even(place) } else { axis.pixel(values[place]) };
        self.joined = numbers.iter().enumerate().map(|(place, &(index, _))| (index, pixel(place))).collect();
        if is_even && last >= 3 {
            self.remarks.push("Bins are evenly spaced, not to scale.".into());
        }

        let text = |value: f64| {
            if is_time { date(value, [values[0], values[last]]) } else { rounded(value, &values) }
        };
        let ticks: Vec<(f64, String)> = match is_even || is_time {
            true => (0..=last).map(|place| (pixel(place), text(values[place]))).collect(),
            false => {
                let is_whole = values.iter().all(|value| value.fract() == 0.0);
                let ticks = axis.ticks(44.0).into_iter().filter(|tick| !is_whole || tick.fract() == 0.0);
                ticks.map(|tick| (axis.pixel(tick), plain(tick))).collect()
            }
        };
        let mut free_from = f64::MIN;
        for (x, text) in ticks {
            let half = label_width(&text) / 2.0;
            if x - half >= free_from && x + half <= pixels[1] + 16.0 {
                self.labels += &label([x, y], MUTED_MIDDLE, &text);
                free_from = x + half + 12.0;
            }
        }
    }

    fn set_apart(&mut self, named: &[(usize, String)], [left, right]: [f64; 2], y: f64) {
        let slot = (right - left) / named.len() as f64;
        let widest = named.iter().map(|(_, name)| label_width(name)).fold(0.0, f64::max);
        for (place, (index, name)) in named.iter().enumerate() {
            let x = left + (place as f64 + 0.5) * slot;
            self.apart.push((*index, x));
            if widest <= slot {
                self.labels += &label([x, y], MUTED_MIDDLE, name);
            } else {
                let slanted =
                    format!(r#"class="muted" text-anchor="end" transform="rotate(-50 {x:.1} {y:.1})""#);
                self.labels += &label([x + 6.0, y], &slanted, name);
                self.depth = 22.0 + 0.75 * widest;
            }
        }
    }
}

/// The value with just enough digits to tell all the values apart.
fn rounded(value: f64, values: &[f64]) -> String {
    let differ =
        |digits: &usize| values.windows(2).all(|pair| figure(pair[0], *digits) != figure(pair[1], *digits));
    let text = figure(value, (2..10).find(differ).unwrap_or(10));
    text.parse().ok().filter(|short: &f64| short.is_finite()).map_or(text, plain)
}

/// A time, to the minute where all times lie within a few days. Times of day alone fall on the first day of 1970.
fn date(seconds: f64, [first, last]: [f64; 2]) -> String {
    const DAY: f64 = 86_400.0;
    let pattern = match last - first {
        _ if first >= 0.0 && last < DAY => "%H:%M",
        span if span < 5.0 * DAY && (first % DAY != 0.0 || last % DAY != 0.0) => "%Y-%m-%d %H:%M",
        _ => "%Y-%m-%d",
    };
    Timestamp::from_second(seconds as i64).map_or(plain(seconds), |time| time.strftime(pattern).to_string())
}
