use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_scan::{Pairs as Search, Response, Screen};

use super::scan::Scan;
use super::scanner::{Scanner, Task};
use crate::{Error, budget};

/// Rows give way before pairs do, within this range.
const FEWEST_ROWS: usize = 2048;
const MOST_ROWS: usize = 32_768;
/// Among more pairs than this for each row, only the very strongest interaction could stand out.
const MOST_PAIRS_A_ROW: usize = 400;

/// Two columns that act together, or a column that changes what a covariate does.
pub(super) struct Pairs;

impl Scan for Pairs {
    fn shares(&self) -> &'static [(EvidenceKind, f64)] {
        &[(EvidenceKind::Pair, 0.04)]
    }

    fn wants_a_glance(&self, scanner: &Scanner) -> bool {
        scanner.reach().anchors.is_some()
    }

    fn run(&self, scanner: &Scanner, tasks: &[Task], glance: &[f64]) -> Result<Vec<Evidence>, Error> {
        let (columns, covariates) = (scanner.columns.len(), scanner.covariates.len());
        if columns + covariates < 2 {
            return Ok(Vec::new());
        }
        let Reach { rows, anchors } = scanner.reach();
        let mut search = Search::new().with_most_rows(rows).with_covariates(covariates);
        let (mut screen, mut remark) = (None, None);
        if let Some(count) = anchors {
            let mut strongest: Vec<usize> = (0..columns).collect();
            strongest.sort_by(|&a, &b| glance[b].total_cmp(&glance[a]));
            strongest.truncate(count);
            search =
                search.with_anchors(strongest.into_iter().chain(columns..columns + covariates).collect());
            screen = scanner.affordable_screen();
            remark = Some(left_out(count, screen.is_some()));
        }

        // A treatment often changes the course over a covariate such as age, which shows best within subjects.
        let within =
            scanner.responses.iter().filter(|_| covariates > 0).filter_map(Response::within_clusters);
        let within: Vec<Response> = within.collect();
        let with_covariates = search.clone().with_anchors((columns..columns + covariates).collect());
        let screens =
            Vec::from_iter(scanner.responses.iter().filter_map(|response| Some((screen?, response))));
        let task = tasks[0].one_of(scanner.responses.len() + within.len() + screens.len());

        let searches = scanner.responses.iter().map(|response| (response, &search));
        let searches = searches.chain(within.iter().map(|response| (response, &with_covariates)));
        let tested = searches.map(|(response, search)| scanner.pairs_against(response, search, task));
        let screened = screens.into_iter().map(|(screen, response)| scanner.screened(screen, response, task));
        tested.chain(screened).map(|evidence| Ok(evidence?.with_remark(remark.clone()))).collect()
    }
}

fn left_out(anchors: usize, is_screened: bool) -> String {
    match is_screened {
        true => format!(
            "Every pair of columns was tried with both cut at their medians, and in finer ranges if one is among the \
             {anchors} that are strongest alone."
        ),
        false => format!(
            "There are too many pairs of columns to try them all. Every column was tried with the {anchors} that are \
             strongest alone, so two others that only act together may be missed."
        ),
    }
}

/// How far the full test of pairs can go.
struct Reach {
    rows: usize,
    /// If not every pair is affordable, so many columns can be tried with all others.
    anchors: Option<usize>,
}

impl Scanner<'_> {
    fn reach(&self) -> Reach {
        let columns = self.columns.len() + self.covariates.len();
        let (work, all_pairs) = (budget::PAIRS / self.responses.len(), columns * (columns - 1) / 2);
        let rows = (work / all_pairs.max(1)).clamp(FEWEST_ROWS, MOST_ROWS);
        let most_pairs = (work / self.rows().clamp(FEWEST_ROWS, rows)).min(MOST_PAIRS_A_ROW * self.rows());
        Reach { rows, anchors: (all_pairs > most_pairs).then(|| (most_pairs / columns).max(1)) }
    }

    fn affordable_screen(&self) -> Option<Screen> {
        let (columns, rows) = (self.dense_columns(), self.rows());
        let bits = budget::SCREENED_PAIRS_A_CELL * (columns * rows) as f64 / self.responses.len() as f64;
        let screen = Screen::pairs().with_most_bits(bits);
        (columns > 1 && screen.teams(columns) * rows.min(Screen::FEWEST_ROWS) as f64 <= bits)
            .then_some(screen)
    }

    fn pairs_against(&self, response: &Response, search: &Search, task: Task) -> Result<Evidence, Error> {
        let found =
            search.scan(&[&self.columns[..], &self.covariates].concat(), response, task.shuffles(0, 0))?;
        let scores = found.scan().observed();
        let evidence =
            self.of_teams(task, scores, found.pairs() as f64, |column| found.pairs_of(column) as f64);
        Ok(evidence.with_partners(self.partners(scores, |column| found.partners()[column])))
    }
}
