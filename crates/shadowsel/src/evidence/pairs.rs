use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_scan::{PairScan, Pairs as Search, Response};

use super::scan::{FoundAlone, Scan};
use super::scanner::{STRONG, Scanner, Task};
use crate::{Error, budget};

/// Rows give way before pairs do, within this range.
const FEWEST_ROWS: usize = 2048;
const MOST_ROWS: usize = 32_768;
/// Among more pairs than this for each row, only the very strongest interaction could stand out.
const MOST_PAIRS_A_ROW: usize = 400;
/// The p-values come from a tail, so shuffles are needed only for the hits. With the real target, these fill one batch.
const SHUFFLES: usize = 7;

/// Two columns that act together, or a column that changes what a covariate does.
pub(super) struct Pairs;

impl Scan for Pairs {
    fn kind(&self) -> EvidenceKind {
        EvidenceKind::Pair
    }

    fn share(&self) -> f64 {
        0.04
    }

    fn run(&self, scanner: &Scanner, task: Task, alone: &FoundAlone) -> Result<Vec<Evidence>, Error> {
        let (columns, covariates) = (scanner.columns.len(), scanner.covariates.len());
        if columns + covariates < 2 {
            return Ok(Vec::new());
        }
        // A treatment often changes the course over a covariate such as age, which shows best within subjects.
        let within =
            scanner.responses.iter().filter(|_| covariates > 0).filter_map(Response::within_clusters);
        let within: Vec<Response> = within.collect();
        let pieces = scanner.responses.len() + within.len();
        let (search, remark) = scanner.affordable_pairs(&alone.scores);
        let with_covariates = search.clone().with_anchors((columns..columns + covariates).collect());
        let searches = scanner.responses.iter().map(|response| (response, &search));
        let searches = searches.chain(within.iter().map(|response| (response, &with_covariates)));
        let evidence = |(response, search)| {
            let evidence = scanner.pairs_against(response, search, task.one_of(pieces))?;
            Ok(evidence.with_hits_within(STRONG / pieces as f64).with_remark(remark.clone()))
        };
        searches.map(evidence).collect()
    }
}

impl Scanner<'_> {
    /// The search that the budget allows, and a remark if it leaves pairs out. `scores` are those of the columns alone.
    fn affordable_pairs(&self, scores: &[f64]) -> (Search, Option<String>) {
        let (columns, rows) = (self.columns.len() + self.covariates.len(), self.rows());
        let (work, all_pairs) =
            (budget::PAIRS / self.responses.len() / (SHUFFLES + 1), columns * (columns - 1) / 2);
        let most_rows = (work / all_pairs).clamp(FEWEST_ROWS, MOST_ROWS);
        let most_pairs = (work / rows.clamp(FEWEST_ROWS, most_rows)).min(MOST_PAIRS_A_ROW * rows);
        let search = Search::new().with_most_rows(most_rows).with_covariates(self.covariates.len());
        if all_pairs <= most_pairs {
            return (search, None);
        }
        let mut anchors: Vec<usize> = (0..self.columns.len()).collect();
        anchors.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        anchors.truncate((most_pairs / columns).max(1));
        let remark = format!(
            "There are too many pairs of columns to try them all. Every column was tried with the {} that are \
             strongest alone, so two others that only act together may be missed.",
            anchors.len()
        );
        anchors.extend(self.columns.len()..columns);
        (search.with_anchors(anchors), Some(remark))
    }

    fn pairs_against(&self, response: &Response, search: &Search, task: Task) -> Result<Evidence, Error> {
        let paired = [&self.columns[..], &self.covariates].concat();
        let found = search.scan(&paired, response, task.shuffles(SHUFFLES, 0))?;
        let tested = |scores: &[f64]| scores[..self.columns.len()].to_vec();
        let evidence = self.evidence(task, found.scan(), std::iter::empty(), tested);
        Ok(self.with_bonferroni(evidence, &found).with_partners(self.partners(&found)))
    }

    /// A pair's score is −ln p even far out in the tail, which saves the hundreds of shuffles that would show as much.
    fn with_bonferroni(&self, evidence: Evidence, found: &PairScan) -> Evidence {
        let scores = self.best_by_feature(found.scan().observed());
        let bound = |pairs: usize, score: f64| (pairs as f64 * (-score).exp()).min(1.0);
        let own = |((_, columns), &score): (&(u32, std::ops::Range<usize>), &f64)| {
            bound(columns.clone().map(|column| found.pairs_of(column)).sum(), score)
        };
        let adjusted = scores.iter().map(|&score| bound(found.pairs(), score)).collect();
        evidence.with_p_values(self.features.iter().zip(&scores).map(own).collect(), adjusted)
    }

    /// For each feature, the one that holds the partner of its best column. A covariate is no feature.
    fn partners(&self, found: &PairScan) -> Vec<Option<u32>> {
        let scores = found.scan().observed();
        let owner = |column: usize| {
            self.features.get(self.features.partition_point(|(_, it)| it.end <= column)).map(|it| it.0)
        };
        let best =
            self.features.iter().map(|(_, it)| it.clone().max_by(|&a, &b| scores[a].total_cmp(&scores[b])));
        best.map(|column| owner(found.partners()[column?]?)).collect()
    }
}
