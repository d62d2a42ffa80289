//! The parts of a selection that `BorutaSelector` puts together.

mod data;
mod options;
mod results;
mod run;
mod scorer;
mod trial;
mod watch;

use pyo3::prelude::*;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<data::Data>()?;
    module.add_class::<results::Results>()?;
    module.add_class::<run::Run>()?;
    module.add_class::<scorer::Scorer>()?;
    module.add_class::<trial::Trial>()
}
