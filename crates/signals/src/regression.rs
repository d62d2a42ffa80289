//! A regression of one outcome on some columns, which takes whatever terms of them are worth a coefficient.
//!
//! Whatever such a model misses of its columns, a column that is correlated with them picks up as a false effect. So
//! terms enter at a far lower bar than a signal must clear.

use std::sync::{Arc, OnceLock};

use crate::algebra::{Cholesky, add_sum, dot, lower_products, products};
use crate::contrasts::{Contrast, Partners};
use crate::fit::Fit;
use crate::outcome::Outcome;
use crate::rows::Rows;
use crate::term::Term;
use crate::variable::Variable;
use crate::variance::Spread;

/// −ln p from which a term enters.
const WORTH_A_TERM: f64 = 2.3;
const MOST_ROUNDS: usize = 8;
const ROWS_A_TERM: usize = 5;
const MOST_PARTNERS: usize = 96;

#[derive(Clone)]
pub(crate) struct Regression<'a> {
    variables: &'a [Variable],
    outcome: &'a Outcome<'a>,
    rows: &'a Rows,
    columns: Vec<usize>,
    terms: Vec<(Term, Arc<[f64]>)>,
    fitted: Arc<Fitted>,
}

struct Fitted {
    fit: Fit,
    spread: Spread,
    partners: OnceLock<Partners>,
}

/// A contrast, with what the model explains of it taken out.
struct Measured {
    contrast: Contrast,
    /// The multiple of each of the candidate's vectors in the fitted effect.
    coefficients: Vec<(usize, f64)>,
    degrees: usize,
    score: f64,
}

impl<'a> Regression<'a> {
    pub fn new(variables: &'a [Variable], outcome: &'a Outcome<'a>, rows: &'a Rows) -> Self {
        let fitted = Fitted::new(outcome, rows, &[], None);
        Self { variables, outcome, rows, columns: Vec::new(), terms: Vec::new(), fitted }
    }

    pub fn add(&mut self, column: usize) {
        self.columns.push(column);
        let Variable { lines, curve, fine_curve, .. } = &self.variables[column];
        let shapes = if lines.is_empty() { [&curve[..], fine_curve].concat() } else { lines.clone() };
        self.extend(shapes.iter().map(|it| Term::of(column, it)).collect());
        self.refine(column);
    }

    pub fn remove(&mut self, column: usize) {
        self.columns.retain(|&it| it != column);
        self.terms.retain(|(term, _)| !term.reads(column));
        self.fitted = Fitted::new(self.outcome, self.rows, &self.terms, Some(&self.fitted.fit.predictor));
    }

    /// Takes more terms of one of its columns, while any is worth it.
    pub fn refine(&mut self, column: usize) {
        for _ in 0..MOST_ROUNDS {
            let room = (self.rows.count() / ROWS_A_TERM).saturating_sub(self.terms.len());
            let mut fitting = self.measure(column, true).1.into_iter().filter(|it| it.degrees <= room);
            let Some(best) = fitting.find(|it| it.score >= WORTH_A_TERM) else { return };
            self.extend(best.contrast.terms);
        }
    }

    fn extend(&mut self, terms: Vec<Term>) {
        for term in terms {
            if self.terms.iter().all(|(known, _)| *known != term) {
                let values = term.values(self.variables).into();
                self.terms.push((term, values));
            }
        }
        self.fitted = Fitted::new(self.outcome, self.rows, &self.terms, Some(&self.fitted.fit.predictor));
    }

    /// Each row's weighted residual, and the root of its weight.
    pub fn residuals(&self) -> (&[f64], &[f64]) {
        (&self.fitted.fit.residuals, &self.fitted.fit.roots)
    }

    /// −ln p of what the column adds, by the model's own variance.
    pub fn glance(&self, column: usize) -> f64 {
        self.measure(column, false).1.first().map_or(0.0, |it| it.score)
    }

    /// The same under the rows' design.
    pub fn test(&self, column: usize) -> f64 {
        let (Fitted { fit, spread, .. }, (candidate, measured)) =
            (&*self.fitted, self.measure(column, false));
        measured.into_iter().fold(0.0, |best, Measured { contrast, coefficients, degrees, score }| {
            if score <= best && self.rows.groupings.is_empty() {
                return best;
            }
            best.max(
                spread.robust_score((fit, self.rows), &candidate.effect(fit, &coefficients), degrees)
                    + contrast.share.ln(),
            )
        })
    }

