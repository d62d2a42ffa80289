use std::str::FromStr;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use shadowsel::Selector;

use crate::value_error;

/// The options in a dictionary whose keys are the names of [`Selector`]'s methods.
pub(crate) fn read_options(options: &Bound<'_, PyDict>) -> PyResult<Selector> {
    options.iter().try_fold(Selector::new(), |selector, (name, value)| {
        macro_rules! set {
            (words: $($word:ident)*; $($type:ty: $($plain:ident)*;)*) => {
                match name.extract()? {
                    $(stringify!($word) => selector.$word(Some(parse(&value)?)),)*
                    $($(stringify!($plain) => selector.$plain(value.extract::<$type>()?),)*)*
                    unknown => return Err(pyo3::exceptions::PyKeyError::new_err(unknown.to_owned())),
                }
            };
        }
        Ok(set! {
            words: preset importance learner mtry cuts sample correction score;
            usize: trees max_depth min_leaf tree_rows trials min_shadows patience repeats threads;
            f64: alpha percentile;
            bool: strict rough_fix minimal;
            u64: seed;
            String: learner_name;
        })
    })
}

fn parse<T: FromStr<Err = shadowsel::Error>>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    value.str()?.to_cow()?.parse().map_err(value_error)
}
