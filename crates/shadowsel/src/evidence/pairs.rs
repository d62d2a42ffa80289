use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as Kind;
use shadowsel_scan::{PairScan, Pairs, Response, Shuffles};

use super::scanner::{STRONG, Scanner, Shares};
use crate::Error;

/// The most pairs times rows times arrangements of the target, which take about a second.
const WORK: usize = 10 << 30;
/// Rows give way before pairs do, within this range.
const FEWEST_ROWS: usize = 2048;
const MOST_ROWS: usize = 32_768;
/// Among more pairs than this for each row, only the very strongest interaction could stand out.
const MOST_PAIRS_A_ROW: usize = 400;
/// Independent rows need shuffles only for the hits. With the real target, these fill one batch.
const SHUFFLES_FOR_HITS: usize = 7;

impl Scanner<'_> {
    /// The evidence of pairs for each outcome, if there are pairs. `scores` are those of the columns alone.
    pub(super) fn pairs(&self, scores: &[f64]) -> Result<Vec<Evidence>, Error> {
        let responses = self.responses.iter().filter(|_| self.columns.len() > 1);
        responses.map(|response| self.pairs_against(response, scores)).collect()
    }

    fn pairs_against(&self, response: &Response, scores: &[f64]) -> Result<Evidence, Error> {
        let (columns, rows, outcomes) = (self.columns.len(), self.rows(), self.responses.len());
        let (share, strong) = (Shares::PAIR / outcomes as f64, STRONG / outcomes as f64);
        let has_independent_rows = self.outcomes[0].design.units() == rows;
        let shuffles = if has_independent_rows { SHUFFLES_FOR_HITS } else { self.shuffles_needed(share) };
        let (work, all_pairs) = (WORK / outcomes / (shuffles + 1), columns * (columns - 1) / 2);
        let most_rows = (work / all_pairs).clamp(FEWEST_ROWS, MOST_ROWS);
        let most_pairs = (work / rows.clamp(FEWEST_ROWS, most_rows)).min(MOST_PAIRS_A_ROW * rows);

        let mut pairs = Pairs::new().with_most_rows(most_rows);
        let mut remark = None;
        if all_pairs > most_pairs {
            let mut anchors: Vec<usize> = (0..columns).collect();
            anchors.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
            anchors.truncate((most_pairs / columns).max(1));
            remark = Some(format!(
                "There are too many pairs of columns to try them all. Every column was tried with the {} that are \
                 strongest alone, so two others that only act together may be missed.",
                anchors.len()
            ));
            pairs = pairs.with_anchors(anchors);
        }
        let modelled: Vec<_> = (0..columns).map(|column| self.modelled(column)).collect();
        let found = pairs.scan(&modelled, response, Shuffles::new(shuffles, self.seed(Kind::Pair, 0)))?;
        let evidence = self.evidence((Kind::Pair, share), found.scan(), std::iter::empty(), <[f64]>::to_vec);
        let evidence = if has_independent_rows { self.with_bonferroni(evidence, &found) } else { evidence };
        Ok(evidence.with_hits_within(strong).with_partners(self.partners(&found)).with_remark(remark))
    }

    /// Sums of independent +1 and −1 have tails no heavier than normal ones. So the chi-square tail holds, and
    /// saves the hundreds of shuffles that would show as much.
    fn with_bonferroni(&self, evidence: Evidence, found: &PairScan) -> Evidence {
        let scores = self.best_by_feature(found.scan().observed());
        let bound = |pairs: usize, score: f64| (pairs as f64 * (-score).exp()).min(1.0);
        let own = |((_, columns), &score): (&(u32, std::ops::Range<usize>), &f64)| {
            bound(columns.clone().map(|column| found.pairs_of(column)).sum(), score)
        };
        let adjusted = scores.iter().map(|&score| bound(found.pairs(), score)).collect();
        evidence.with_p_values(self.features.iter().zip(&scores).map(own).collect(), adjusted)
    }

    /// For each feature, the one that holds the partner of its best column.
    fn partners(&self, found: &PairScan) -> Vec<Option<u32>> {
        let scores = found.scan().observed();
        let owner =
            |column: usize| self.features[self.features.partition_point(|(_, it)| it.end <= column)].0;
        let best =
            self.features.iter().map(|(_, it)| it.clone().max_by(|&a, &b| scores[a].total_cmp(&scores[b])));
        best.map(|column| found.partners()[column?].map(owner)).collect()
    }
}
