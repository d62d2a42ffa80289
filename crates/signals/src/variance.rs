//! From a contrast that is orthogonal to a model, to the evidence that the outcome follows it.
//!
//! The model's own variance is wrong where the spread changes, and a sandwich's where a few rows decide. So independent
//! rows get the lower score of the two. Groups get the sandwich, with as many degrees of freedom as they really give.
//! In a series, the variance grows by the memory that the errors and the contrast share.

use shadowsel_scan::dependence::{Grouping, Memory, standardised};
use shadowsel_scan::tails::{ChiSquare, shrunk_square};
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::algebra::dot;
use crate::fit::Fit;
use crate::outcome::{Moments, Outcome};
use crate::rows::Rows;

/// A row or group that holds nearly all that is known of an effect leaves next to no residual by which to judge it.
const MOST_LEVERAGE: f64 = 0.99;
/// Errors whose memory is less clear than this are taken as white.
const MEMORY_LEVEL: f64 = 0.01;
/// The standard errors from which errors are taken to cluster.
const CLUSTERED_FROM: f64 = 1.5;

/// What a fit's residuals say of their own size.
#[derive(Debug, Clone)]
pub(crate) struct Spread {
    /// The rows, less the coefficients and strata.
    freedom: f64,
    /// What the whitened residuals' variance is, for a row of weight 1.
    dispersion: f64,
    /// Of numbers, the residuals' skewness.
    skewness: Option<f64>,
    /// For each kind of group, the share of them that the fit has not used up.
    retained: Vec<f64>,
}

impl Spread {
    pub fn of(fit: &Fit, outcome: &Outcome, rows: &Rows) -> Self {
        let count = rows.count() as f64;
        let freedom = (count - (fit.cholesky.rank() + rows.strata.count()) as f64).max(0.0);
        let squares = dot(&fit.residuals, &fit.residuals);
        let cubes = || fit.residuals.iter().map(|it| it.powi(3)).sum::<f64>();
        let retained = |(grouping, _): &(Grouping, bool)| {
            let sizes = grouping.sums(fit.roots.iter().map(|root| root * root));
            let between = |vector: &Vec<f64>| {
                let sums = grouping.sums(vector.iter().zip(&fit.roots).map(|(value, root)| value * root));
                let squares =
                    sums.iter().zip(&sizes).filter(|it| *it.1 > 0.0).map(|(sum, size)| sum * sum / size);
                squares.sum::<f64>() / dot(vector, vector).max(f64::MIN_POSITIVE)
            };
            let lie_in_strata = grouping.cells_with(&rows.strata) == grouping.count();
            let strata =
                if lie_in_strata && rows.strata.count() < grouping.count() { rows.strata.count() } else { 1 };
            1.0 - (fit.vectors.iter().map(between).sum::<f64>() + strata as f64) / grouping.count() as f64
        };
        Self {
            freedom,
            dispersion: if outcome.is_linear() { squares / freedom } else { 1.0 },
            skewness: outcome.is_linear().then(|| cubes() / count / (squares / count).powf(1.5)),
            retained: rows.groupings.iter().map(retained).collect(),
        }
    }

    /// −ln p by the model alone, for a contrast that takes `gain` from the residuals' squares.
    pub fn plain_score(&self, gain: f64, degrees: usize) -> f64 {
        self.score(gain / self.dispersion, degrees)
    }

    fn score(&self, statistic: f64, degrees: usize) -> f64 {
        /// Residuals below this are rounding errors of an exact fit.
        const EXACT: f64 = 1e-18;
        let freedom = self.freedom - degrees as f64 / 2.0 - 1.0;
        if !statistic.is_finite() || self.freedom < degrees as f64 + 3.0 || self.dispersion < EXACT {
            return 0.0;
        }
        // An estimated dispersion makes it an F test, which this likelihood ratio is very near.
        let ratio = -freedom * (-(statistic / self.freedom).min(1.0 - 1e-12)).ln_1p();
        ChiSquare::new(degrees).score(if self.skewness.is_some() { ratio } else { statistic })
    }

    /// −ln p under the rows' design. `effect` is the part of the residuals that the contrast fits.
    pub fn robust_score(&self, (fit, rows): (&Fit, &Rows), effect: &[f64], degrees: usize) -> f64 {
        let gain = dot(effect, effect);
        let shares = || effect.iter().map(|value| value * value / gain);
        let parts = || effect.iter().zip(&fit.residuals).map(|(effect, residual)| effect * residual);
        // A real effect is in every part, and is no noise. What taking it out costs is given back, as in CR2.
        let squared =
            |(part, share): (f64, f64)| (part - gain * share).powi(2) / (1.0 - share.min(MOST_LEVERAGE));
        let of_rows = parts().zip(shares()).map(squared).sum::<f64>() * rows.count() as f64 / self.freedom;
        let of_model = self.dispersion * gain * shares().zip(&rows.weights).map(|(a, b)| a * b).sum::<f64>();
        let variance = of_model.max(of_rows);
        let third = |((value, root), (moments, weight)): ((&f64, &f64), (&Moments, &f64))| {
            let third = self.skewness.map_or(moments.third, |skewness| skewness * self.dispersion.powf(1.5));
            (value / root * weight).powi(3) * third
        };
        let skewness =
            effect.iter().zip(&fit.roots).zip(fit.moments.iter().zip(&rows.weights)).map(third).sum::<f64>()
                / of_model.powf(1.5);
        let statistic = |variance: f64| shrunk_square(gain / variance.sqrt(), skewness);

        let of_groups = |((grouping, is_doubtful), retained): (&(Grouping, bool), &f64)| {
            let errors = || {
                standardised(
                    fit.residuals.iter().zip(effect).map(|(residual, effect)| residual - effect).collect(),
                )
            };
            if *is_doubtful && grouping.roughness(&errors()).z < CLUSTERED_FROM {
                return self.score(statistic(variance), degrees);
            }
            let shares = grouping.sums(shares());
            let of_groups: f64 =
                grouping.sums(parts()).into_iter().zip(shares.iter().copied()).map(squared).sum();
            let of_groups = of_groups / retained.min(self.freedom / rows.count() as f64);
            // Satterthwaite's count of the groups that the variance really rests on.
            f_score(statistic(of_groups), degrees, retained / dot(&shares, &shares) - 1.0)
        };
        let scores = rows.groupings.iter().zip(&self.retained).map(of_groups);
        let score = scores.reduce(f64::min).unwrap_or_else(|| self.score(statistic(variance), degrees));

        let of_series = |order: &Vec<usize>| {
            let in_order =
                |value: &dyn Fn(usize) -> f64| standardised(order.iter().map(|&row| value(row)).collect());
            let memory = Memory::of(&in_order(&|row| fit.residuals[row] - effect[row]));
            let inflation =
                memory.filter(|it| it.p_value() < MEMORY_LEVEL)?.inflation(&in_order(&|row| effect[row]))?;
            // The few slow waves of a trend or a random walk say little of their own size.
            Some(f_score(
                statistic(variance.max(of_model * inflation)),
                degrees,
                self.freedom / inflation / 2.0,
            ))
        };
        rows.orders.iter().filter_map(of_series).fold(score, f64::min)
    }
}

/// −ln p of a chi-square statistic whose variance was estimated with so much freedom.
fn f_score(statistic: f64, degrees: usize, freedom: f64) -> f64 {
    let distribution = FisherSnedecor::new(degrees as f64, freedom).ok().filter(|_| statistic >= 0.0);
    distribution.map_or(0.0, |it| -it.sf(statistic.min(1e100) / degrees as f64).max(f64::MIN_POSITIVE).ln())
}
