//! One trial: draw its rows, shuffle its shadows, fit a model and score the columns.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use ndarray::Array2;
use rayon::prelude::*;
use shadowsel_boruta::{ImportanceSource, Scores, Trial};
use shadowsel_core::{Codes, Fitted, Target, Training, derive_seed};
use shadowsel_importance::ScoredRows;
use shadowsel_resample::{Design, Draw};
use shadowsel_sampling::{IsolationSampler, KMeansSampler, RowSampler, Sample, SamplingError};

use crate::plan::Plan;
use crate::{Data, Error, PresetChoice, SampleChoice, strata};

const HELD_OUT_SHARE: f64 = 0.3;
/// A trial on a long table works on this many times the rows that one tree sees.
const POOL_IN_TREES: usize = 2;
/// If a sampler picks fewer of the held-out rows, all of those are scored.
const FEWEST_HELD_OUT: usize = 30;
const CLUSTERS: usize = 256;

/// What a trial's seeds are for.
enum Purpose {
    Pool,
    HeldOut,
    Fit,
    Sample,
    Metric,
}

/// Scores trials with the built-in learners, on the threads of the current rayon pool. A clone shares its data.
#[derive(Clone)]
pub struct Scorer {
    pub(crate) data: Data,
    pub(crate) plan: Arc<Plan>,
    /// Made on first use, since it looks at every row.
    sampler: Arc<OnceLock<Result<Box<dyn RowSampler + Send + Sync>, SamplingError>>>,
}

/// Some of a table's rows.
struct Rows<'a> {
    columns: Vec<Cow<'a, Codes>>,
    target: Cow<'a, Target>,
    weights: Option<Cow<'a, [f64]>>,
    design: Cow<'a, Design>,
}

impl Rows<'_> {
    /// These rows, unless they all have weight 0.
    fn take(&self, rows: &[u32]) -> Option<Rows<'static>> {
        let weights: Option<Vec<f64>> =
            self.weights.as_ref().map(|all| rows.iter().map(|&row| all[row as usize]).collect());
        if weights.as_ref().is_some_and(|weights| weights.iter().all(|&weight| weight == 0.0)) {
            return None;
        }
        Some(Rows {
            columns: self.columns.par_iter().map(|codes| Cow::Owned(codes.take(rows))).collect(),
            target: Cow::Owned(self.target.take(rows)),
            weights: weights.map(Cow::Owned),
            design: Cow::Owned(self.design.subset(rows)),
        })
    }

    /// These rows with the differences between strata taken out of the target, unless nothing else is in it.
    fn within_strata(mut self) -> Result<Option<Self>, Error> {
        let Some(strata) = self.design.strata() else { return Ok(Some(self)) };
        let weights = self.weights.as_deref();
        if let (Some(labels), Some(classes)) = (self.target.labels(), self.target.class_count()) {
            let weights = strata::balancing_weights(labels, classes, weights, &strata);
            if weights.iter().all(|&weight| weight == 0.0) {
                return Ok(None);
            }
            self.weights = Some(Cow::Owned(weights));
        } else {
            self.target = Cow::Owned(strata::centred(&self.target, weights, &strata)?);
        }
        Ok(Some(self))
    }

    fn with_training<T>(&self, work: impl FnOnce(Training) -> Result<T, Error>) -> Result<T, Error> {
        let columns: Vec<&Codes> = self.columns.iter().map(|codes| &**codes).collect();
        work(Training::new(&columns, &self.target, self.weights.as_deref())?)
    }
}

impl Scorer {
    pub(crate) fn new(data: Data, plan: Plan) -> Self {
        Self { data, plan: Arc::new(plan), sampler: Arc::default() }
    }

