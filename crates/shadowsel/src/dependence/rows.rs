//! A table as the examination sees it, and the scans run again under another design.

use rayon::prelude::*;
use shadowsel_core::sparse::Sparse;
use shadowsel_core::{Codes, derive_seed};
use shadowsel_resample::{Design, DesignError};
use shadowsel_scan::dependence::{
    Contrast, Grouping, Memory, column_contrasts, deflated, less_effects, rank_scores, standardised,
    strongest,
};

use crate::Error;
use crate::dataset::{BinnedColumn, Observations, Table};
use crate::evidence::{ALL_SCANS, Scanner, model_share};
use crate::options::Plan;
use crate::strata::centred;

/// Of many classes or targets, so many stand for all.
const MOST_SERIES: usize = 6;
/// Keeps these scans' seeds apart from the trials' and the half-samples'.
const STREAM: u64 = u64::MAX - 1;

/// The second test of a feature whose first could have been misled by one kind of dependence.
#[derive(Debug, Clone, Copy)]
pub(super) struct Retest {
    /// From a test that allows for the dependence.
    pub p_value: f64,
    /// How many times too small the variance of the first test was.
    pub inflation: f64,
}

impl Retest {
    /// The better of this test and the first, once that has allowed for its inflation.
    pub fn with_first(self, p_value: f64) -> f64 {
        /// The first test is one more chance for noise.
        const HANDICAP: f64 = 2.0;
        self.p_value.min(HANDICAP * deflated(p_value, self.inflation))
    }
}

/// For each tested feature, the [inflation](Retest::inflation) of its test, unless that is right as it is.
pub(super) type Inflations = Vec<Option<f64>>;

pub(super) struct Rows<'a> {
    pub table: &'a Table,
    plan: &'a Plan,
    /// The numbers of the features that are tested.
    pub features: &'a [u32],
    /// What the strata and covariates leave of each target or class, standardised.
    pub targets: Vec<Vec<f64>>,
    /// The few columns that explain most of each.
    pub strong: Vec<Vec<&'a Codes>>,
    /// What those columns leave of each, where that is less than half. The model and the scan of residuals test
    /// columns against that, so its dependence misleads too, however little of it shows in the target.
    errors: Vec<Vec<f64>>,
    /// The subjects, once they are declared or found. Every later test keeps their rows together.
    pub subjects: Option<Grouping>,
}

impl<'a> Rows<'a> {
    pub fn new(table: &'a Table, plan: &'a Plan, features: &'a [u32]) -> Self {
        let design = table.design();
        let units = || (0..table.rows() as u32).map(|row| design.unit_of(row) as u32).collect();
        let subjects = design.has_clusters().then(|| Grouping::new(units()));
        let (targets, columns) =
            (target_series(table), Vec::from_iter(table.columns().map(BinnedColumn::modelled)));
        let strong = Vec::from_iter(targets.iter().map(|target| strongest(&columns, target)));
        let errors = targets.iter().zip(&strong).map(|(target, strong)| less_effects(strong, target.clone()));
        let is_small = |errors: &Vec<f64>| {
            (1e-6..0.5).contains(&(errors.iter().map(|it| it * it).sum::<f64>() / errors.len() as f64))
        };
        let errors = errors.filter(is_small).map(standardised).collect();
        Self { table, plan, features, targets, strong, errors, subjects }
    }

    /// All that some evidence tests columns against.
    pub fn targets_and_errors(&self) -> impl Iterator<Item = &Vec<f64>> {
        self.targets.iter().chain(&self.errors)
    }

    /// Does something with the contrasts of each column of each feature that is `wanted`. The results are by feature.
    pub fn by_column<T: Send>(
        &self,
        wanted: impl Fn(usize) -> bool + Sync,
        work: impl Fn(Vec<Contrast>) -> T + Sync,
    ) -> Vec<Vec<T>> {
        let strata = self.table.design().strata();
        let of_column = |column: &BinnedColumn| {
            let mut contrasts = column_contrasts(column.modelled());
            if let Some(strata) = &strata {
                contrasts
                    .iter_mut()
                    .for_each(|it| *it = it.map(|values| centred(values.to_vec(), None, strata)));
            }
            work(contrasts)
        };
        let of_feature = |(index, &feature): (usize, &u32)| {
            let columns = &self.table.tested[self.table.features[feature as usize].columns.clone()];
            columns.iter().filter(|_| wanted(index)).map(of_column).collect()
        };
        self.features.par_iter().enumerate().map(of_feature).collect()
    }

    /// For each feature, the highest inflation of any contrast of any of its columns.
    pub fn inflations(&self, inflation: impl Fn(&[f64]) -> Option<f64> + Sync) -> Inflations {
        let of_column = |contrasts: Vec<Contrast>| highest(contrasts.iter().map(|it| inflation(&it.values)));
        self.by_column(|feature| self.could_pass(feature), of_column).into_iter().map(highest).collect()
    }

