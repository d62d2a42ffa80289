//! The parts of a selection that `BorutaSelector` puts together.

mod cluster;
mod data;
mod estimator;
mod partitions;
mod results;
mod run;
mod scorer;
mod watch;
mod work;

use pyo3::prelude::*;

use crate::errors::parameter;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let options = shadowsel::binding::option_names().map(|key| (parameter(key), key));
    module.add("MOST_THREADS", shadowsel::binding::MOST_THREADS)?;
    module.add("OPTION_KEYS", std::collections::BTreeMap::from_iter(options))?;
    module.add_function(wrap_pyfunction!(estimator::resolve_metric, module)?)?;
    module.add_function(wrap_pyfunction!(partitions::draw_rows, module)?)?;
    module.add_function(wrap_pyfunction!(partitions::hashed_rows, module)?)?;
    module.add_function(wrap_pyfunction!(partitions::add_sums, module)?)?;
    module.add_class::<data::Data>()?;
    module.add_class::<partitions::PartitionedScorer>()?;
    module.add_class::<results::Results>()?;
    module.add_class::<run::Run>()?;
    module.add_class::<scorer::Scorer>()?;
    module.add_class::<work::Work>()
}
