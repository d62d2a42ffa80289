//! Reads the target column as classes or as a quantity.

use std::sync::Arc;

use shadowsel_core::{Column, DataError, Labels, Target};

use super::classes::Classes;
use super::numbers::Numbers;
use super::response::Response;
use crate::{Error, TaskChoice};

const MOST_NUMBERED_CLASSES: usize = 10;
/// In a long table, a twentieth of the rows may be classes of their own.
const MOST_LONE_CLASSES: usize = 3;
/// Far outside these ranges of a target, its squares overflow or vanish, and every score is zero.
const SPREADS: std::ops::RangeInclusive<f64> = 1e-100..=1e100;

/// The target of the `counted` rows, or of all. The column must be complete. `order` is that of its classes, if declared.
pub(crate) fn read_target(
    name: &str,
    all: &Column,
    counted: Option<&[u32]>,
    (task, order): (TaskChoice, Option<&[String]>),
) -> Result<Arc<dyn Response>, Error> {
    let column = counted.map_or_else(|| all.clone(), |rows| all.take(rows));
    let one_class = |class: String| Error::OneClass { target: name.to_owned(), class };
    if task == TaskChoice::Regression || (task == TaskChoice::Auto && !looks_like_classes(&column)) {
        let values = read_numbers(name, &column)?;
        if let Some(index) = values.iter().position(|value| !value.is_finite()) {
            return Err(DataError::TargetNotFinite {
                row: counted.map_or(index, |rows| rows[index] as usize),
            }
            .into());
        }
        if values.iter().all(|&value| value == values[0]) {
            return Err(one_class(values[0].to_string()));
        }
        let (low, high) =
            values.iter().fold((f64::MAX, f64::MIN), |(low, high), &y| (low.min(y), high.max(y)));
        if !SPREADS.contains(&(high - low)) {
            return Err(Error::TargetScale { target: name.to_owned(), low, high });
        }
        return Ok(Arc::new(Numbers::new(Target::numbers(values)?)));
    }

    let classes = column.into_labels();
    let labels = Target::classes(classes.codes().to_vec())?;
    if let [class] = classes.levels() {
        return Err(one_class(class.clone()));
    }
    // Many classes of one row are a quantity, or names. Those that weights have thinned are neither.
    let lone = |classes: &Labels| classes.counts().iter().filter(|&&rows| rows == 1).count();
    if lone(&classes) > MOST_LONE_CLASSES {
        let count = lone(&all.clone().into_labels());
        if count > MOST_LONE_CLASSES.max(all.rows() / 20) {
            return Err(Error::LoneRows { target: name.to_owned(), count });
        }
    }
    let grade = |class: &String| match order {
        Some(order)
            if order.iter().any(|it| it.parse::<f64>().is_err())
                || !order.is_sorted_by_key(|it| it.parse::<f64>().ok()) =>
        {
            order.iter().position(|it| it == class).map(|place| place as f64 + 1.0)
        }
        _ => class.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    let grades = classes.levels().iter().map(grade).collect::<Option<Arc<[f64]>>>().filter(|it| it.len() > 2);
    Ok(Arc::new(Classes { labels, names: classes.levels().into(), grades }))
}

/// A quantity or, if it has their names, classes.
pub(crate) fn plain_response(values: Target, classes: &[String]) -> Arc<dyn Response> {
    match classes {
        [] => Arc::new(Numbers::new(values)),
        names => Arc::new(Classes { labels: values, names: names.into(), grades: None }),
    }
}

pub(crate) fn check_complete(name: &str, column: &Column) -> Result<(), Error> {
    match (0..column.rows()).find(|&row| column.is_missing(row)) {
        Some(row) => Err(Error::Missing { column: name.to_owned(), row }),
        None => Ok(()),
    }
}

/// The values of a complete column, which may have come as text.
pub(crate) fn read_numbers(name: &str, column: &Column) -> Result<Vec<f64>, Error> {
    if let Column::Numbers(values) = column {
        return Ok(values.clone());
    }
    let labels = column.clone().into_labels();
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
