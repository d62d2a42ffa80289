use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use shadowsel::binding::TextMeaning;
use shadowsel_import::{Column, Labels};

/// Copies a `shadowsel._table.Column`.
pub(crate) fn read_column(column: &Bound<'_, PyAny>) -> PyResult<Column> {
    let values = column.getattr("values")?;
    Ok(match column.getattr("levels")?.extract()? {
        None => Column::Numbers(values.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec()),
        Some(levels) => Column::Categories(Labels::from_codes(read_codes(values.extract()?), levels)),
    })
}

fn read_codes(codes: PyReadonlyArray1<i32>) -> Vec<u32> {
    codes.as_array().into_iter().map(|&code| code.try_into().unwrap_or(Labels::MISSING)).collect()
}

/// Each level's number if the text spells measurements, and the row of any stray text among numbers.
#[pyfunction]
pub(crate) fn text_meaning(
    codes: PyReadonlyArray1<i32>,
    levels: Vec<String>,
) -> (Option<Vec<f64>>, Option<usize>) {
    match TextMeaning::of(&read_codes(codes), &levels) {
        TextMeaning::Categories => (None, None),
        TextMeaning::Measurements(numbers) => (Some(numbers), None),
        TextMeaning::StrayText(row) => (None, Some(row)),
    }
}