    /// The column's contrasts, the best first.
    fn measure(&self, column: usize, is_fine: bool) -> (Candidate, Vec<Measured>) {
        let Fitted { fit, spread, partners } = &*self.fitted;
        let partners = partners.get_or_init(|| Partners::new(self.partner_terms(), self.variables, fit));
        let contrasts = partners.contrasts(column, &self.variables[column], is_fine);
        let mut terms: Vec<&Term> = Vec::new();
        for term in contrasts.iter().flat_map(|it| &it.terms) {
            terms.extend((!terms.contains(&term)).then_some(term));
        }
        let places = |contrast: &Contrast| {
            Vec::from_iter(contrast.terms.iter().filter_map(|term| terms.iter().position(|it| *it == term)))
        };
        let places = Vec::from_iter(contrasts.iter().map(places));
        let candidate = Candidate::new(
            fit,
            terms.iter().map(|it| fit.whitened(self.rows, it.values(self.variables))).collect(),
        );
        let measured = contrasts.into_iter().zip(places).map(|(contrast, places)| {
            let (coefficients, gain, degrees) = candidate.least_squares(&places);
            let score = spread.plain_score(gain, degrees) + contrast.share.ln();
            Measured {
                contrast,
                coefficients: places.into_iter().zip(coefficients).collect(),
                degrees,
                score,
            }
        });
        let mut measured = Vec::from_iter(measured.filter(|it| it.degrees > 0));
        measured.sort_by(|a, b| b.score.total_cmp(&a.score));
        (candidate, measured)
    }

    /// Each column's lines, and then its square, its steps and commonest levels, and the products of two.
    fn partner_terms(&self) -> Vec<Term> {
        const LEVELS: usize = 4;
        let of_columns = |shapes: fn(&Variable) -> Vec<&crate::variable::Shape>| {
            let of = move |&column: &usize| {
                shapes(&self.variables[column]).into_iter().map(move |it| Term::of(column, it))
            };
            self.columns.iter().flat_map(of)
        };
        let is_found = |term: &&Term| match &term.0[..] {
            [(column, shape)] => !self.variables[*column].has(shape),
            factors => factors.len() == 2,
        };
        let first = of_columns(|it| {
            if it.has_order { it.lines.iter().collect() } else { it.curve.iter().take(LEVELS).collect() }
        });
        let found = self.terms.iter().map(|it| &it.0).filter(is_found).cloned();
        first.chain(of_columns(|it| it.square.iter().collect())).chain(found).take(MOST_PARTNERS).collect()
    }
}

impl Fitted {
    fn new(outcome: &Outcome, rows: &Rows, terms: &[(Term, Arc<[f64]>)], start: Option<&[f64]>) -> Arc<Self> {
        let fit = Fit::new(outcome, rows, &Vec::from_iter(terms.iter().map(|it| &it.1[..])), start);
        Arc::new(Self { spread: Spread::of(&fit, outcome, rows), fit, partners: OnceLock::new() })
    }
}

/// The whitened terms of a column that is being tested.
struct Candidate {
    vectors: Vec<Vec<f64>>,
    /// Each one's part in the model.
    coordinates: Vec<Vec<f64>>,
    products: Vec<Vec<f64>>,
    with_residuals: Vec<f64>,
}

impl Candidate {
    fn new(fit: &Fit, vectors: Vec<Vec<f64>>) -> Self {
        Self {
            coordinates: products(&vectors, &fit.vectors)
                .iter()
                .map(|it| fit.cholesky.coordinates(it))
                .collect(),
            products: lower_products(&vectors),
            with_residuals: vectors.iter().map(|vector| dot(vector, &fit.residuals)).collect(),
            vectors,
        }
    }

    /// The residuals on what the model leaves of these vectors: the coefficients, the squares gained, and the rank.
    fn least_squares(&self, places: &[usize]) -> (Vec<f64>, f64, usize) {
        let mut cholesky = Cholesky::default();
        for (count, &a) in (1..).zip(places) {
            let own = |&b: &usize| {
                self.products[a.max(b)][a.min(b)] - dot(&self.coordinates[a], &self.coordinates[b])
            };
            cholesky.push(&Vec::from_iter(places[..count].iter().map(own)), self.products[a][a]);
        }
        let fitted = cholesky.coordinates(&Vec::from_iter(places.iter().map(|&it| self.with_residuals[it])));
        let gain = dot(&fitted, &fitted);
        (cholesky.coefficients(fitted), gain, cholesky.rank())
    }

    fn effect(&self, fit: &Fit, coefficients: &[(usize, f64)]) -> Vec<f64> {
        let (mut effect, mut explained) = (vec![0.0; fit.roots.len()], vec![0.0; fit.vectors.len()]);
        add_sum(&mut effect, coefficients.iter().map(|&(place, it)| (it, &self.vectors[place])));
        add_sum(&mut explained, coefficients.iter().map(|&(place, it)| (-it, &self.coordinates[place])));
        add_sum(&mut effect, fit.cholesky.coefficients(explained).into_iter().zip(&fit.vectors));
        effect
    }
}
