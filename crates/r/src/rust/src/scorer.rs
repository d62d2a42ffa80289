//! A user's R function as the facade's estimator.
//!
//! The facade shuffles numbers, and the function wants factors and dates as they are. So each column's "values"
//! are its row numbers, and R looks up the cells that a trial's matrix points to.

use std::sync::Arc;

use savvy::ListSexp;
use serde_json::json;
use shadowsel::binding::{self, Estimator, EstimatorMetric, FittedEstimator, OwnEstimator, TrainingRows};
use shadowsel::forest::Ensemble;
use shadowsel::ndarray::{Array1, Array2, Array3, ArrayView2, Axis};
use shadowsel::{Data, Error};
use xxhash_rust::xxh3::xxh3_64;

use crate::job::Link;
use crate::values::{field, optional};

/// What a result calls the function, and the digests by which a checkpoint knows it.
pub(crate) struct Scorer {
    name: String,
    code: String,
    values: Option<String>,
}

impl Scorer {
    pub(crate) fn read(scorer: &ListSexp) -> savvy::Result<Self> {
        let digest = |text: &str| format!("{:016x}", xxh3_64(text.as_bytes()));
        Ok(Self {
            name: field::<&str>(scorer, "name")?.to_owned(),
            code: digest(field(scorer, "code")?),
            values: optional::<&str>(scorer, "values")?.map(digest),
        })
    }

    pub(crate) fn into_estimator(self, link: &Link, data: &Data) -> Result<OwnEstimator, Error> {
        let names: Vec<String> = binding::column_names(data).map(str::to_owned).collect();
        // The numbers are held once here, and with their shadows in each trial.
        binding::memory::check(0, (3 * size_of::<f64>() * names.len() * data.rows()) as u64)?;
        let row_numbers: Vec<f64> = (1..=data.rows()).map(|row| row as f64).collect();
        Ok(OwnEstimator {
            values: vec![row_numbers; names.len()].into(),
            estimator: Arc::new(Function { link: link.clone(), names }),
            metric: EstimatorMetric::Reported,
            validation_share: None,
            name: self.name,
            metric_name: "function".to_owned(),
            fingerprint: self.code,
            function_fingerprint: self.values,
        })
    }
}

struct Function {
    link: Link,
    names: Vec<String>,
}

impl Estimator for Function {
    fn fit(&self, training: TrainingRows) -> Result<Box<dyn FittedEstimator>, Error> {
        let TrainingRows { x, columns, is_shadow, rows, seed, .. } = training;
        let about = json!({
            "sources": Vec::from_iter(columns.iter().map(|&column| &self.names[column])),
            "is_shadow": Vec::from_iter(is_shadow.into_iter().map(u8::from)),
            "rows": Vec::from_iter(rows.into_iter().flatten().map(|row| row + 1)),
            "seed": seed,
        });
        let scores = self.link.ask_for_scores(x.t().iter().map(|&row| row as i32).collect(), about)?;
        Ok(Box::new(Scores(scores.into())))
    }
}

/// All that the function tells of its model. [`EstimatorMetric::Reported`] asks for no more.
struct Scores(Array1<f64>);

fn only_scores<T>() -> Result<T, Error> {
    Err(Error::External("an importance function gives only scores".into()))
}

impl FittedEstimator for Scores {
    fn reported_importance(&self) -> Result<Array2<f64>, Error> {
        Ok(self.0.clone().insert_axis(Axis(0)))
    }

    fn predict(&self, _: ArrayView2<f64>) -> Result<Array2<f64>, Error> {
        only_scores()
    }

    fn shap_values(&self, _: ArrayView2<f64>) -> Result<Array3<f64>, Error> {
        only_scores()
    }

    fn trees(&self) -> Result<Ensemble, Error> {
        only_scores()
    }
}