    /// A table may have far more sparse columns than could each be spread out over the rows. Most show at a glance that
    /// they are unrelated to the targets.
    fn could_pass(&self, feature: usize) -> bool {
        const FAINT: f64 = 2.0;
        let is_related = |sparse: &Sparse, target: &Vec<f64>| {
            let sum: f64 = sparse.exceptions().iter().map(|&(row, _)| target[row as usize]).sum();
            sum.abs() > FAINT * (sparse.exceptions().len() as f64).sqrt()
        };
        let columns =
            &self.table.tested[self.table.features[self.features[feature] as usize].columns.clone()];
        let mut sparse = columns.iter().map(|column| column.codes.sparse());
        sparse.any(|it| {
            it.is_none_or(|sparse| self.targets_and_errors().any(|target| is_related(sparse, target)))
        })
    }

    /// The inflation that these groups give a contrast, against any target.
    pub fn inflation_by(&self, grouping: &Grouping, values: &[f64]) -> Option<f64> {
        highest(self.targets_and_errors().map(|target| grouping.inflation(values, target)))
    }

    /// Leaves as it is the test of the column that defines a structure. It cannot be held to its own levels.
    pub fn exempt(&self, column: &BinnedColumn, inflations: &mut Inflations) {
        let names = self.features.iter().map(|&feature| &self.table.features[feature as usize].name);
        inflations
            .iter_mut()
            .zip(names)
            .filter(|(_, name)| **name == column.name)
            .for_each(|(it, _)| *it = None);
    }

    /// Each feature's p-value from all scans, under a change to the design.
    pub fn scanned(
        &self,
        redesign: impl Fn(Design) -> Result<Design, DesignError>,
    ) -> Result<Vec<f64>, Error> {
        let redesigned = |given: &Observations| {
            Ok(Observations { design: redesign(given.design.clone())?, ..given.clone() })
        };
        let outcomes = self.table.outcomes.iter().map(|outcome| redesigned(&outcome.observations));
        let outcomes: Vec<Observations> = outcomes.collect::<Result<_, Error>>()?;
        let tested = (self.features, derive_seed(self.plan.rule.seed(), STREAM));
        let codes_of = |number| &self.table.column(number).codes;
        let scanner = Scanner::new(tested, (self.table, self.plan), outcomes.iter().collect(), codes_of)?;
        let mut least = vec![1.0_f64; self.features.len()];
        for evidence in scanner.gather(ALL_SCANS)? {
            // No model takes part, so the scans divide the whole error rate.
            let p_values = evidence.weighted_p_values().map(|p_value| p_value * (1.0 - model_share()));
            least.iter_mut().zip(p_values).for_each(|(least, p_value)| *least = least.min(p_value));
        }
        Ok(least)
    }
}

/// Each row's weighted part in a test of a trend: for each target, or for each class.
pub(super) fn target_series(table: &Table) -> Vec<Vec<f64>> {
    let of_outcome = |observations: &Observations| {
        let (target, strata) = (observations.plain(), observations.strata());
        let is_ranked =
            observations.response.classes().is_empty() && observations.response.events().is_none();
        (0..target.columns.outputs()).map(move |output| {
            let values = if is_ranked { rank_scores(&target.values(output)) } else { target.values(output) };
            let mut values = centred(values, target.weights.as_deref(), &strata);
            values
                .iter_mut()
                .zip(target.weights.iter().flatten())
                .for_each(|(value, weight)| *value *= weight);
            standardised(values)
        })
    };
    table.outcomes.iter().flat_map(|outcome| of_outcome(&outcome.observations)).take(MOST_SERIES).collect()
}

/// The second tests of the features whose first is inflated. It is empty, and nothing is run, if none is.
pub(super) fn retests(
    inflations: &Inflations,
    p_values: impl FnOnce() -> Result<Vec<f64>, Error>,
) -> Result<Vec<Option<Retest>>, Error> {
    let p_values = if inflations.iter().any(Option::is_some) { p_values()? } else { Vec::new() };
    let retest =
        |(p_value, inflation): (f64, &Option<f64>)| inflation.map(|inflation| Retest { p_value, inflation });
    Ok(p_values.into_iter().zip(inflations).map(retest).collect())
}

pub(super) fn highest(inflations: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    inflations.into_iter().flatten().reduce(f64::max)
}

/// White noise is taken to have memory this often.
pub(super) const MEMORY_LEVEL: f64 = 0.01;

pub(super) fn has_memory(series: &[f64]) -> bool {
    Memory::of(series).is_some_and(|memory| memory.p_value() < MEMORY_LEVEL)
}
