//! The rows on which a trial's model is scored.

use std::sync::{Arc, OnceLock};

use ndarray::Array2;
use shadowsel_resample::{Design, Draw};
use shadowsel_sampling::{IsolationSampler, KMeansSampler, RowSampler, Sample, SamplingError};

use crate::dataset::Table;
use crate::options::Plan;
use crate::{Error, SampleChoice};

/// If a sampler picks fewer of the held-out rows, all of those are scored.
const FEWEST_HELD_OUT: usize = 30;
const MOST_CLUSTERS: usize = 256;
const FEWEST_ROWS_A_CLUSTER: usize = 4;

/// Picks rows as the `sample` option says. Clones share the sampler, which is made on first use
/// since it looks at every row.
#[derive(Clone, Default)]
pub(super) struct RowPicker(Arc<OnceLock<Result<Box<dyn RowSampler>, SamplingError>>>);

impl RowPicker {
    /// Rows of `design`, from among the ascending `held_out` if there are such.
    pub fn pick(
        &self,
        (table, plan): (&Table, &Plan),
        design: &Design,
        held_out: Option<&[u32]>,
        seed: u64,
    ) -> Result<Sample, Error> {
        let allowed = || held_out.map_or_else(|| (0..design.rows() as u32).collect(), <[u32]>::to_vec);
        match plan.recipe.sample {
            SampleChoice::Auto | SampleChoice::All => Ok(Sample::new(allowed())),
            SampleChoice::Count(count) => {
                let (allowed, draw) = (allowed(), Draw::without_replacement(count));
                let draw = if plan.recipe.balanced { draw.balanced() } else { draw };
                // Scoring looks at single rows, so it draws them singly even where they come in groups.
                let bag = design.subset(&allowed).ungrouped().bag(draw, seed);
                Ok(Sample::new(bag.rows().iter().map(|&index| allowed[index as usize]).collect()))
            }
            // With these, a trial works on all of the table's rows, which the sampler numbers.
            _ => {
                let sample = self.sampler(table, plan)?.sample(seed);
                let weight = |index: usize| sample.weights().map_or(1.0, |weights| weights[index]);
                let rows = sample.rows().iter().enumerate().map(|(index, &row)| (row, weight(index)));
                let rows: Vec<_> = rows
                    .filter(|(row, _)| held_out.is_none_or(|rows| rows.binary_search(row).is_ok()))
                    .collect();
                let are_too_few = held_out.is_some() && rows.len() < FEWEST_HELD_OUT;
                Ok(if are_too_few { Sample::new(allowed()) } else { Sample::weighted(rows) })
            }
        }
    }

    /// Whether the next trial would have to make the sampler.
    pub fn lacks_sampler(&self, plan: &Plan) -> bool {
        plan.recipe.has_sampler() && self.0.get().is_none()
    }

    fn sampler(&self, table: &Table, plan: &Plan) -> Result<&dyn RowSampler, Error> {
        // Not `get_or_init`: a thread that waits inside it may pick up another trial, and wait for itself.
        let made = match self.0.get() {
            Some(made) => made,
            None => {
                let made = make_sampler(table, plan);
                self.0.get_or_init(|| made)
            }
        };
        made.as_deref().map_err(|error| error.clone().into())
    }
}

fn make_sampler(table: &Table, plan: &Plan) -> Result<Box<dyn RowSampler>, SamplingError> {
    let columns: Vec<_> = table.tested.iter().filter(|column| !column.codes.is_constant()).collect();
    let values = Array2::from_shape_fn((table.rows(), columns.len()), |(row, column)| {
        let (bins, codes) = (&columns[column].bins, &columns[column].codes);
        (if codes.is_categorical() { codes.value(row) } else { bins.value(codes.code(row)) }) as f32
    });
    let seed = plan.rule.seed();
    Ok(match plan.recipe.sample {
        SampleChoice::KMeans => {
            let clusters = MOST_CLUSTERS.min(table.rows().div_ceil(FEWEST_ROWS_A_CLUSTER));
            Box::new(KMeansSampler::new(values.view(), clusters, seed)?)
        }
        SampleChoice::IsolationWeighted => Box::new(IsolationSampler::weighted(values.view(), seed)?),
        _ => Box::new(IsolationSampler::uniform(values.view(), seed)?),
    })
}
