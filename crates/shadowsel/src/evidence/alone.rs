use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_scan::{Response, Shuffles, Sums};

use super::scan::Scan;
use super::scanner::{MEAN_EXCESS, Scanner, Task, best_scan};
use crate::dataset::{Observations, scored_classes};
use crate::{Error, budget};

/// With the real target, these counts fill the scan's batches.
const FEWEST_SHUFFLES: usize = 63;
const MOST_SHUFFLES: usize = 511;
const MOST_SHUFFLES_STRICT: usize = 1023;
/// A bound on time and memory. It is enough for an error rate of about 0.001.
const SHUFFLE_LIMIT: usize = 2047;
/// Making a shuffle may cost as much as this many more columns.
const COLUMNS_A_SHUFFLE: usize = 100;

/// Each column by itself.
pub(super) struct Alone;

impl Scan for Alone {
    /// Most relevant columns show alone, and this much keeps nearly all the power of a plain rank test.
    fn shares(&self) -> &'static [(EvidenceKind, f64)] {
        &[(EvidenceKind::Alone, 0.67)]
    }

    fn run(&self, scanner: &Scanner, tasks: &[Task], _: &[f64]) -> Result<Vec<Evidence>, Error> {
        let (task, others) = (tasks[0], scanner.other_rows.clone());
        let remark = (scanner.rows() < scanner.table.shape().rows).then(|| {
            let scans =
                if others.is_some() { "Residuals, pairs and triples were" } else { "The columns were" };
            format!("{scans} scanned in a random {} of the rows.", scanner.rows())
        });
        let scan = match others {
            Some(mut sums) => {
                sums.add(&Self::sums(scanner, task, 0)?)?;
                scanner.tests.finish(&sums)?
            }
            None => {
                let shuffles = shuffles(scanner, task, 0);
                let scan = |response: &Response| scanner.tests.scan(&scanner.columns, response, shuffles);
                let (best, first) = (best_scan(&scanner.responses, scan)?, scanner.outcomes[0]);
                let views = first.response.other_views(first.weights.as_deref(), &first.design)?;
                let best =
                    views.iter().try_fold(best, |best, it| Ok::<_, Error>(best.best_of(&scan(it)?)))?;
                match &trends(scanner)?[..] {
                    [] => best,
                    trends => with_trends(best, best_scan(trends, scan)?),
                }
            }
        };
        let evidence = scanner.evidence(task, std::iter::once(Ok(scan)), <[f64]>::to_vec)?;
        let evidence = match shuffles_needed(scanner, task) {
            SHUFFLE_LIMIT => evidence.with_exponential_tail(MEAN_EXCESS),
            _ => evidence,
        };
        Ok(vec![evidence.with_remark(remark)])
    }
}

impl Alone {
    pub fn sums(scanner: &Scanner, task: Task, part: usize) -> Result<Sums, Error> {
        Ok(scanner.tests.sums(&scanner.columns, &scanner.responses[0], shuffles(scanner, task, part))?)
    }
}

/// Numbered classes may have an order, or merely be numbered. The columns that matter beyond doubt show which, and the
/// other test is then given less weight. Noise has next to no say in that choice, so its scores stay as under a shuffle.
fn with_trends(of_classes: shadowsel_scan::Scan, of_trends: shadowsel_scan::Scan) -> shadowsel_scan::Scan {
    const HANDICAP: f64 = 2.0;
    let luck =
        of_classes.shuffled().iter().chain(of_trends.shuffled()).flatten().copied().fold(0.0, f64::max);
    let scores = of_classes.observed().iter().zip(of_trends.observed());
    let lead: f64 = scores.filter(|(a, b)| a.max(**b) > luck).map(|(classes, trend)| trend - classes).sum();
    let handicap = |is_behind: bool| if is_behind { HANDICAP } else { 0.0 };
    of_classes.less(handicap(lead > 0.0)).best_of(&of_trends.less(handicap(lead < 0.0)))
}

/// For each target whose classes have an order, their scores as one quantity.
fn trends(scanner: &Scanner) -> Result<Vec<Response>, Error> {
    let mut trends = Vec::new();
    for (target, given) in scanner.table.targets.iter().enumerate() {
        let Some(scores) = given.class_scores() else { continue };
        let outcomes =
            scanner.outcomes.iter().zip(&scanner.table.outcomes).filter(|(_, it)| it.target == target);
        let outcomes: Vec<&Observations> = outcomes.map(|it| *it.0).collect();
        let Observations { weights, design, .. } = outcomes[0];
        trends.push(Response::unranked(&scored_classes(&outcomes, &scores), weights.as_deref(), design)?);
    }
    Ok(trends)
}

fn shuffles(scanner: &Scanner, task: Task, part: usize) -> Shuffles {
    let rows = scanner.table.shape().rows * scanner.responses.iter().map(Response::outputs).sum::<usize>();
    let (work, most) = match scanner.plan.rule.method().is_strict() {
        true => (budget::ALONE_STRICT, MOST_SHUFFLES_STRICT),
        false => (budget::ALONE, MOST_SHUFFLES),
    };
    let affordable = work / (scanner.columns.len() + COLUMNS_A_SHUFFLE) / (rows + budget::ROWS_A_SCORE);
    task.shuffles(affordable.clamp(FEWEST_SHUFFLES, most).max(shuffles_needed(scanner, task)), part)
}

/// The shuffles without which it could never make a lone discovery, as far as affordable.
fn shuffles_needed(scanner: &Scanner, task: Task) -> usize {
    ((1.0 / (scanner.plan.rule.error_rate() * task.share)).ceil() as usize).min(SHUFFLE_LIMIT)
}
