//! Tables for the questions of studies: survival, covariates, several targets and sets of columns.

use shadowsel::Column;
use shadowsel::forest::Random;

use crate::draws::{
    add, flag_columns, flags, logistic, normal_columns, normals, numbered, row_sum, two_classes, with_noise,
};
use crate::question::Question;
use crate::synthetic::{Generator, Structure, Synthetic};

/// Each kind's name and generator.
pub(crate) const STUDIES: &[(&str, Generator)] = &[
    ("survival-null", |random| survival(random, 0)),
    ("rare-events-null", |random| rare_events(random, 0)),
    ("confounded-null", |random| without_relevant(confounded(random))),
    ("confounded-classes-null", |random| without_relevant(confounded_classes(random))),
    ("confounded-survival-null", |random| without_relevant(confounded_survival(random))),
    ("targets-null", |random| targets(random, 0.0)),
    ("sets-null", |random| sets(random, 0.0)),
    ("survival", |random| survival(random, 5)),
    ("rare-events", |random| rare_events(random, 3)),
    ("crossing", crossing),
    ("confounded", confounded),
    ("confounded-classes", confounded_classes),
    ("confounded-survival", confounded_survival),
    ("targets", |random| targets(random, 1.0)),
    ("sets", |random| sets(random, 1.0)),
];

fn exponential(random: &mut Random, log_rate: f32) -> f64 {
    -(1.0 - random.unit()).ln() * f64::from(-log_rate).exp()
}

/// Each row is followed until the first of its two times: that of the event, and that of leaving.
fn followed(x: Vec<Vec<f32>>, relevant: usize, times: Vec<[f64; 2]>) -> Synthetic {
    let event = Some(numbered(times.iter().map(|[event, leaving]| usize::from(event <= leaving))));
    let target = Column::Numbers(times.iter().map(|[event, leaving]| event.min(*leaving)).collect());
    Synthetic { question: Question { event, ..Question::default() }, ..Synthetic::new(x, relevant, target) }
}

/// 800 × 50. Five columns move the hazard, one of them in a U. The first two noise columns move only the censoring.
fn survival(random: &mut Random, relevant: usize) -> Synthetic {
    let rows = 800;
    let x = [
        normal_columns(random, rows, relevant),
        vec![flags(random, rows, 0.5)],
        normal_columns(random, rows, 49 - relevant),
    ]
    .concat();
    let risk =
        |row: usize| if relevant == 0 { 0.0 } else { 0.4 * (row_sum(&x[..4], row) + x[4][row].powi(2)) };
    let leaving = |row: usize| 0.5 - 1.5 * x[relevant][row] - 0.7 * x[relevant + 1][row];
    let times =
        (0..rows).map(|row| [exponential(random, risk(row)), exponential(random, leaving(row))]).collect();
    followed(x, relevant, times)
}

/// 4,000 rows in four sites with their own hazards, of which about 3% have the event, at whole years. The first
/// noise column is a rare flag of rows that are followed twenty times as long.
fn rare_events(random: &mut Random, relevant: usize) -> Synthetic {
    let rows = 4000;
    let x = [
        normal_columns(random, rows, relevant),
        flag_columns(random, rows, 10, 0.03),
        normal_columns(random, rows, 20 - relevant),
    ]
    .concat();
    let risk = |row: usize| 0.5 * row_sum(&x[..relevant], row) + 0.4 * (row % 4) as f32 - 6.0;
    let leaving = |row: usize| -1.0 - 3.0 * x[relevant][row];
    let times =
        (0..rows).map(|row| [risk(row), leaving(row)].map(|rate| exponential(random, rate).ceil())).collect();
    Synthetic {
        structure: Structure::Strata(numbered((0..rows).map(|row| row % 4))),
        ..followed(x, relevant, times)
    }
}

/// 600 × 30. A flag and a number raise the hazard early and lower it late, so that it evens out.
fn crossing(random: &mut Random) -> Synthetic {
    let rows = 600;
    let x = [vec![flags(random, rows, 0.5)], normal_columns(random, rows, 29)].concat();
    let times = (0..rows).map(|row| {
        let shape = f64::from(0.6 * (x[0][row] - 0.5) + 0.3 * x[1][row]).exp();
        [exponential(random, 0.0).powf(shape), exponential(random, -1.5)]
    });
    let times = times.collect();
    followed(x, 2, times)
}