    /// Fits a model on the trial's features and shadows, and scores them.
    pub fn score(&self, trial: &Trial) -> Result<Scores, Error> {
        let seed = |purpose: Purpose| derive_seed(trial.seed(), purpose as u64);
        let Some(rows) = self.rows_with_shadows(trial, seed(Purpose::Pool))?.within_strata()? else {
            return Ok(no_hits(trial));
        };
        let (learner, metric) = (self.plan.learner(rows.columns.len()), self.plan.metric());
        let fit = |rows: &Rows| -> Result<Fitted, Error> {
            rows.with_training(|data| Ok(learner.fit(&data, &rows.design, seed(Purpose::Fit))?))
        };

        let must_hold_out = metric.needs_unseen_rows() && !learner.has_bags();
        let splits = must_hold_out || self.plan.options.preset == Some(PresetChoice::BorutaShap);
        let fold = splits.then(|| rows.design.split(HELD_OUT_SHARE, seed(Purpose::HeldOut)));
        let fitted = match fold.as_ref().map(|fold| rows.take(fold.train())) {
            None => fit(&rows)?,
            // Bags number the training rows, which are not the rows that are scored.
            Some(Some(train)) => fit(&train)?.with_bags(Vec::new()),
            Some(None) => return Ok(no_hits(trial)),
        };
        let held_out = fold.as_ref().filter(|_| metric.needs_unseen_rows()).map(|fold| fold.test());
        let sample = self.sample(&rows.design, held_out, seed(Purpose::Sample))?;
        let importance = rows.with_training(|data| {
            let scored = ScoredRows::new(data, &rows.design, sample.rows().to_vec(), sample.weights())?;
            Ok(metric.importance(&fitted, &scored, seed(Purpose::Metric))?)
        })?;

        // Freeing many small trees would hold up the next trial.
        rayon::spawn(move || drop(fitted));

        let (scores, real) = (importance.scores(), trial.features().len());
        if scores.len() != rows.columns.len() {
            let allowed = format!("{}, one for each column", rows.columns.len());
            return Err(Error::Parameter {
                name: "the number of scores",
                given: scores.len().to_string(),
                allowed,
            });
        }
        let shadows = &scores[scores.len() - trial.shadows().len()..];
        let by_class = importance.by_class().iter().map(|scores| scores[..real].to_vec()).collect();
        Ok(Scores::new(scores[..real].to_vec(), shadows.to_vec()).with_details(by_class))
    }

    /// The rows to score in a trial that the caller fits, from among the ascending `held_out` if given.
    pub fn scored_rows(&self, trial: &Trial, held_out: Option<&[u32]>) -> Result<Sample, Error> {
        self.sample(self.data.design(), held_out, derive_seed(trial.seed(), Purpose::Sample as u64))
    }

    /// The rows that a trial works on. Bounding them bounds its time and memory, whatever the table's length.
    pub(crate) fn pool_rows(&self) -> usize {
        self.pool_bound().map_or(usize::MAX, |(rows, _)| rows).min(self.data.rows())
    }

    /// The most rows that a trial works on, if there is a bound, and whether classes share them evenly.
    #[doc(hidden)]
    pub fn pool_bound(&self) -> Option<(usize, bool)> {
        let recipe = &self.plan.recipe;
        let SampleChoice::Count(scored) = recipe.sample else { return None };
        Some((recipe.tree_rows?.max(scored).saturating_mul(POOL_IN_TREES), recipe.balanced))
    }

    /// The trial's columns: live features, kept ones, then shadows.
    fn rows_with_shadows(&self, trial: &Trial, seed: u64) -> Result<Rows<'_>, Error> {
        let table = &*self.data.0;
        let codes_of = |feature: u32| match table.features.get(feature as usize) {
            Some(feature) => Ok(&feature.codes),
            None => Err(shadowsel_boruta::SelectionError::Foreign(trial.index())),
        };
        let live: Vec<&Codes> =
            trial.features().iter().map(|&feature| codes_of(feature)).collect::<Result<_, _>>()?;
        let all = Rows {
            columns: live
                .into_iter()
                .chain(table.kept.iter().map(|kept| &kept.codes))
                .map(Cow::Borrowed)
                .collect(),
            target: Cow::Borrowed(&table.target),
            weights: table.weights.as_deref().map(Cow::Borrowed),
            design: Cow::Borrowed(&table.design),
        };
        let pool = (self.pool_rows() < self.data.rows())
            .then(|| table.design.bag(self.draw(self.pool_rows()), seed));
        let (mut rows, pool) = match pool.and_then(|pool| Some((all.take(pool.rows())?, pool))) {
            Some((rows, pool)) => (rows, Some(pool)),
            None => (all, None),
        };

