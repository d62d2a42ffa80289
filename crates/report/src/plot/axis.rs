//! Axes: where a value goes, and which values get a tick.

use crate::number::plain;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    Log,
    /// Logarithmic on both sides of zero, and linear within 10 to this power of it.
    Signed(i32),
}

/// The length of the signed scale's linear part on each side of zero, in decades.
const LINEAR_PART: f64 = 0.75;
/// Smaller scores, relative to the largest, would squeeze the rest; they count as near zero.
const DECADES: i32 = 6;

#[derive(Debug, Clone)]
pub(crate) struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
    /// Where `low` and `high` are drawn.
    pixels: [f64; 2],
}

impl Axis {
    /// A linear axis that covers the finite values.
    pub(crate) fn linear(values: &[f64], pixels: [f64; 2]) -> Self {
        let (low, high) = match extent(values) {
            Some((low, high)) if high / 2.0 - low / 2.0 > (1e-13 * high.abs()).max(1e-300) => (low, high),
            Some((low, high)) if high.abs() > 1e-290 => (low.min(0.0), high.max(0.0)),
            _ => (0.0, 1.0),
        };
        Self { scale: Scale::Linear, low, high, pixels }
    }

    /// A log axis that covers the finite values, zero and negative ones too.
    pub(crate) fn log(values: &[f64], pixels: [f64; 2]) -> Self {
        let linear = Self::linear(values, pixels);
        let mut sizes: Vec<f64> = values.iter().map(|value| value.abs()).collect();
        sizes.retain(|size| (1e-290..=f64::MAX).contains(size));
        sizes.sort_by(f64::total_cmp);
        let Some(&largest) = sizes.last() else { return linear };
        let lowest_power = power(largest) - DECADES;
        if linear.low >= ten_to(lowest_power) {
            return Self { scale: Scale::Log, ..linear };
        }
        let scale = Scale::Signed(power(sizes[sizes.len() / 5]).max(lowest_power));
        Self { scale, low: linear.low.min(0.0), high: linear.high.max(0.0), pixels }
    }

    pub(crate) fn description(&self) -> String {
        match self.scale {
            Scale::Linear => "linear scale".into(),
            Scale::Log => "log scale".into(),
            Scale::Signed(power) => format!("log scale, linear within {} of 0", plain(ten_to(power))),
        }
    }

    pub(crate) fn pixel(&self, value: f64) -> f64 {
        let [low, high, value] = [self.low, self.high, value].map(|value| self.stretched(value));
        let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
        self.pixels[0] + (self.pixels[1] - self.pixels[0]) * if share.is_nan() { 0.0 } else { share }
    }

    fn stretched(&self, value: f64) -> f64 {
        match self.scale {
            // Halved, so that no difference overflows.
            Scale::Linear => value / 2.0,
            Scale::Log => value.log10(),
            Scale::Signed(power) if value.abs() < ten_to(power) => LINEAR_PART * value / ten_to(power),
            Scale::Signed(power) => value.signum() * (LINEAR_PART + value.abs().log10() - f64::from(power)),
        }
    }

    /// Round values at least `gap` pixels apart.
    pub(crate) fn ticks(&self, gap: f64) -> Vec<f64> {
        let top = power(self.low.abs().max(self.high.abs()));
        let powers =
            |multiple: f64, lowest: i32| (lowest..=top).rev().map(move |each| multiple * ten_to(each));
        let candidates: Vec<f64> = match self.scale {
            Scale::Linear => return self.even_ticks(gap),
            Scale::Log if self.high / self.low < 10.0 => self.even_ticks(gap),
            Scale::Log => {
                let has_room = self.pixel(self.low * 2.0) - self.pixel(self.low) >= gap;
                let multiples: &[f64] = if has_room { &[1.0, 2.0, 5.0] } else { &[1.0, 3.0] };
                multiples.iter().flat_map(|&multiple| powers(multiple, power(self.low))).collect()
            }
            Scale::Signed(lowest) => {
                [0.0].into_iter().chain(powers(1.0, lowest).flat_map(|x| [x, -x])).collect()
            }
        };
        let mut ticks: Vec<f64> = Vec::new();
        for value in candidates.into_iter().filter(|value| (self.low..=self.high).contains(value)) {
            if ticks.iter().all(|&tick| (self.pixel(tick) - self.pixel(value)).abs() >= gap) {
                ticks.push(value);
            }
        }
        ticks
    }

    fn even_ticks(&self, gap: f64) -> Vec<f64> {
        let room = ((self.pixels[1] - self.pixels[0]).abs() / gap).max(3.0);
        let least = (self.high / 2.0 - self.low / 2.0) / room * 2.0;
        let steps = [1.0, 2.0, 5.0, 10.0].map(|multiple| multiple * ten_to(power(least)));
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or(least);
        let first = (self.low / step).ceil();
        let ticks = (0..=room as usize).map(|index| (first + index as f64) * step);
        ticks.filter(|&tick| tick <= self.high).collect()
    }
}

fn extent(values: &[f64]) -> Option<(f64, f64)> {
    let finite = values.iter().filter(|value| value.is_finite()).map(|&value| (value, value));
    finite.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

fn power(size: f64) -> i32 {
    size.log10().floor() as i32
}

fn ten_to(power: i32) -> f64 {
    10f64.powi(power)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<String> {
        let mut ticks = axis.ticks(50.0);
        ticks.sort_by(f64::total_cmp);
        ticks.into_iter().map(plain).collect()
    }

    #[test]
    fn decades_are_evenly_spaced() {
        let axis = Axis::log(&[0.001, 1.0], [0.0, 300.0]);
        assert_eq!(
            [0.001, 0.01, 0.1, 1.0].map(|value| axis.pixel(value).round()),
            [0.0, 100.0, 200.0, 300.0]
        );
        assert_eq!(labels(&axis), ["0.001", "0.01", "0.1", "1"]);
    }

    #[test]
    fn zero_and_negative_scores_keep_their_order_on_a_log_axis() {
        let values = [-0.1, -0.01, 0.0, 0.01, 0.5, 10.0];
        let axis = Axis::log(&values, [0.0, 550.0]);
        assert_eq!(values.map(|value| axis.pixel(value).round()), [0.0, 100.0, 175.0, 250.0, 420.0, 550.0]);
        assert_eq!(labels(&axis), ["-0.1", "-0.01", "0", "0.01", "0.1", "1", "10"]);
    }

    #[test]
    fn linear_ticks_are_round() {
        assert_eq!(labels(&Axis::linear(&[-0.13, 0.31], [0.0, 300.0])), ["-0.1", "0", "0.1", "0.2", "0.3"]);
    }
}
