use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as Kind;
use shadowsel_scan::{PairScan, Response};

use super::scan::{FoundAlone, Scan};
use super::scanner::{STRONG, Scanner, Task};
use crate::Error;

/// The most pairs times rows times arrangements of the target, which take about a second.
const WORK: usize = 10 << 30;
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
    fn kind(&self) -> Kind {
        Kind::Pair
    }

    fn share(&self) -> f64 {
        0.04
    }

    fn run(&self, scanner: &Scanner, task: Task, alone: &FoundAlone) -> Result<Vec<Evidence>, Error> {
        let responses =
            scanner.responses.iter().filter(|_| scanner.columns.len() + scanner.covariates.len() > 1);
        responses.map(|response| scanner.pairs_against(response, task, &alone.scores)).collect()
    }
}

impl Scanner<'_> {
    /// `scores` are those of the columns alone.
    fn pairs_against(&self, response: &Response, task: Task, scores: &[f64]) -> Result<Evidence, Error> {
        let paired = [&self.columns[..], &self.covariates].concat();
        let (columns, rows, outcomes) = (paired.len(), self.rows(), self.responses.len());
        let (work, all_pairs) = (WORK / outcomes / (SHUFFLES + 1), columns * (columns - 1) / 2);
        let most_rows = (work / all_pairs).clamp(FEWEST_ROWS, MOST_ROWS);
        let most_pairs = (work / rows.clamp(FEWEST_ROWS, most_rows)).min(MOST_PAIRS_A_ROW * rows);

        let mut pairs =
            shadowsel_scan::Pairs::new().with_most_rows(most_rows).with_covariates(self.covariates.len());
        let mut remark = None;
        if all_pairs > most_pairs {
            let mut anchors: Vec<usize> = (0..self.columns.len()).collect();
            anchors.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
            anchors.truncate((most_pairs / columns).max(1));
            remark = Some(format!(
                "There are too many pairs of columns to try them all. Every column was tried with the {} that are \
                 strongest alone, so two others that only act together may be missed.",
                anchors.len()
            ));
            anchors.extend(self.columns.len()..columns);
            pairs = pairs.with_anchors(anchors);
        }
        let found = pairs.scan(&paired, response, task.shuffles(SHUFFLES, 0))?;
        let tested = |scores: &[f64]| scores[..self.columns.len()].to_vec();
        let evidence = self.evidence(task.one_of(outcomes), found.scan(), std::iter::empty(), tested);
        let evidence = self.with_bonferroni(evidence, &found).with_hits_within(STRONG / outcomes as f64);
        Ok(evidence.with_partners(self.partners(&found)).with_remark(remark))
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