/// 400 × 50, with the covariates age and sex. Ten noise columns follow those, and three columns add to them.
/// It returns the table, and what drives each row's target.
fn with_covariates(random: &mut Random) -> (Vec<Vec<f32>>, Question, Vec<f32>) {
    let rows = 400;
    let (age, sex, mut x) =
        (normals(random, rows), flags(random, rows, 0.5), normal_columns(random, rows, 50));
    let score = |row: usize| 1.5 * age[row] + 0.5 * age[row].powi(2) + sex[row] + 0.5 * row_sum(&x[..3], row);
    let scores = (0..rows).map(score).collect();
    for (index, column) in x.iter_mut().enumerate().take(13) {
        add(column, |row| match index {
            0..3 => 0.5 * age[row],
            3..7 => age[row],
            7..10 => age[row].powi(2),
            _ => 2.0 * sex[row],
        });
    }
    let named = |(name, values): (&str, Vec<f32>)| {
        (name.to_owned(), Column::Numbers(values.into_iter().map(f64::from).collect()))
    };
    (
        x,
        Question { covariates: [("age", age), ("sex", sex)].map(named).into(), ..Question::default() },
        scores,
    )
}

fn confounded(random: &mut Random) -> Synthetic {
    let (x, question, scores) = with_covariates(random);
    let target = Column::Numbers(with_noise(random, scores.len(), |row| scores[row]));
    Synthetic { question, ..Synthetic::new(x, 3, target) }
}

fn confounded_classes(random: &mut Random) -> Synthetic {
    let (x, question, scores) = with_covariates(random);
    let target = two_classes(with_noise(random, scores.len(), |row| scores[row] - 1.0));
    Synthetic { question, ..Synthetic::new(x, 3, target) }
}

fn confounded_survival(random: &mut Random) -> Synthetic {
    let (x, question, scores) = with_covariates(random);
    let times = scores.iter().map(|&score| [exponential(random, score), exponential(random, 0.0)]).collect();
    let table = followed(x, 3, times);
    Synthetic { question: Question { event: table.question.event.clone(), ..question }, ..table }
}

fn without_relevant(mut table: Synthetic) -> Synthetic {
    table.columns.drain(..table.relevant);
    Synthetic { relevant: 0, ..table }
}

/// 500 × 40 with four targets: two numbers on scales far apart, a class, and noise. Two columns move each of three.
fn targets(random: &mut Random, effect: f32) -> Synthetic {
    let (rows, relevant) = (500, if effect > 0.0 { 6 } else { 0 });
    let x = normal_columns(random, rows, 40);
    let score = |target: usize, row: usize| effect * row_sum(&x[2 * target..2 * target + 2], row);
    let large =
        with_noise(random, rows, |row| 0.3 * score(1, row)).into_iter().map(|value| 1e4 * value).collect();
    let others = [
        ("large", Column::Numbers(large)),
        ("class", logistic(random, rows, |row| 0.7 * score(2, row))),
        ("unrelated", Column::Numbers(with_noise(random, rows, |_| 0.0))),
    ];
    let target = Column::Numbers(with_noise(random, rows, |row| score(0, row)));
    let other_targets = others.map(|(name, values)| (name.to_owned(), values)).into();
    Synthetic {
        question: Question { other_targets, ..Question::default() },
        ..Synthetic::new(x, relevant, target)
    }
}

/// 400 rows. The relevant sets hold one strong column among 20, and 20 faint ones. The noise is a set of 100
/// columns, one of 30 that are correlated, one that overlaps both, and 20 single columns.
fn sets(random: &mut Random, effect: f32) -> Synthetic {
    let (rows, relevant) = (400, if effect > 0.0 { 40 } else { 0 });
    let (mut x, shared) = (normal_columns(random, rows, 190), normals(random, rows));
    x[140..170].iter_mut().for_each(|column| add(column, |row| 1.5 * shared[row]));
    let score = |row: usize| effect * (0.4 * x[0][row] + 0.15 * row_sum(&x[20..40], row));
    let target = Column::Numbers(with_noise(random, rows, score));
    let mut table = Synthetic::new(x, relevant, target);
    let sets = [
        ("strong", 0..20),
        ("faint", 20..40),
        ("large", 40..140),
        ("module", 140..170),
        ("overlap", 130..150),
    ];
    table.question.sets =
        sets.map(|(name, columns)| (name.to_owned(), columns.map(|it| table.name(it)).collect())).into();
    table
}
