use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use shadowsel_import::{Column, Labels};

/// Copies a `shadowsel._table.Column`.
pub(crate) fn read_column(column: &Bound<'_, PyAny>) -> PyResult<Column> {
    let values = column.getattr("values")?;
    Ok(match column.getattr("levels")?.extract()? {
        None => Column::Numbers(values.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec()),
        Some(levels) => {
            let codes: PyReadonlyArray1<i32> = values.extract()?;
            let codes = codes.as_array().into_iter().map(|&code| code.try_into().unwrap_or(Labels::GAP));
            Column::Categories(Labels::from_codes(codes.collect(), levels))
        }
    })
}
