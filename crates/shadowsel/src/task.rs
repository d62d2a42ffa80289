//! Reads the target column as classes or as a quantity.

use shadowsel_core::{Column, Target};

use crate::{Error, TaskChoice};

const MOST_NUMBERED_CLASSES: usize = 10;
/// Far outside these ranges of a target, its squares overflow or vanish, and every score is zero.
const SPREADS: std::ops::RangeInclusive<f64> = 1e-100..=1e100;

/// The target, and its classes' names if it has classes.
pub(crate) fn read_target(
    name: &str,
    column: Column,
    task: TaskChoice,
) -> Result<(Target, Vec<String>), Error> {
    check_no_gaps(name, &column)?;
    let one_class = |class: String| Error::OneClass { target: name.to_owned(), class };
    if task == TaskChoice::Regression || (task == TaskChoice::Auto && !looks_like_classes(&column)) {
        let values = numbers(name, column)?;
        if values.iter().all(|&value| value == values[0]) {
            return Err(one_class(values[0].to_string()));
        }
        let (low, high) =
            values.iter().fold((f64::MAX, f64::MIN), |(low, high), &y| (low.min(y), high.max(y)));
        let target = Target::numbers(values)?;
        if !SPREADS.contains(&(high - low)) {
            return Err(Error::TargetScale { target: name.to_owned(), low, high });
        }
        return Ok((target, Vec::new()));
    }

    let labels = column.into_labels();
    let target = Target::classes(labels.codes().to_vec())?;
    if let [class] = labels.levels() {
        return Err(one_class(class.clone()));
    }
    if let Some(class) = labels.counts().iter().position(|&rows| rows == 1) {
        return Err(Error::LoneRow { target: name.to_owned(), class: labels.levels()[class].clone() });
    }
    Ok((target, labels.levels().to_vec()))
}

pub(crate) fn check_no_gaps(name: &str, column: &Column) -> Result<(), Error> {
    match (0..column.rows()).find(|&row| column.is_gap(row)) {
        Some(row) => Err(Error::Gap { column: name.to_owned(), row }),
        None => Ok(()),
    }
}

/// The values of a column without gaps, which may have come as text.
pub(crate) fn numbers(name: &str, column: Column) -> Result<Vec<f64>, Error> {
    if let Column::Numbers(values) = column {
        return Ok(values);
    }
    let labels = column.into_labels();
    let parse = |level: &String| {
        level.parse().map_err(|_| Error::NotNumbers { column: name.to_owned(), example: level.clone() })
    };
    let levels: Vec<f64> = labels.levels().iter().map(parse).collect::<Result<_, _>>()?;
    Ok(labels.codes().iter().map(|&code| levels[code as usize]).collect())
}

fn looks_like_classes(column: &Column) -> bool {
    let Column::Numbers(values) = column else { return true };
    let mut distinct: Vec<f64> = Vec::new();
    for &value in values {
        if !distinct.contains(&value) {
            distinct.push(value);
        }
        if distinct.len() > MOST_NUMBERED_CLASSES || value.is_infinite() {
            return false;
        }
    }
    distinct.len() <= 2 || distinct.iter().all(|value| value.fract() == 0.0)
}
