//! A second test of a column, which assumes only that clusters are independent of each other.
//!
//! With the column and the target both reduced to their residuals, the statistic is a sum of one product for each
//! cluster, and those products show how much it varies: the cluster-robust, or sandwich, variance. That holds whatever
//! goes on within clusters, and an error in the covariates' model does harm only if the column's has one too. It fails
//! where the products are few and skewed, as when a rare flag meets a rare class. The [working model](crate::working_model)
//! is sound there, so a column gets the lower of the two scores.

use shadowsel_core::{Random, derive_seed};
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::tails::ChiSquare;
use crate::working_model::{View, WorkingModel, cluster_sums};

/// A cluster that holds nearly all that is known of an effect leaves next to no residual by which to judge it.
const MOST_LEVERAGE: f64 = 0.99;
/// With this many clusters for each coefficient, fitting those takes nothing noticeable from the variance.
const CLUSTERS_TO_SPARE: usize = 100;
/// The random signs by which the loss is measured otherwise.
const FLIPS: usize = 8;

impl WorkingModel {
    /// −ln p for an effect with so many degrees of freedom. `effects` holds, for each output, each row's fitted effect
    /// up to a common factor, with what the strata and covariates explain of it taken out.
    pub fn robust_score(&self, effects: &[Vec<f64>], degrees: usize, view: View) -> f64 {
        let (design, weights) = (&self.design, self.projection.weights());
        let [mut products, mut information] = [(); 2].map(|()| vec![0.0; design.units()]);
        let mut strongest = (0.0, Vec::new());
        for (effect, residuals) in effects.iter().zip(&self.residuals) {
            let (contrast, mut size) = (self.contrast(effect, view), 0.0);
            for (row, contrast) in contrast.iter().enumerate() {
                let cluster = design.unit_of(row as u32);
                products[cluster] += contrast * residuals[row];
                information[cluster] += contrast * weights[row] * effect[row];
                size += contrast * contrast;
            }
            if size > strongest.0 {
                strongest = (size, contrast);
            }
        }
        let (total, all_information) = (products.iter().sum::<f64>(), information.iter().sum::<f64>());
        if all_information <= 0.0 || degrees == 0 {
            return 0.0;
        }

        // A real effect is in every product, and is no noise. What taking it out costs is given back, as in CR2.
        let squared_residual = |(product, information): (&f64, &f64)| {
            let leverage = information / all_information;
            (product - total * leverage).powi(2) / (1.0 - leverage.clamp(0.0, MOST_LEVERAGE))
        };
        let variances = self.variances(&strongest.1);
        let retained = self.retained_share(&strongest.1, variances.iter().sum());
        let variance = products.iter().zip(&information).map(squared_residual).sum::<f64>() / retained;
        // Products that agree to the last digit would give infinity.
        let statistic = (total * total / variance.max(f64::MIN_POSITIVE)).min(1e100);
        if !design.has_clusters() {
            // The working model has the spread of single rows nearly right, so this need only correct it.
            return ChiSquare::new(degrees).score(statistic);
        }
        // Satterthwaite's count of the clusters that the variance really rests on. If the covariates and the effect use
        // them all up, the products agree for that reason alone, and there is no test.
        let squares: f64 = variances.iter().map(|variance| variance * variance).sum();
        let clusters = variances.iter().sum::<f64>().powi(2) / squares;
        let distribution = FisherSnedecor::new(degrees as f64, clusters * retained - 1.0);
        distribution.map_or(0.0, |it| -it.sf(statistic / degrees as f64).ln())
    }

    /// How much each cluster's product with this contrast would vary under the working model.
    fn variances(&self, contrast: &[f64]) -> Vec<f64> {
        let weighted =
            || contrast.iter().zip(self.projection.weights()).map(|(value, weight)| value * weight);
        let squares = cluster_sums(&self.design, weighted().map(|value| value * value));
        let variance =
            |(sum, squares): (f64, f64)| self.correlation * sum * sum + (1.0 - self.correlation) * squares;
        cluster_sums(&self.design, weighted()).into_iter().zip(squares).map(variance).collect()
    }

    /// Residuals are smaller than the errors behind them, by half in strata of two rows. This is the share of a
    /// contrast's `variance` that they still show. It is also the share that the contrast keeps when each cluster gets
    /// a random sign and the residuals are taken again, which is quicker to find.
    fn retained_share(&self, contrast: &[f64], variance: f64) -> f64 {
        let (rank, clusters) = (self.projection.rank(), self.design.units());
        if rank * CLUSTERS_TO_SPARE <= clusters {
            return 1.0 - rank as f64 / clusters as f64;
        }
        let mut random = Random::new(derive_seed(0, clusters as u64));
        let signs: Vec<u64> = (0..clusters).map(|_| random.bits()).collect();
        let flipped = |(row, &value): (u32, &f64)| {
            let signs = signs[self.design.unit_of(row)];
            std::array::from_fn(|flip| if signs >> flip & 1 == 1 { value } else { -value })
        };
        let mut flipped: Vec<[f64; FLIPS]> = (0..).zip(contrast).map(flipped).collect();
        self.projection.residualise(&mut flipped);
        let of_flip = |flip: usize| self.variances(&Vec::from_iter(flipped.iter().map(|row| row[flip])));
        ((0..FLIPS).flat_map(of_flip).sum::<f64>() / FLIPS as f64 / variance).clamp(f64::MIN_POSITIVE, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use shadowsel_resample::Design;

    use super::*;

    /// Student's data on two sleeping drugs, for which R's paired `t.test` gives p = 0.002833.
    #[test]
    fn pairs_of_rows_get_students_paired_test() {
        let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
        let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
        let design =
            Design::new(20).unwrap().with_groups(&Vec::from_iter((0..20).map(|row| row % 10))).unwrap();
        let model = WorkingModel::new([[first, second].concat()].into_iter(), None, &design);
        let drug = [[[-1.0; 10], [1.0; 10]].concat()];
        for view in [View::Marginal, View::Mixed] {
            assert!(((-model.robust_score(&drug, 1, view)).exp() - 0.002833).abs() < 1e-6);
        }
    }
}