        let source_rows = |shadow: &shadowsel_boruta::Shadow, sources: &mut Vec<u32>| {
            shadow.rows_into(&rows.design, sources);
            if let Some(pool) = &pool {
                sources.iter_mut().for_each(|row| *row = pool.rows()[*row as usize]);
            }
        };
        let mut shared = Vec::new();
        if let Some(first) = trial.shadows().first().filter(|_| trial.shares_one_shuffle()) {
            source_rows(first, &mut shared);
        }
        let shadows = trial.shadows().par_iter().map_init(Vec::new, |own, shadow| {
            if shared.is_empty() {
                source_rows(shadow, own);
            }
            Ok(Cow::Owned(codes_of(shadow.source())?.take(if shared.is_empty() { own } else { &shared })))
        });
        let shadows: Vec<Cow<Codes>> = shadows.collect::<Result<_, Error>>()?;
        rows.columns.extend(shadows);
        Ok(rows)
    }

    fn draw(&self, rows: usize) -> Draw {
        let draw = Draw::without_replacement(rows);
        if self.plan.recipe.balanced { draw.balanced() } else { draw }
    }

    /// The rows to score, from among the held-out ones if there are such.
    fn sample(&self, design: &Design, held_out: Option<&[u32]>, seed: u64) -> Result<Sample, Error> {
        let allowed = || held_out.map_or_else(|| (0..design.rows() as u32).collect(), <[u32]>::to_vec);
        match self.plan.recipe.sample {
            SampleChoice::Auto | SampleChoice::All => Ok(Sample::new(allowed())),
            SampleChoice::Count(count) => {
                // Scoring looks at single rows, so it draws them singly even where they come in groups.
                let allowed = allowed();
                let plain = design.subset(&allowed).ungrouped();
                let bag = plain.bag(self.draw(count), seed);
                Ok(Sample::new(bag.rows().iter().map(|&place| allowed[place as usize]).collect()))
            }
            _ => {
                let sample = self.sampler()?.sample(seed);
                let weight = |place: usize| sample.weights().map_or(1.0, |weights| weights[place]);
                let rows = sample.rows().iter().enumerate().map(|(place, &row)| (row, weight(place)));
                let rows: Vec<_> = rows
                    .filter(|(row, _)| held_out.is_none_or(|rows| rows.binary_search(row).is_ok()))
                    .collect();
                let are_too_few = held_out.is_some() && rows.len() < FEWEST_HELD_OUT;
                Ok(if are_too_few { Sample::new(allowed()) } else { Sample::weighted(rows) })
            }
        }
    }

    fn sampler(&self) -> Result<&(dyn RowSampler + Send + Sync), Error> {
        // Not `get_or_init`: a thread that waits inside it may pick up another trial, and wait for itself.
        let made = match self.sampler.get() {
            Some(made) => made,
            None => {
                let made = self.make_sampler();
                self.sampler.get_or_init(|| made)
            }
        };
        made.as_deref().map_err(|error| error.clone().into())
    }

    fn make_sampler(&self) -> Result<Box<dyn RowSampler + Send + Sync>, SamplingError> {
        let (features, seed) = (&self.data.0.features, self.plan.rule.seed());
        let values = Array2::from_shape_fn((self.data.rows(), features.len()), |(row, feature)| {
            let (bins, codes) = (&features[feature].bins, &features[feature].codes);
            (if codes.is_categorical() { codes.value(row) } else { bins.value(codes.cells()[row]) }) as f32
        });
        Ok(match self.plan.recipe.sample {
            SampleChoice::KMeans => {
                Box::new(KMeansSampler::new(values.view(), CLUSTERS.min(values.nrows().div_ceil(4)), seed)?)
            }
            SampleChoice::IsolationWeighted => Box::new(IsolationSampler::weighted(values.view(), seed)?),
            _ => Box::new(IsolationSampler::uniform(values.view(), seed)?),
        })
    }
}

impl ImportanceSource for Scorer {
    type Error = Error;

    fn score(&mut self, trial: &Trial) -> Result<Scores, Error> {
        Self::score(self, trial)
    }
}

/// The scores of a trial that had nothing to fit on.
fn no_hits(trial: &Trial) -> Scores {
    Scores::new(vec![0.0; trial.features().len()], vec![0.0; trial.shadows().len()])
}
