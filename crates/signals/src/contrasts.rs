//! The ways in which a column might add to a model. Each has a share of the test's level, and one that was searched
//! for pays for the search.

use shadowsel_core::Codes;

use crate::algebra::dot;
use crate::fit::Fit;
use crate::term::Term;
use crate::variable::{Shape, Variable};

/// Neighbouring steps are nearly the same, so the best of any number counts as the best of at most so many.
const INDEPENDENT_STEPS: usize = 30;

/// Terms that are tested together.
pub(crate) struct Contrast {
    pub terms: Vec<Term>,
    /// Its share of the level, for each of the forms that were tried.
    pub share: f64,
}

/// What a column may be multiplied by: nothing at all, and then functions of the model's columns.
pub(crate) struct Partners {
    terms: Vec<Term>,
    /// For each row, each partner times the residual, and then each one's square times the weight.
    rows: Vec<f32>,
    dispersion: f64,
}

impl Partners {
    pub fn new(terms: impl IntoIterator<Item = Term>, variables: &[Variable], fit: &Fit) -> Self {
        let terms = Vec::from_iter([Term(Vec::new())].into_iter().chain(terms));
        let (width, count) = (2 * terms.len(), fit.roots.len());
        let mut rows = vec![0.0; width * count];
        for (index, term) in terms.iter().enumerate() {
            let values = term.values(variables).into_iter().zip(&fit.roots).map(|(value, root)| value * root);
            for ((row, value), residual) in rows.chunks_exact_mut(width).zip(values).zip(&fit.residuals) {
                (row[index], row[terms.len() + index]) = ((value * residual) as f32, (value * value) as f32);
            }
        }
        let dispersion = (dot(&fit.residuals, &fit.residuals) / count as f64).clamp(f64::MIN_POSITIVE, 1.0);
        Self { terms, rows, dispersion }
    }

    /// Lines, a curve, the best step and the best product. `is_fine` adds a curve that only a fit should take.
    pub fn contrasts(&self, column: usize, variable: &Variable, is_fine: bool) -> Vec<Contrast> {
        let terms =
            |shapes: &[&[Shape]]| Vec::from_iter(shapes.concat().iter().map(|it| Term::of(column, it)));
        let Variable { lines, curve, fine_curve, .. } = variable;
        let mut plain =
            Vec::from_iter(lines.chunks(1).zip([0.4, 0.15]).map(|(line, share)| (terms(&[line]), share)));
        plain.extend(
            (!curve.is_empty()).then(|| (terms(&[lines, curve]), if lines.is_empty() { 0.6 } else { 0.2 })),
        );
        plain.extend((is_fine && !fine_curve.is_empty()).then(|| (terms(&[lines, curve, fine_curve]), 0.2)));

        let sums = self.sums(variable);
        let others = Vec::from_iter((1..self.terms.len()).filter(|&it| !self.terms[it].reads(column)));
        let step =
            self.best(variable, &sums, &[0], &[]).map(|(_, shape, forms)| (terms(&[&[shape]]), 0.1, forms));
        let smooth = Vec::from_iter(lines.iter().chain(&variable.square).cloned());
        let product = self.best(variable, &sums, &others, &smooth).map(|(partner, shape, forms)| {
            let own = Term::of(column, &shape);
            (vec![own.times(&self.terms[partner]), own], 0.15, forms)
        });
        let all = Vec::from_iter(
            plain.into_iter().map(|(terms, share)| (terms, share, 1)).chain(step).chain(product),
        );
        let total: f64 = all.iter().map(|it| it.1).sum();
        all.into_iter()
            .map(|(terms, share, forms)| Contrast { terms, share: share / total / forms as f64 })
            .collect()
    }

    /// The sums of the rows for each code.
    fn sums(&self, variable: &Variable) -> Vec<f32> {
        let width = 2 * self.terms.len();
        let mut sums = vec![0.0; width * (1 + variable.counts.last().map_or(0, |it| usize::from(it.0)))];
        for (row, &code) in self.rows.chunks_exact(width).zip(&variable.cells) {
            let sums = &mut sums[usize::from(code) * width..][..width];
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        sums
    }

    /// The partner, and the step or smooth shape, whose product goes best with the residuals; and the forms tried.
    fn best(
        &self,
        variable: &Variable,
        sums: &[f32],
        partners: &[usize],
        smooth: &[Shape],
    ) -> Option<(usize, Shape, usize)> {
        let (width, steps) = (self.terms.len(), variable.steps());
        let tried_steps = if variable.has_order { steps.len().min(INDEPENDENT_STEPS) } else { steps.len() };
        // Smooth shapes and steps have half of the share each.
        let kinds = usize::from(!smooth.is_empty()) + usize::from(!steps.is_empty());
        let merit = |[sum, squares]: [f64; 2], forms: usize| {
            sum * sum / squares.max(1e-9) / self.dispersion - 2.0 * (forms as f64).ln()
        };
        let (mut best, mut best_merit) = (None, f64::NEG_INFINITY);
        for &partner in partners {
            let at =
                |code: u8| [0, width].map(|it| f64::from(sums[2 * width * usize::from(code) + it + partner]));
            let mut offer = |merit: f64, shape: Result<&Shape, u8>, forms: usize| {
                if merit > best_merit {
                    (best, best_merit) = (Some((partner, shape.cloned(), forms)), merit);
                }
            };
            let total = |factor: &dyn Fn(u8) -> f64| {
                variable.counts.iter().fold([0.0; 2], |[sum, squares], &(code, _)| {
                    [sum + factor(code) * at(code)[0], squares + factor(code).powi(2) * at(code)[1]]
                })
            };
            for shape in smooth {
                offer(merit(total(&|code| shape[usize::from(code)]), smooth.len()), Ok(shape), smooth.len());
            }
            let all = total(&|code| f64::from(code != Codes::MISSING || !variable.has_order));
            let (mut inside, mut codes) = ([0.0; 2], variable.counts.iter().rev().peekable());
            for &(step, share) in steps.iter().rev() {
                while let Some(&(code, _)) = codes.next_if(|it| it.0 >= step) {
                    inside =
                        [0, 1].map(|it| at(code)[it] + if variable.has_order { inside[it] } else { 0.0 });
                }
                let centred =
                    [inside[0] - share * all[0], inside[1] * (1.0 - 2.0 * share) + share * share * all[1]];
                offer(merit(centred, tried_steps), Err(step), tried_steps);
            }
        }
        let (partner, shape, forms) = best?;
        Some((partner, shape.map_or_else(|step| variable.step(step), Some)?, forms * kinds * partners.len()))
    }
}
